//! `cairn verify`: a correct problem, and for each finding the same problem with one mistake.

use serde_json::Value;

use crate::games::GAMES;
use crate::support::{CAIRN, Desk, Ran, have, repository};

/// The text of a program in tests/fixtures/verify/.
macro_rules! program {
    ($name:literal) => {
        include_str!(concat!("../fixtures/verify/", $name))
    };
}

/// A + B in the folder `p`, with a test at each end of its range.
struct Fixture(Desk);

impl Fixture {
    /// `keys` go at the top of problem.toml, and `tables` at its end.
    fn new(keys: &str, tables: &str) -> Option<Self> {
        let desk = have(&["python3"]).then(Desk::new)?;
        let tests = "[[tests]]\nname = 'low'\nfile = 'low.in'\n[[tests]]\nname = 'high'\nfile = 'high.in'";
        let settings =
            format!("format = 1\ntitle = 'Sum'\nreference = 'sum.py'\n{keys}\n{tests}\n{tables}\n");
        let fixture = Self(desk).with("problem.toml", &settings).with("input.spec", "a b: 1..9\n");
        Some(fixture.with("low.in", "1 1\n").with("high.in", "9 9\n").with("sum.py", program!("sum.py")))
    }

    fn with(self, file: &str, content: &str) -> Self {
        self.0.write(&format!("p/{file}"), content);
        self
    }

    fn without_spec(self) -> Self {
        std::fs::remove_file(self.0.path("p/input.spec")).unwrap();
        self
    }

    #[track_caller]
    fn finds(&self, code: i32, expected: &[&str]) -> Ran {
        finds(&self.0, code, expected)
    }
}

/// Verifies the problem `p`, and asserts the exit code and exactly these findings, each as `severity name`.
#[track_caller]
pub(crate) fn finds(desk: &Desk, code: i32, expected: &[&str]) -> Ran {
    let ran = desk.cairn(&["verify", "p", "--json"]).exits(code);
    let report = &ran.json()["problems"][0];
    assert_eq!(findings(report), expected, "{:#}", report["checks"]);
    assert_eq!(report["ready"], code == 0);
    ran
}

macro_rules! fixture {
    ($keys:expr, $tables:expr) => {
        match Fixture::new($keys, $tables) {
            Some(fixture) => fixture,
            None => return,
        }
    };
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().unwrap().iter()
}

fn findings(report: &Value) -> Vec<String> {
    let describe = |finding: &Value| {
        let text = |key: &str| finding[key].as_str().filter(|text| !text.is_empty()).unwrap().to_owned();
        assert_ne!(text("message"), text("remedy"));
        format!("{} {}", text("severity"), text("name"))
    };
    list(&report["checks"]).flat_map(|check| list(&check["findings"])).map(describe).collect()
}

fn skipped(report: &Value) -> Vec<&str> {
    let skipped = list(&report["checks"]).filter(|check| check["status"] == "skipped");
    skipped.map(|check| check["name"].as_str().unwrap()).collect()
}

fn generated(recipe: &str) -> String {
    format!("[[tests]]\nname = 'made'\ngenerator = '{recipe}'\n")
}

/// Spends this much CPU time, however busy the machine is, and then answers.
fn slow_sum(seconds: f64) -> String {
    program!("slow_sum.py").replace("SECONDS", &seconds.to_string())
}

#[test]
fn a_correct_problem_is_ready_until_its_tests_differ_from_the_lock() {
    let problem = fixture!("", &(generated("spec a=2 b=3") + &generated("gen.py {seed}")))
        .with("gen.py", program!("seeded_generator.py"))
        .with("submissions/wrong_answer/product.py", program!("product.py"));
    assert_eq!(skipped(&problem.finds(0, &[]).json()["problems"][0]), ["lock"]);
    problem.0.cairn(&["build", "p", "--update-lock"]).exits(0);
    problem
        .0
        .cairn(&["verify", "p"])
        .exits(0)
        .says("WWWW")
        .says("the time limit is 1 s")
        .says("p is ready (seed cairn)\n");
    problem.with("high.in", "9 8\n").finds(1, &["error lock-differs", "error bound-not-reached"]);
}

#[test]
fn a_problem_that_does_not_build_is_broken_and_nothing_passes() {
    let ran = fixture!("", "").with("low.in", "0 1\n").finds(3, &["error problem-broken"]).says("low.in");
    assert_eq!(skipped(&ran.json()["problems"][0]).len(), 11);
}

#[test]
fn generators_must_repeat_and_use_their_seed() {
    let problem = fixture!("", &generated("gen.py {seed}")).with("input.spec", "a b: 1..9999999999\n");
    let problem = problem.with("high.in", "9999999999 9999999999\n");
    let problem = problem.with("gen.py", program!("clock_generator.py"));
    problem.finds(1, &["error generator-unrepeatable"]);
    problem.with("gen.py", program!("constant_generator.py")).finds(0, &["warning generator-ignores-seed"]);
}

#[test]
fn a_duplicate_test_is_named() {
    fixture!("", &generated("spec a=9 b=9"))
        .finds(1, &["error duplicate-tests"])
        .says("made is the same as secret/02-high");
}

#[test]
fn a_bound_is_an_error_only_if_a_valid_input_reaches_it() {
    let problem = fixture!("validator = 'v.py'", "")
        .with("high.in", "8 9\n")
        .with("v.py", program!("validator_accepts_everything.py"));
    problem.finds(1, &["error bound-not-reached"]).says("no test has a = 9").says("spec a=max");
    problem.with("v.py", program!("validator_a_below_9.py")).finds(0, &["warning bound-not-reached"]);
}

#[test]
fn a_group_must_reach_its_own_bounds_and_have_different_answers() {
    let tables = "group = 'all'\n[[tests]]\nname = 'few'\nfile = 'few.in'\ngroup = 'few'\n\
                  [[tests]]\nname = 'all'\nfile = 'few.in'\ngroup = 'all'\n\
                  [groups.few]\npoints = 30\nconstants = { MOST = 3 }\n[groups.all]\npoints = 70";
    let problem =
        fixture!("", tables).with("input.spec", "const MOST = 9\na b: 1..MOST\n").with("few.in", "3 2\n");
    let expected = ["warning test-in-no-group", "error bound-not-reached", "warning constant-output"];
    problem.finds(1, &expected).says("group few has b = 3");
}

#[test]
fn groups_must_contain_every_secret_test_and_a_hundred_points() {
    let problem = fixture!(
        "",
        "group = 'all'\n[[tests]]\nname = 'x'\nfile = 'x.in'\ngroup = 'all'\n[groups.all]\npoints = 90"
    );
    let expected = ["warning test-in-no-group", "warning points-not-100", "error bound-not-reached"];
    let ran = problem.with("high.in", "8 9\n").with("x.in", "2 2\n").finds(1, &expected);
    ran.says("01-low").says("add up to 90,").says(r#"a=max\", group = \"all\""#);
}

#[test]
fn a_checker_that_accepts_repeated_values_in_a_permutation_is_reported() {
    let problem = fixture!("checker = 'c.py'", "").with("sum.py", program!("three_numbers.py"));
    let problem = problem.with("c.py", program!("checker_allows_repeats.py"));
    problem.finds(0, &["warning checker-accepts-damage"]).says(r#"on line 1 changed to \"11\""#);
}

#[test]
fn a_constant_output_must_fail() {
    let problem = fixture!("", "").with("sum.py", program!("difference.py"));
    let problem = problem.with("submissions/accepted/zero.py", program!("zero.py"));
    problem.finds(1, &["error constant-output", "warning accepted-answers-differ"]);
    let problem =
        problem.with("input.spec", "cases 1..2 until eof { a b: 1..9 }\n").with("high.in", "9 9\n2 2\n");
    let each = program!("zero_for_each_case.py");
    let problem = problem.with("sum.py", each).with("submissions/accepted/zero.py", each);
    problem.finds(1, &["error constant-output"]).says("for each case");
}

#[test]
fn a_validator_must_reject_damage_without_crashing() {
    let problem = fixture!("validator = 'v.py'", "").without_spec();
    let problem = problem.with("v.py", program!("validator_strict.py"));
    assert!(skipped(&problem.finds(0, &[]).json()["problems"][0]).contains(&"bounds"));
    let problem = problem.with("v.py", program!("validator_aborts.py"));
    problem.finds(0, &["warning validator-crashes"]);
    problem
        .with("v.py", program!("validator_accepts_everything.py"))
        .finds(1, &["error validator-accepts-junk", "warning validator-accepts-damage"]);
}

#[track_caller]
fn checker_finds(checker: &str, code: i32, expected: &[&str], words: &str) {
    let problem = fixture!("checker = 'c.py'", "").with("c.py", checker);
    problem.finds(code, expected).says(words);
}

#[test]
fn a_checker_must_accept_other_whitespace() {
    checker_finds(program!("checker_compares_bytes.py"), 1, &["error checker-refuses-layout"], "CRLF");
}

#[test]
fn a_checker_must_not_crash() {
    checker_finds(program!("checker_crashes_on_text.py"), 3, &["error checker-crashes"], "an empty output");
}

#[test]
fn the_damage_that_a_checker_accepts_is_shown() {
    checker_finds(
        program!("checker_reads_first_token.py"),
        0,
        &["warning checker-accepts-damage"],
        "on line 1 duplicated",
    );
}

#[test]
fn a_checker_that_accepts_nan_is_reported() {
    checker_finds(program!("checker_accepts_nan.py"), 0, &["warning checker-accepts-damage"], "nan");
}

#[test]
fn a_checker_must_reject_junk() {
    checker_finds(
        program!("checker_accepts_letters.py"),
        1,
        &["error checker-accepts-junk"],
        "a million letters",
    );
}

#[test]
fn a_checker_must_accept_a_stored_answer() {
    let problem = fixture!("checker = 'ncmp'", "answer = 'high.ans'").with("high.ans", "many\n");
    problem.finds(3, &["error checker-refuses-answer", "error judge-error"]);
}

#[test]
fn a_checker_must_be_sensitive_to_line_breaks_if_only_they_separate_the_cases() {
    let ranges = program!("range_for_each_case.py");
    for (checker, expected) in
        [("tokens", &["warning checker-ignores-lines"][..]), ("lines", &[]), ("exact", &[])]
    {
        let problem = fixture!(&format!("checker = '{checker}'"), "").with("sum.py", ranges);
        let problem = problem.with("input.spec", "cases 1..2 until eof { a b: 1..9 }\n");
        problem.with("high.in", "9 9\n2 2\n").finds(0, expected);
    }
}

#[test]
fn a_tolerance_must_suit_the_answers() {
    let problem = fixture!("checker = 'rcmp4'", "");
    problem.finds(0, &["warning tolerance-covers-integers"]);
    let problem = problem.with("sum.py", program!("millions.py"));
    problem.finds(1, &["warning checker-accepts-damage", "error tolerance-covers-integers"]);
    let problem = problem.with("sum.py", program!("sevenths_2_decimals.py"));
    problem.finds(0, &["warning answers-too-coarse"]);
    problem.with("sum.py", program!("sevenths_7_decimals.py")).finds(0, &[]);
}

#[test]
fn submissions_must_get_the_verdicts_of_their_folders() {
    let problem = fixture!("", "[submissions.'rejected/scored.py']\nscore = 30")
        .with("submissions/accepted/crashes.py", program!("exits_with_1.py"))
        .with("submissions/rejected/scored.py", program!("zero.py"))
        .with("submissions/wrong_answer/lucky.py", program!("twice_a.py"))
        .with("submissions/wrong_answer/one_digit.py", program!("last_digit.py"));
    let expected =
        ["error wrong-verdict", "error wrong-score", "error wrong-submission-passes", "warning single-catch"];
    problem.finds(1, &expected).says("only secret/02-high catches wrong_answer/one_digit.py");
}

#[test]
fn a_language_that_is_not_installed_is_skipped_and_not_passed() {
    let problem = fixture!("", "").with("submissions/accepted/sum.odd", "");
    problem.0.write(
        "settings.toml",
        "[languages.odd]\nextensions = ['odd']\ntools = ['cairn-has-no-such-tool']\nrun = ['{tool}', '{main}']\n",
    );
    let ran = problem.finds(0, &[]).says("the language of accepted/sum.odd is not installed");
    assert!(skipped(&ran.json()["problems"][0]).contains(&"submissions"));
}

#[test]
fn the_time_limit_needs_a_margin_on_each_side() {
    let problem = fixture!("time_limit = '1s'", "")
        .with("submissions/accepted/close.py", &slow_sum(0.55))
        .with("submissions/time_limit_exceeded/close.py", &slow_sum(1.15));
    let ran =
        problem.finds(0, &["warning single-catch", "warning time-limit-tight", "warning time-limit-loose"]);
    assert!(ran.says("no limit suits both").json()["problems"][0]["timing"]["suggested_ms"].is_null());
}

#[test]
fn a_submission_that_times_out_is_not_run_on_every_test() {
    let tests: String = (2..9).map(|a| generated(&format!("spec a={a}"))).collect();
    let problem = fixture!("time_limit = '400ms'", &tests)
        .with("submissions/time_limit_exceeded/endless.py", program!("endless.py"));
    let ran = Ran::of(problem.0.command(CAIRN).args(["verify", "p", "--json"]).env("CAIRN_JOBS", "1"), "");
    let report = &ran.exits(0).json()["problems"][0];
    assert_eq!(list(&report["judging"]["submissions"][1]["tests"]).count(), 2);
    assert_eq!(report["timing"]["fastest_too_slow"]["stopped"], true);
}

#[test]
fn a_slow_submission_must_not_answer_wrongly_even_after_many_time_outs() {
    let tests: String = (2..5).map(|a| generated(&format!("spec a={a}"))).collect();
    let (file, slow) = ("submissions/time_limit_exceeded/slow.py", program!("slow_then_wrong.py"));
    let problem = fixture!("time_limit = '500ms'", &tests).with(file, slow);
    problem
        .finds(1, &["error also-answers-wrongly"])
        .says("slow.py gets TLE as expected, but it also gets WA on secret/05-made");
    // Now it times out only once, so judging itself sees the wrong answer.
    let problem = problem.with(file, &slow.replace("(1, 2, 9)", "(1,)"));
    problem.finds(1, &["error also-answers-wrongly"]);
    let allowed = "[submissions.'time_limit_exceeded/slow.py']\nverdicts = ['TLE', 'WA']";
    let settings = problem.0.read("p/problem.toml") + allowed;
    problem.with("problem.toml", &settings).finds(0, &[]);
}

#[test]
fn deep_finds_a_wrong_answer_that_takes_most_of_the_time_limit() {
    let late = "import time\nwhile time.process_time() < 0.4: pass\nprint(";
    let problem = fixture!("time_limit = '1s'", &generated("spec a=4")).with(
        "submissions/time_limit_exceeded/slow.py",
        &program!("slow_then_wrong.py").replace("print(", late),
    );
    let verify = |flags: &[&str]| {
        Ran::of(problem.0.command(CAIRN).args(["verify", "p"]).args(flags).env("CAIRN_JOBS", "1"), "")
    };
    verify(&[]).exits(0).says("slow.py was stopped after 200 ms on 1 test; with --deep");
    verify(&["--deep"]).exits(1).says("error[also-answers-wrongly]");
}

#[test]
fn a_submission_that_crashes_and_answers_wrongly_is_a_warning() {
    fixture!("", "")
        .with("submissions/run_time_error/zero.py", "print(1 // (int(input()[0]) - 1))\n")
        .finds(0, &["warning also-answers-wrongly"]);
}

#[test]
fn no_line_ends_in_a_bare_colon_if_the_checker_prints_nothing() {
    let problem = fixture!("checker = 'c.py'", "")
        .with("c.py", "import sys\nsys.exit(open(sys.argv[2], 'rb').read().split() != open(sys.argv[3], 'rb').read().split())\n")
        .with("submissions/accepted/zero.py", program!("zero.py"));
    let zero = "p/submissions/accepted/zero.py";
    for command in
        [&["verify", "p"][..], &["judge", "p", zero, "--csv"], &["harden", "p"], &["stress", "p", zero]]
    {
        let ran = problem.0.cairn(command).says("no reason was given");
        let mut lines = ran.stdout.lines().chain(ran.stderr.lines());
        assert_eq!(lines.find(|line| line.trim_end().ends_with(':') && !line.ends_with("the input:")), None);
    }
}

#[test]
fn the_page_escapes_names_and_gives_each_problem_its_own_ids() {
    let problem = fixture!("", "").with("submissions/accepted/<b>.py", program!("prints_script_tag.py"));
    let page = problem.0.cairn(&["verify", "--html", "p", "p"]).exits(1).stdout;
    assert!(
        page.contains("&lt;b&gt;.py") && !page.contains("<script>") && !page.contains("<b>.py"),
        "{page}"
    );
    assert_eq!(["id=\"p1s2t1\"", "id=\"p2s2t1\""].map(|id| page.matches(id).count()), [1, 1]);
    problem.0.cairn(&["verify", "p", "--html", "--json"]).exits(2).says("only one report");
}

/// How close a time comes to the limit depends on the machine, so those warnings are allowed.
fn assert_clean(report: &Value, may_skip: &[&str]) {
    let mut found = findings(report);
    found.retain(|finding| !finding.starts_with("warning time-limit-"));
    assert!(found.is_empty(), "{:#}", report["checks"]);
    assert_eq!(skipped(report), may_skip, "{}", report["problem"]);
}

#[test]
#[ignore = "judges some 120 submissions on every test"]
fn the_built_ins_are_clean() {
    if !have(&["gcc", "g++", "python3", "javac"]) {
        return;
    }
    let ran = Desk::new().cairn(&["verify", "--deep", "--json"]).exits(0).says("on 1,743,612 positions");
    let reports = ran.json();
    assert_eq!(list(&reports["problems"]).count(), GAMES.len());
    list(&reports["problems"]).for_each(|report| assert_clean(report, &[]));
}

#[test]
#[ignore = "compiles and judges every example"]
fn the_examples_are_clean() {
    if !have(&["g++", "python3"]) {
        return;
    }
    for example in std::fs::read_dir(repository("examples")).unwrap() {
        let folder = example.unwrap().path();
        let Ok(settings) = std::fs::read_to_string(folder.join("problem.toml")) else { continue };
        let reports = Desk::new().cairn(&["verify", folder.to_str().unwrap(), "--json"]).exits(0).json();
        let may_skip: &[&str] =
            if settings.contains("interactor") { &["constant", "checker", "strength"] } else { &[] };
        assert_clean(&reports["problems"][0], may_skip);
    }
}
