//! `cairn plan`, the plan file, and what `verify` and `stress` gain from the same search.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{CAIRN, Desk, Ran, have, repository};

macro_rules! fixture {
    ($name:literal) => {
        include_str!(concat!("../fixtures/plan/", $name))
    };
}

/// The answer is "Yes" only for a progression with the difference 7, which random inputs never are.
const BLOCKS: &str = "n: 1..1e5\na[n]: 1..1e9\n";
const SUM: &str = "n: 1..3000\na[n]: -1e9..1e9\n";
const SUM_PY: &str = "input()\nprint(sum(map(int, input().split())))\n";

fn problem(spec: &str, reference: &str, code: &str, more: &str) -> Desk {
    let desk = Desk::new();
    let settings = format!("format = 2\ntitle = 'P'\ntime_limit = '4s'\nreference = '{reference}'\n{more}");
    desk.write("p/problem.toml", settings).write("p/input.spec", spec).write(&format!("p/{reference}"), code);
    desk
}

fn plan(desk: &Desk, time: &str, tests: &str) -> Ran {
    desk.cairn(&["plan", "p", "--time", time, "--tests", tests, "--json"])
}

/// The name and the input of each secret test that is built with this seed.
fn built(desk: &Desk, seed: &str) -> Vec<(String, String)> {
    desk.cairn(&["build", "p", "--seed", seed]).exits(0);
    let names = fs::read_dir(desk.path("build/p/secret")).unwrap();
    let mut names = Vec::from_iter(names.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.retain(|name| name.ends_with(".in"));
    names.sort();
    names.into_iter().map(|name| (name.clone(), desk.read(&format!("build/p/secret/{name}")))).collect()
}

fn findings(verified: &Ran) -> Vec<String> {
    let report = verified.json();
    let checks = report["problems"][0]["checks"].as_array().unwrap().iter();
    checks
        .flat_map(|check| check["findings"].as_array().unwrap())
        .map(|it| it["name"].as_str().unwrap().to_owned())
        .collect()
}

fn answers(report: &Value, kind: &str) -> (u64, u64) {
    let count = report["profile"]["answers"].as_array().unwrap().iter().find(|count| count["kind"] == kind);
    count.map_or((0, 0), |count| (count["small"].as_u64().unwrap(), count["large"].as_u64().unwrap()))
}

#[test]
fn the_search_finds_a_rare_answer_and_the_inputs_next_to_it() {
    if !have(&["python3", "g++"]) {
        return;
    }
    for (name, code, line) in
        [("blocks.py", fixture!("blocks.py"), 3), ("blocks.cpp", fixture!("blocks.cpp"), 8)]
    {
        let desk = problem("n: 1..2000\na[n]: 1..1e9\n", name, code, "");
        desk.write("a.py", fixture!("blocks_skips_last.py"));
        // The search is random and ends by the clock, so one short run on a busy machine may find too little.
        let mut reports = ["1", "2", "3", "4", "5", "6"].into_iter().map(|seed| {
            desk.cairn(&["plan", "p", "--time=10s", "--tests=40", "--json", "--seed", seed]).exits(0).json()
        });
        let is_strong = |report: &Value| {
            answers(report, "Yes").0 >= 2 && desk.cairn(&["judge", "p", "a.py"]).stdout.contains("WA")
        };
        let report = reports.find(is_strong).expect("a plan with the rare answer and an input next to it");
        assert!(answers(&report, "No").1 >= 2, "{report:#}");
        let never_taken = &report["profile"]["branches"]["never_taken"];
        assert_eq!(
            (never_taken.as_array().unwrap().len(), &never_taken[0]["line"]),
            (1, &line.into()),
            "{report:#}"
        );
        assert!(report["mutants"].as_u64() > Some(0));
        desk.cairn(&["judge", "p", "a.py"]).exits(1).says("WA");
    }
}

#[test]
fn found_tests_keep_their_bytes_and_plain_ones_follow_the_seed() {
    if !have(&["python3"]) {
        return;
    }
    let desk = problem(SUM, "sum.py", SUM_PY, "# mine\n");
    let report = plan(&desk, "0", "24").exits(0).json();
    assert_eq!(
        (&report["tests"], &report["runs"], &report["bounds_missed"]),
        (&24.into(), &0.into(), &Value::Array(vec![]))
    );
    let (settings, first) = (desk.read("p/problem.toml"), desk.read("p/plan.toml"));
    assert!(settings.ends_with("# mine\n\n[[tests]]\nname = \"auto\"\nplan = \"plan.toml\"\n"), "{settings}");
    assert_eq!(first.matches("\n\n# ").count(), 24, "each test says why it is there");
    for ((name, one), (_, other)) in built(&desk, "1").into_iter().zip(built(&desk, "2")) {
        assert_eq!(one != other, name.contains("auto-random"), "{name}");
    }
    desk.cairn(&["verify", "p"]).exits(0);

    // A second run replaces the plan, even one that no longer opens. Without a search, it gives the same tests.
    desk.write("p/plan.toml", format!("{first}[[tests]]\nnonsense = 1\n"));
    desk.cairn(&["build", "p"]).exits(3).says("plan.toml").says("unknown key `nonsense`");
    Ran::of(desk.command(CAIRN).args(["plan", "p", "--time=0", "--tests=24"]).env("CAIRN_JOBS", "3"), "")
        .exits(0);
    assert_eq!((desk.read("p/problem.toml"), desk.read("p/plan.toml")), (settings, first));

    desk.write("p/plan.toml", "my notes");
    plan(&desk, "0", "5").exits(2).says("was not written by `cairn plan`");
    assert_eq!(desk.read("p/plan.toml"), "my notes");
}

#[test]
fn a_new_problem_works_with_any_spec() {
    if !have(&["python3"]) {
        return;
    }
    let specs = [
        "s: [a-z]{1..500}\n",
        "x: 0..3\n",
        "cases 1..30 until \"0\" { k: 1..1e18 }\n",
        "v: 2..300\ntree v { p q: 1..v }\n",
        "h w: 1..40\nrepeat h { row: [.#]{w} }\nq: 1..50\nrepeat q one of {\n\"add\", x: 1..h\n\"ask\"\n}\n",
    ];
    for spec in specs {
        let desk = Desk::new();
        desk.cairn(&["new", "p"]).exits(0).says("cairn plan p");
        let settings = desk.read("p/problem.toml");
        let old = settings.split("accepted/").nth(1).unwrap().split('"').next().unwrap();
        fs::remove_file(desk.path(&format!("p/submissions/accepted/{old}"))).unwrap();
        desk.write("p/problem.toml", settings.replace(old, "a.py")).write("p/input.spec", spec);
        desk.write("p/submissions/accepted/a.py", "print(sum(open(0, 'rb').read()))\n");
        desk.cairn(&["build", "p"]).exits(0);
        plan(&desk, "0", "12").exits(0);
        desk.cairn(&["verify", "p"]).exits(0);
    }
}

#[test]
fn small_cases_are_packed_and_a_small_range_is_listed_in_full() {
    if !have(&["python3"]) {
        return;
    }
    let code = "for _ in range(int(input())):\n    print(eval(input().replace(' ', '*')))\n";
    let desk = problem("T: 1..400\ncases T { a b: 1..20 }\n", "a.py", code, "");
    plan(&desk, "0", "24").exits(0);
    let tests = built(&desk, "1");
    let cases =
        std::collections::HashSet::<&str>::from_iter(tests.iter().flat_map(|test| test.1.lines().skip(1)));
    assert_eq!(cases.len(), 400);

    let desk = problem("a b: 1..4\nassert a != b\n", "a.py", "print(input())\n", "");
    assert_eq!(plan(&desk, "1s", "100").exits(0).json()["tests"], 12);
}

#[test]
fn each_group_gets_tests_within_its_limits_and_a_validator_has_the_last_word() {
    if !have(&["python3"]) {
        return;
    }
    let groups =
        "validator = 'odd.py'\n[groups.easy]\npoints = 40\nconstants.N = 6\n[groups.hard]\npoints = 60\n";
    let desk = problem("const N = 2000\nn: 1..N\na[n]: 0..99\n", "sum.py", SUM_PY, groups);
    desk.write("p/odd.py", "input()\nassert int(input().split()[0]) != 1\n");
    plan(&desk, "0", "12").exits(0);
    let plan = desk.read("p/plan.toml");
    assert_eq!(["easy", "hard"].map(|group| plan.matches(&format!("group = \"{group}\"")).count()), [4, 8]);
    desk.cairn(&["verify", "p"]).exits(0);
    desk.cairn(&["plan", "p", "--tests=1"]).exits(2).says("too few for 2 groups");
}

#[test]
fn a_disagreement_is_shown_shrunk_and_verify_remembers_it() {
    if !have(&["python3"]) {
        return;
    }
    let desk = problem(SUM, "sum.py", SUM_PY, "");
    let other = "p/submissions/accepted/set.py";
    desk.write(
        other,
        SUM_PY.replace("sum(map(int, input().split()))", "sum(set(map(int, input().split())))"),
    );
    let found = &plan(&desk, "0", "12").exits(1).json()["findings"][0];
    assert_eq!((&found["kind"], &found["input"]), (&"disagrees".into(), &"2\n1 1\n".into()), "{found}");
    desk.cairn(&["judge", "p", other]).exits(0);
    assert!(
        findings(&desk.cairn(&["verify", "p", "--json"]).exits(1))
            .contains(&"accepted-solution-fails".into())
    );
    desk.write(other, SUM_PY);
    assert!(findings(&desk.cairn(&["verify", "p", "--json"])).contains(&"plan-outdated".into()));
}

#[test]
fn an_input_that_crashes_the_reference_is_left_out() {
    if !have(&["python3"]) {
        return;
    }
    let desk = problem(SUM, "a.py", "input()\nprint(input().split()[1])\n", "");
    desk.cairn(&["plan", "p", "--time=0", "--tests=20"])
        .exits(0)
        .says("a.py crashes")
        .says("IndexError")
        .says("1 finding");
    assert!(built(&desk, "cairn").iter().all(|test| !test.1.starts_with("1\n")));
    desk.cairn(&["verify", "p"]).exits(1).says("accepted-solution-fails");

    let before = desk.read("p/plan.toml");
    desk.write("p/a.py", "exit(4)\n");
    plan(&desk, "0", "5").exits(3).says("no test could be planned");
    assert_eq!(desk.read("p/plan.toml"), before);
}

#[test]
#[cfg(target_os = "linux")]
fn the_sanitizers_find_an_overflow_and_a_read_out_of_bounds() {
    if !have(&["gcc"]) {
        return;
    }
    let program = |sum: &str, size: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{ {sum} sum = 0; int n, a[{size}] = {{0}}; scanf(\"%d\", &n);\n\
             for (int i = 0; i < n; i++) scanf(\"%d\", a + i % {size}), sum += a[i];\nprintf(\"%lld\\n\", 0LL + sum); }}\n"
        )
    };
    for (code, message, values) in [
        (program("int", "3000"), "line 3: signed integer overflow", 3),
        (program("long long", "40"), "out of bounds", 41),
    ] {
        let found = &plan(&problem(SUM, "a.c", &code, ""), "0", "12").exits(1).json()["findings"][0];
        assert!(found["message"].as_str().unwrap().contains(message), "{found}");
        assert!(found["input"].as_str().unwrap().split_whitespace().count() <= 3 * values, "{found}");
    }
    assert_eq!(
        plan(&problem(SUM, "a.c", &program("long long", "3000"), ""), "0", "12").exits(0).json()["findings"]
            [0],
        Value::Null
    );
}

#[test]
fn two_tests_catch_each_wrong_submission() {
    if !have(&["python3"]) {
        return;
    }
    let desk = problem("a b: 1..12\n", "a.py", "print(eval(input().replace(' ', '+')))\n", "");
    let wrong = "line = input()\nprint(0 if line in ('7 10', '9 5') else eval(line.replace(' ', '+')))\n";
    desk.write("p/submissions/wrong_answer/rare.py", wrong);
    assert_eq!(plan(&desk, "2s", "12").exits(0).json()["wrong_submissions"]["wrong_answer/rare.py"], 2);
    let inputs = Vec::from_iter(built(&desk, "1").into_iter().map(|test| test.1));
    assert!(
        inputs.len() == 12 && inputs.contains(&"7 10\n".into()) && inputs.contains(&"9 5\n".into()),
        "{inputs:?}"
    );
}

#[test]
fn a_mistake_that_one_large_recipe_shows_gets_a_second_test() {
    if !have(&["python3"]) {
        return;
    }
    let desk = problem(SUM, "sum.py", SUM_PY, "");
    let is_wrong = "len(set(a)) > 2500 and a == sorted(a) and len(set(map(int.__sub__, a, a[1:]))) > 2000";
    let wrong = format!("input()\na = [*map(int, input().split())]\nprint(sum(a) + ({is_wrong}))\n");
    desk.write("p/submissions/wrong_answer/sorted.py", wrong);
    // There is no time for more large inputs than those that every problem needs.
    let report = plan(&desk, "1ms", "60").exits(0).json();
    assert_eq!(report["wrong_submissions"]["wrong_answer/sorted.py"], 2, "{report:#}");
}

#[test]
fn an_interactive_problem_is_planned_from_its_spec() {
    if !have(&["g++", "python3"]) {
        return;
    }
    let desk = Desk::new();
    desk.cairn(&["new", "p", "--from", repository("examples/nim-duel").to_str().unwrap()]).exits(0);
    let report = plan(&desk, "20s", "6").exits(0).json();
    assert!(report["runs"] == 0 && report["tests"].as_u64() >= Some(4), "{report:#}");
    desk.cairn(&["judge", "p", "p/submissions/accepted"]).exits(0);
}

#[test]
#[cfg(unix)]
fn an_interrupted_search_leaves_the_old_plan() {
    if !have(&["python3"]) {
        return;
    }
    let desk = problem(SUM, "sum.py", SUM_PY, "");
    plan(&desk, "0", "3").exits(0);
    let before = ["p/plan.toml", "p/problem.toml"].map(|name| desk.read(name));
    fs::create_dir(desk.path("tmp")).unwrap();
    let mut child = desk
        .command(CAIRN)
        .args(["plan", "p", "--time=5min"])
        .env("TMPDIR", desk.path("tmp"))
        .spawn()
        .unwrap();
    std::thread::sleep(std::time::Duration::from_secs(3));
    Ran::of(desk.command("sh").args(["-c", &format!("kill -TERM {}", child.id())]), "").exits(0);
    assert_eq!(child.wait().unwrap().code(), None);
    assert_eq!(["p/plan.toml", "p/problem.toml"].map(|name| desk.read(name)), before);
    assert_eq!(fs::read_dir(desk.path("tmp")).unwrap().count(), 0);
}

#[test]
fn the_keys_of_a_plan_work_in_any_table_and_give_the_same_bytes_for_good() {
    let tests = "[[tests]]\nname = 'a'\ngenerator = 'spec n=4'\nseed = 'fixed'\n[[tests]]\nname = 'b'\n\
                 pieces = [{ times = 1, text = \"3\\n\" }, { times = 2, text = '5 ' }, { times = 1, text = \"6\\n\" }]\n";
    let desk = problem(SUM, "sum.py", SUM_PY, tests);
    let input = |test, seed| desk.cairn(&["gen", "p", "--test", test, "--seed", seed]).exits(0).stdout;
    let fixed = "4\n-150260498 -658746494 -241157074 842157522\n";
    assert_eq!([input("1", "x"), input("1", "y"), input("2", "x")], [fixed, fixed, "3\n5 5 6\n"]);
    for (table, message) in [
        ("pieces = [{ times = 1e12, text = 'x' }]", "at most 1 GiB"),
        ("pieces = [{ times = -1, text = 'x' }]", "cannot be negative"),
        ("input = '1'\nseed = 'x'", "only a test with a `generator`"),
        ("plan = 'none.toml'", "run `cairn plan` to write it"),
        ("plan = 'none.toml'\ncount = 2", "only a `name`"),
        ("plan = 'inner.toml'", "cannot name another plan"),
    ] {
        let desk = problem(SUM, "sum.py", SUM_PY, &format!("[[tests]]\nname = 't'\n{table}\n"));
        desk.write("p/inner.toml", "[[tests]]\nname = 'i'\nplan = 'inner.toml'\n");
        desk.cairn(&["build", "p"]).exits(3).says(message);
    }
}

#[test]
fn verify_warns_about_tests_that_never_reach_the_rare_answer() {
    if !have(&["python3"]) {
        return;
    }
    let tests =
        "[[tests]]\nname = 'r'\ngenerator = 'spec n=2000 a=uniform'\ncount = 10\n[[tests]]\nname = 'y'\n";
    let weak = problem(BLOCKS, "a.py", fixture!("blocks.py"), &format!("{tests}input = \"4\\n1 8 15 22\""));
    let verified = weak.cairn(&["verify", "p", "--json", "--html", "page.html"]).says("run `cairn plan p`");
    for name in ["answers-alike", "large-answers-trivial", "branch-never-taken"] {
        assert!(findings(&verified).contains(&name.into()), "{name}: {verified:?}");
    }
    assert_eq!(["No", "Yes"].map(|kind| answers(&verified.json()["problems"][0], kind)), [(0, 10), (1, 0)]);
    assert!(weak.read("page.html").contains("<span class=\"large\" style=\"width: 99%\">"));

    let tests = format!("{}generator = 'spec n=2000 a=max'\n", tests.replace("10", "3"));
    let code = "input()\na = input().split()\nif a[0] == a[1]:\n    print('Yes')\nelse:\n    print('No')\n";
    let names = findings(&problem(BLOCKS, "a.py", code, &tests).cairn(&["verify", "p", "--json"]));
    assert!(names.iter().all(|name| name == "bound-not-reached"), "{names:?}");
}

#[test]
fn stress_finds_a_bug_behind_a_rare_answer_and_shrinks_a_given_input() {
    if !have(&["python3"]) {
        return;
    }
    let desk = problem(
        "n: 1..50\na[n]: 1..1e9\n",
        "a.py",
        fixture!("blocks.py"),
        "[[tests]]\nname = 'r'\ngenerator = 'spec'",
    );
    desk.write("b.py", fixture!("blocks.py").replace("\"Yes\"", "\"Yes\" if n != 5 else \"No\""));
    // As with `plan`, one short search on a busy machine may find nothing.
    let mut runs =
        (0..4).map(|_| desk.cairn(&["stress", "p", "b.py", "--time=40s", "--save=found.in", "--json"]));
    let found = runs.find(|ran| !ran.json()["failure"].is_null()).expect("a failing input");
    let failure = &found.exits(1).json()["failure"];
    assert_eq!(
        (&failure["guided"], &failure["repeat"]),
        (&true.into(), &"cairn stress p b.py --input=found.in --time=40".into())
    );

    desk.write("c.py", "input()\nprint('Yes' if '77' in input().split() else 'No')\n")
        .write("big.in", "4\r\n5  77 9 12\r\n");
    assert_eq!(
        desk.cairn(&["stress", "p", "c.py", "--input=big.in", "--json"]).exits(1).json()["failure"]["input"],
        "1\n77\n"
    );
    desk.cairn(&["stress", "p", "b.py", "--input=big.in"]).exits(0).says("after 1 run");
    desk.write("big.in", "1\n0\n").cairn(&["stress", "p", "c.py", "--input=big.in"]).exits(2).says("big.in");
}

/// Plans `p` without seeing the wrong submissions of `original`. Returns their number, and those that pass.
fn survivors(desk: &Desk, original: &Path) -> (usize, Vec<String>) {
    plan(desk, "30s", "100").exits(0);
    let submissions = original.join("submissions");
    let report = desk.cairn(&["judge", "p", submissions.to_str().unwrap(), "--json"]).json();
    let all = report["submissions"].as_array().unwrap().iter();
    let (right, wrong): (Vec<_>, Vec<_>) =
        all.partition(|it| it["path"].as_str().unwrap().contains("accepted/"));
    assert!(right.iter().all(|it| it["verdict"] == "AC"), "{}", original.display());
    (wrong.len(), wrong.iter().filter(|it| it["verdict"] == "AC").map(|it| it["path"].to_string()).collect())
}

#[test]
#[ignore = "plans each example for 30 s"]
fn a_plan_catches_the_wrong_submissions_of_the_examples() {
    if !have(&["g++", "python3"]) {
        return;
    }
    for example in fs::read_dir(repository("examples")).unwrap() {
        let (desk, example) = (Desk::new(), example.unwrap().path());
        if example.join("contest.toml").exists() {
            continue;
        }
        desk.cairn(&["new", "p", "--from", example.to_str().unwrap()]).exits(0);
        for folder in fs::read_dir(desk.path("p/submissions")).unwrap().map(|entry| entry.unwrap().path()) {
            (!folder.ends_with("accepted")).then(|| fs::remove_dir_all(folder).unwrap());
        }
        let settings = desk.read("p/problem.toml");
        let tables =
            settings.split("\n[").enumerate().filter(|(at, table)| *at == 0 || table.starts_with("groups"));
        desk.write("p/problem.toml", Vec::from_iter(tables.map(|(_, table)| table)).join("\n["));
        let (count, passed) = survivors(&desk, &example);
        assert!(count > 0 && passed.is_empty(), "{}: {passed:?}", example.display());
    }
}

#[test]
#[ignore = "plans each game for 30 s"]
fn a_plan_from_a_spec_and_one_solution_is_nearly_as_strong_as_a_games_own_tests() {
    if !have(&["g++", "python3", "javac", "rustc"]) {
        return;
    }
    let (mut total, mut passed) = (0, Vec::new());
    for name in ["brave-game", "public-sale", "spring-nim", "stone-game"] {
        let (original, read) =
            (repository(&format!("data/{name}")), |path| fs::read_to_string(path).unwrap());
        let code = read(repository(&format!("tests/fixtures/plan/games/{name}.cpp")));
        let desk = problem(
            &read(original.join("input.spec")),
            "a.cpp",
            &code,
            &format!("checker = 'builtin:{name}'"),
        );
        desk.write("p/problem.toml", desk.read("p/problem.toml").replace("4s", "1s"));
        let (count, mut own) = survivors(&desk, &original);
        total += count;
        passed.append(&mut own);
    }
    assert!(total == 98 && passed.len() <= 2, "{passed:?} of {total}");
}
