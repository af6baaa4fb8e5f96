//! A contest as a whole: its settings, the formats that open as one, and the commands that take it.

use serde_json::{Value, json};

use crate::support::{Desk, have};

pub(crate) const DOUBLE: &str = "print(2 * int(input()))\n";

/// The contest `c`, whose problems `candy` and `pair` each ask for twice a number, on the tests 1 to 4.
pub(crate) fn two_problems(settings: &str) -> Desk {
    let desk = Desk::new();
    desk.write(
        "c/contest.toml",
        format!("format = 2\ntitle = 'Mock'\nproblems = ['candy', 'pair']\n{settings}"),
    );
    let test = |n: i32| format!("[[tests]]\nname = 't'\ninput = \"{n}\\n\"\noutput = \"{}\\n\"\n", 2 * n);
    for name in ["candy", "pair"] {
        desk.write(
            &format!("c/{name}/problem.toml"),
            format!("format = 2\ntitle = '{name}'\n{}", [1, 2, 3, 4].map(test).concat()),
        );
    }
    desk
}

/// Each row of a ranking, such as `1 s01 150: AC 100, WA 50`.
pub(crate) fn rows(report: &Value) -> Vec<String> {
    let row = |row: &Value| {
        let cell = |problem: &Value| {
            let cell = &row["problems"][problem["problem"].as_str().unwrap()];
            let miss = cell["near_miss"].as_str().map(|file| format!(" {file}")).unwrap_or_default();
            format!("{} {}{miss}", cell["verdict"].as_str().unwrap(), cell["score"])
        };
        let cells = Vec::from_iter(report["problems"].as_array().unwrap().iter().map(cell));
        format!(
            "{} {} {}: {}",
            row["rank"],
            row["contestant"].as_str().unwrap(),
            row["total"],
            cells.join(", ")
        )
    };
    report["ranking"].as_array().unwrap().iter().map(row).collect()
}

/// The label, the name and the time limit of each problem, as marking sees them.
fn problems(desk: &Desk, contest: &str) -> Vec<String> {
    desk.write("one/s/candy.txt", "");
    let report = desk.run(&format!("judge {contest} one --json")).exits(1).json();
    let line =
        |it: &Value| format!("{} {} {}", it["label"], it["problem"], it["time_limit_ms"]).replace('"', "");
    report["problems"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn the_example_is_built_verified_marked_and_printed() {
    if !have(&["g++", "python3"]) {
        return;
    }
    let desk = Desk::new();
    desk.copy("examples/mock-exam", "exam");
    desk.cairn_in("exam", "build --locked").exits(0).says("build/fence");
    let verified = desk.cairn_in("exam", "verify").exits(0).stdout;
    let table = Vec::from_iter(verified.lines().rev().take(5));
    assert_eq!(table[0], "Mock Exam is ready: 3 of 3 problems ready");
    assert!(table[3].starts_with("B  pair") && table[3].ends_with("ready"), "{verified}");
    let marked = desk.run("judge exam exam/source --json --html results --csv marks.csv").exits(1).json();
    assert_eq!(
        rows(&marked),
        [
            "1 s01 300: AC 100, AC 100, AC 100",
            "2 s02 190: WA 50, TLE 40, AC 100",
            "3 s03 0: misnamed 0 Candy.py, misnamed 0 pair.cpp.txt, RE 0",
            "3 s04 0: CE 0, misplaced 0 exam/pair.py, missing 0",
        ]
    );
    assert!(desk.read("marks.csv").contains("\r\n2,s02,190,50,40,100,WA,TLE,AC\r\n"));
    if have(&["typst", "pdftotext"]) {
        assert_eq!(desk.cairn_in("exam", "statement --out paper.pdf --language zh").exits(0).stderr, "");
        let text = desk.pdf_text("exam/paper.pdf");
        let pages = Vec::from_iter(text.split_terminator('\x0c'));
        assert_eq!(pages.len(), 4);
        for (page, words) in pages.iter().zip([
            ["注意事项", "fence.out"],
            ["分糖果", "3 7 5 7"],
            ["子任务", "1000"],
            ["栅栏", "第4页"],
        ]) {
            assert!(
                words.iter().all(|word| page.replace(' ', "").contains(&word.replace(' ', ""))),
                "{words:?} in {page}"
            );
        }
    }
}

#[test]
fn a_problem_has_the_defaults_of_its_contest_even_alone_unless_it_states_its_own() {
    if !have(&["python3"]) {
        return;
    }
    let desk = two_problems(
        "labels = ['P1', 2]\ntime_limit = '3s'\nscoring = 'sum'\nnamed_files = true\nseed = 'winter'",
    );
    desk.write(
        "c/pair/problem.toml",
        format!("time_limit = 2\nscoring = 'all'\nseed = 'own'\n{}", desk.read("c/pair/problem.toml")),
    );
    assert_eq!(problems(&desk, "c"), ["P1 candy 3000", "2 pair 2000"]);
    desk.write(
        "sol.py",
        "n = int(open('candy.in').read())\nprint(min(2 * n, 6), file=open('candy.out', 'w'))\n",
    );
    for (folder, line) in [("", "c/candy sol.py"), ("", "c/P1 sol.py"), ("c/candy", ". ../../sol.py")] {
        let report = desk.cairn_in(folder, &format!("judge {line} --json")).exits(1).json();
        assert_eq!(
            json!([report["seed"], report["submissions"][0]["score"]]),
            json!(["winter", 75]),
            "{line}"
        );
    }
    assert_eq!(desk.run("judge c/pair sol.py --json").json()["seed"], "own");
    // A contest.toml of another tool means nothing to a problem beside it.
    desk.write("c/contest.toml", "[contest]\nname = 'x'\n");
    assert_eq!(desk.run("judge c/candy sol.py --json").json()["seed"], "cairn");
}

#[test]
fn an_entry_can_be_anything_that_a_problem_can_be() {
    let desk = two_problems("");
    desk.run("export c/pair --format hydro --out round/packed.zip").exits(0);
    desk.write("round/data/plain/1.in", "1\n").write("round/data/plain/1.out", "2\n");
    let list = "['stone-game', '../c/candy', 'packed.zip', 'data\\plain', '../c/B']";
    desk.write(
        "round/contest.toml",
        format!("format = 2\nproblems = {list}\nseed = 'x'\ntime_limit = 4\nmemory_limit = 64"),
    );
    assert_eq!(problems(&desk, "round")[1..], ["B candy 4000", "C packed 1000", "D plain 4000", "E B 1000"]);
    let inputs = ["round/stone-game", "stone-game --seed x", "stone-game"];
    let [own, seeded, usual] =
        inputs.map(|problem| desk.run(&format!("gen {problem} --test 20")).exits(0).stdout);
    assert!(own == seeded && own != usual);
    desk.run("build round --locked").exits(2).says("there is no round/../c/candy/tests.lock");
}

#[test]
fn the_contests_of_other_tools_open_with_their_order_and_labels() {
    let desk = two_problems("");
    for name in ["candy", "pair"] {
        desk.write(&format!("bapc/{name}/problem.yaml"), "name: x\n");
        for folder in [format!("bapc/{name}/data/secret"), format!("plain/data/{name}")] {
            desk.write(&format!("{folder}/1.in"), "1\n").write(&format!("{folder}/1.ans"), "2\n");
        }
        desk.run(&format!("export c/{name} --format polygon --out cf/{name}-3$linux.zip")).exits(0);
    }
    desk.write(
        "bapc/problems.yaml",
        "- {id: pair, label: X, time_limit: 1.5}\n- {id: candy, label: Y, time_limit: 2}\n",
    );
    assert_eq!(problems(&desk, "bapc"), ["X pair 1500", "Y candy 2000"]);
    let problem = |index, name| format!("<problem index='{index}' url='https://example.com/p/{name}'/>");
    desk.write(
        "cf/contest.xml",
        format!("<contest><problems>{}{}</problems></contest>", problem("a", "pair"), problem("b", "candy")),
    );
    assert_eq!(problems(&desk, "cf/contest.xml"), ["A pair 1000", "B candy 1000"]);
    for plain in ["plain", "plain/data"] {
        assert_eq!(problems(&desk, plain), ["A candy 10000", "B pair 10000"]);
    }
    if have(&["python3"]) {
        // Plain tests do not say whether the exam uses files, so neither way is blamed.
        desk.write("plain/source/s/candy.py", DOUBLE)
            .write("plain/source/s/pair.py", "open('pair.out', 'w').write('2')\n");
        assert_eq!(
            rows(&desk.cairn_in("plain", "judge --json").exits(0).json()),
            ["1 s 200: AC 100, AC 100"]
        );
        assert_eq!(desk.cairn_in("plain", "judge source --json").json()["ranking"][0]["total"], 200);
    }
}

#[test]
fn a_mistake_in_a_contest_is_explained() {
    let desk = two_problems("");
    desk.run("gen c").exits(2).says("several problems: candy, pair").says("as in c/candy");
    desk.run("gen c/cndy").exits(2).says("did you mean `candy`");
    desk.run("build c/contest.toml --out c/contest.toml/x").exits(2);
    desk.run("statement c --out c/contest.toml").exits(2);
    for (settings, message) in [
        ("problems = ['candy']\ntime_limt = 1", "contest.toml:3:1: unknown key `time_limt`"),
        ("problems = ['candy']\ntime_limit = 'fast'", "contest.toml:3:14"),
        ("problems = ['candy']\nlabels = ['A', 'B']", "one label for each of the 1"),
        ("problems = ['candy', 'candy/']", "two problems have the name `candy`"),
        ("problems = ['candy', 'pear']", "did you mean `pair`"),
        ("problems = ['.']", "does not end in the name of a problem"),
        ("problems = ['../c/loop']", "there is no"),
        ("problems = []", "has no problems"),
        ("title = 'x'", "`problems` is missing"),
    ] {
        desk.write("c/contest.toml", format!("format = 2\n{settings}\n"))
            .run("build c")
            .exits(3)
            .says(message);
    }
}

#[test]
fn verify_and_plan_go_on_after_a_problem_that_is_broken() {
    if !have(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    desk.run("new c/sum").exits(0);
    desk.write("c/contest.toml", "format = 2\nproblems = ['broken', 'sum', 'spring-nim']\n")
        .write("c/broken/problem.toml", "format = 2\n");
    let (before, planned) =
        (desk.read("c/sum/plan.toml"), desk.cairn_in("c", "plan --time 0 --json").exits(3).json());
    assert_eq!(
        json!([planned["problems"][0]["problem"], planned["skipped"][1]["problem"]]),
        json!(["sum", "spring-nim"])
    );
    assert_ne!(desk.read("c/sum/plan.toml"), before);
    desk.write("c/contest.toml", "format = 2\ntitle = '<b>'\nproblems = ['broken', 'sum']\n");
    desk.run("verify c --html page.html")
        .exits(3)
        .says("there are no tests")
        .says("<b> is not ready: 1 of 2 problems ready");
    assert!(desk.read("page.html").contains("<h1>&lt;b&gt; is not ready"));
    assert_eq!(desk.run("verify c --json").json()["contest"]["ready"], false);
}

#[test]
fn a_new_problem_takes_the_contests_limits_and_needs_its_own_statement() {
    if !have(&["g++", "python3"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("c/contest.toml", "format = 2\nproblems = ['one']\ntime_limit = '3s'\n");
    assert!(!desk.run("new c/one").exits(0).stdout.contains("contest.toml"));
    desk.run("new c/day2/two").exits(0).says("add \"day2/two\" to `problems` in contest.toml");
    desk.write("d/contest.toml", "format = 2\ntime_limit = 3s\n");
    desk.run("new d/one").exits(0).says("contest.toml:2").says("has its own limits");
    let ran = desk.run("verify c/one").says("3 s, 256 MiB");
    assert!(!ran.stdout.contains("statement-is-template"));

    // The first problem of a contest is often made before the contest lists it.
    desk.write("e/contest.toml", "format = 2\nproblems = []\ntime_limit = '3s'\n");
    desk.run("new e/one").exits(0).says("add \"one\" to `problems` in contest.toml");
    assert_eq!(desk.read("e/one/problem.toml"), desk.read("c/one/problem.toml"));

    let solution = "c/one/submissions/accepted/solution.cpp";
    desk.write(solution, desk.read(solution).replace("+=", "-="));
    desk.run("verify c/one").says("warning[statement-is-template]");

    // A folder of submissions is also searched for in the contest's folder.
    desk.write("c/contest.toml", "format = 2\nproblems = ['one']\n").write("c/source/ann/one.py", "print(0)");
    assert_eq!(rows(&desk.run("judge c source --json").exits(1).json()), ["1 ann 0: WA 0"]);
}
