//! Recipes with pipes, retries and `{index}`, inline tests, and a spec without a problem.

use crate::support::{CAIRN, Desk, Ran, have};

const SPEC: &str = "n: 1..9\na[n]: 1..9\n";
const EVEN_TOTAL: &str = "input()\nassert sum(map(int, input().split())) % 2 == 0, 'the total is odd'\n";
const FILL: &str = "import sys\nn = int(input())\nprint(n)\nprint(*[sys.argv[1]] * n)\n";

/// A problem `p` with these settings and tests.
fn problem(rest: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p/input.spec", SPEC).write("p/sol.py", "print(input())\n");
    desk.write("p/even.py", EVEN_TOTAL).write("p/fill.py", FILL);
    desk.write("p/problem.toml", format!("format = 2\ntitle = 'P'\nreference = 'sol.py'\n{rest}"));
    desk
}

fn input(desk: &Desk, test: &str) -> String {
    desk.cairn(&["gen", "p", "--test", test]).exits(0).stdout
}

#[test]
fn a_spec_can_be_tried_without_a_problem() {
    let desk = Desk::new();
    desk.write("a.spec", SPEC).write("only/input.spec", SPEC).write("bad.in", "1\n0\n");
    desk.write("draft/input.spec", SPEC).write("draft/problem.toml", "format = 2\ntitle = 'P'\n");
    for address in ["a.spec", "only", "draft"] {
        assert_eq!(desk.cairn(&["gen", address, "n=2", "a=max"]).exits(0).stdout, "2\n9 9\n");
        desk.cairn(&["validate", address]).exits(0).says("no error found");
        desk.cairn(&["validate", address, "bad.in"]).exits(1).says("expected a[1] in 1..9");
    }
    desk.cairn(&["build", "a.spec"]).exits(2).says("is a spec, not a problem");
    desk.cairn(&["build", "draft"]).exits(3).says("there are no tests");
    desk.write("a.spec", "int n: 1..5\nm: 1..\n").cairn(&["gen", "a.spec"]).exits(3).says("a.spec");
    desk.write("a.spec", "\nint n: 1..5\n")
        .cairn(&["gen", "a.spec"])
        .exits(0)
        .says("a.spec, line 2: `int n`");
}

#[test]
fn the_list_names_each_shape_with_its_mistake() {
    let desk = Desk::new();
    let listed = desk.write("a.spec", SPEC).cairn(&["gen", "a.spec", "--list"]).exits(0);
    assert!(!listed.says("anti-quicksort").says("the middle element as its pivot").stdout.contains("spfa"));
    let json = desk.cairn(&["gen", "a.spec", "--list", "--json"]).exits(0).json();
    assert!(
        json["shapes"].as_array().unwrap().iter().any(|it| it["name"] == "zigzag" && it["keys"][0] == "a")
    );
}

#[test]
fn a_spec_recipe_retries_until_the_validator_accepts() {
    if have(&["python3"]) {
        let desk = problem("validator = 'even.py'\n[[tests]]\nname = 't'\ngenerator = 'spec'\ncount = 8\n");
        desk.cairn(&["build", "p", "--out", "built"]).exits(0);
        desk.cairn(&["validate", "p"]).exits(0);
        assert_eq!(input(&desk, "5"), desk.read("built/p/secret/05-t.in"));
    }
}

#[test]
fn a_recipe_that_the_validator_never_accepts_is_an_error_of_the_problem() {
    if have(&["gcc"]) {
        let desk = problem("validator = 'no.c'\n[[tests]]\nname = 't'\ngenerator = 'spec'\n");
        desk.write("p/no.c", "int main(void) { return 1; }\n");
        desk.cairn(&["gen", "p"]).exits(3).says("made 300 inputs").says("spec | repair.py");
    }
}

#[test]
fn a_missing_tool_for_the_validator_is_not_an_error_of_the_problem() {
    for (recipe, code, words) in [("spec", 2, "is not on PATH"), ("spec n=10", 3, "n=10")] {
        let desk =
            problem(&format!("validator = 'even.py'\n[[tests]]\nname = 't'\ngenerator = '{recipe}'\n"));
        Ran::of(desk.command(CAIRN).args(["build", "p"]).env("PATH", ""), "").exits(code).says(words);
    }
}

#[test]
fn an_input_is_piped_through_programs_that_get_the_index() {
    if have(&["python3"]) {
        let desk = problem(
            "[[tests]]\nname = 't'\ngenerator = 'spec n={index}+1 | fill.py 9 | fill.py {index}'\ncount = 2\n",
        );
        assert_eq!([input(&desk, "1"), input(&desk, "2")], ["2\n1 1\n", "3\n2 2 2\n"]);
        desk.cairn(&["build", "p", "--out", "built"]).exits(0);
        // The cache notices a new program, and its output is validated.
        desk.write("p/fill.py", "print(0)\n").cairn(&["build", "p"]).exits(3).says("n={index}+1 | fill.py 9");
        desk.cairn(&["gen", "p", "n=1", "|", "fil.py"]).exits(3).says("fill.py");
    }
}

#[test]
fn a_test_may_be_written_inline() {
    let tests = "[[tests]]\nname = 'a'\ninput = \"\"\"\r\n2\r\n1 5\r\n\"\"\"\noutput = '7'\n";
    let desk = problem(&format!("{tests}[[tests]]\nname = 'b'\ninput = \"1\\n0\"\n"));
    assert_eq!([input(&desk, "1"), input(&desk, "2")], ["2\n1 5\n", "1\n0\n"]);
    let settings = desk.read("p/problem.toml");
    desk.cairn(&["validate", "p", "--fix"]).exits(1).says("secret/02-b");
    assert_eq!(desk.read("p/problem.toml"), settings);
    let desk = problem(tests);
    desk.write("p/problem.toml", format!("format = 2\ntitle = 'P'\n{tests}"));
    desk.cairn(&["build", "p", "--out", "built"]).exits(0);
    assert_eq!(desk.read("built/p/secret/01-a.ans"), "7\n");
    problem(&format!("{tests}file = 'x'\n")).cairn(&["build", "p"]).exits(3).says("exactly one of");
}
