//! `stress` with a brute force and a generator or a spec as files, and `normalize`.

use crate::support::{Desk, Ran, have};

const BRUTE: &str = "from itertools import combinations\nn = int(input())\na = list(map(int, input().split()))\n\
                     print(max(sum(c) for k in range(1, n + 1) for c in combinations(a, k)))\n";
const WRONG: &str = "input()\nprint(sum(x for x in map(int, input().split()) if x > 0))\n";
const RIGHT: &str =
    "input()\na = list(map(int, input().split()))\nprint(sum(x for x in a if x > 0) or max(a))\n";
/// It prints a space after each number, and no final line break.
const PRINTS: &str =
    "n = random.randint(2, 4)\nprint(n)\nfor _ in range(n): print(random.randint(-9, 9), end=' ')\n";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("brute.py", BRUTE).write("wrong.py", WRONG).write("right.py", RIGHT);
    desk.write("input.spec", "n: 1..1e5\na[n]: -1e9..1e9\n")
        .write("own.py", format!("import random\n{PRINTS}"));
    desk.write("given.py", format!("import random, sys\nrandom.seed(int(sys.argv[-1]))\n{PRINTS}"));
    desk
}

fn stress(desk: &Desk, line: &str) -> Ran {
    desk.run(&format!("stress --reference brute.py {line}"))
}

#[test]
fn a_generator_is_taken_as_people_write_it() {
    if !have(&["python3", "g++"]) {
        return;
    }
    let desk = desk();
    let by_clock = "#include <cstdio>\n#include <cstdlib>\n#include <ctime>\n\
                    int main() { srand(time(0)); printf(\"2\\n%d %d \", rand() % 999 - 200, rand() % 999 - 200); }\n";
    desk.write("clock.cpp", by_clock).write("fixed.py", "print(1)\nprint(5)\n");
    for generator in ["own.py", "given.py", "clock.cpp"] {
        let found =
            stress(&desk, &format!("--generator {generator} wrong.py --time 60s --spec input.spec --json"))
                .exits(1)
                .json();
        assert_eq!(found["failure"]["input"], "1\n-1\n", "{generator}");
        let passed =
            stress(&desk, &format!("--generator {generator} right.py --time 2s --json")).exits(0).json();
        assert!(
            passed["distinct_inputs"].as_u64().unwrap() * 2 > passed["runs"].as_u64().unwrap(),
            "{generator}: {passed}"
        );
    }
    stress(&desk, "--generator fixed.py wrong.py --time 1s").exits(0).says("had only 1 distinct input");
    let found =
        stress(&desk, "--generator given.py wrong.py --time 4s --save small.in --json").exits(1).json();
    assert!(desk.read("small.in").ends_with(' '));
    let again = desk
        .run(&format!("{} --json", &found["failure"]["repeat"].as_str().unwrap()["cairn ".len()..]))
        .exits(1);
    assert_eq!(again.json()["runs"], 1);
}

#[test]
fn inputs_from_a_spec_stay_small_enough_for_the_brute_force() {
    if !have(&["python3"]) {
        return;
    }
    let desk = desk();
    stress(&desk, "--spec input.spec right.py --time 1s")
        .exits(0)
        .says("distinct input")
        .says("so --size is");
    assert_eq!(
        stress(&desk, "--spec input.spec wrong.py --json").exits(1).json()["failure"]["input"],
        "1\n-1\n"
    );
    desk.write("near.py", RIGHT.replace("print(", "print(0.0000001 + int(").replace("max(a))", "max(a)))"));
    stress(&desk, "--spec input.spec near.py --size 5").exits(1);
    desk.cairn(&[
        "stress",
        "--reference=brute.py",
        "--spec=input.spec",
        "near.py",
        "--size=5",
        "--time=1s",
        "--checker=float 1e-4",
    ])
    .exits(0);
    // A time-out is the submission's own, even if the brute force is not fast either.
    desk.write("slow.py", "while True: pass\n");
    stress(&desk, "--generator own.py slow.py --time-limit 300ms --time 1s").exits(1).says("TLE");
    desk.run("stress --reference slow.py --generator own.py right.py --time-limit 200ms --time 1s")
        .exits(2)
        .says("generate smaller inputs");
}

#[test]
fn what_is_missing_is_named_and_no_source_is_overwritten() {
    let desk = desk();
    desk.run("stress wrong.py").exits(2).says("needs a problem, or a correct solution as --reference");
    stress(&desk, "wrong.py").exits(2).says("needs --generator or --spec");
    stress(&desk, "wrong.py --generator gen.py").exits(2).says("cannot read gen.py");
    stress(&desk, "wrong.py --spec input.spec --keep").exits(2).says("use --save");
    for file in ["brute.py", "own.py", "input.spec"] {
        stress(&desk, &format!("wrong.py --spec input.spec --generator own.py --save {file}"))
            .exits(2)
            .says("would overwrite");
    }
}

#[test]
fn in_a_problem_a_brute_force_checks_the_reference_and_a_layout_is_normalized_on_request() {
    if !have(&["python3"]) {
        return;
    }
    let desk = desk();
    let settings = "format = 2\ntitle = ''\nreference = 'wrong.py'\n[[tests]]\nname = 't'\ngenerator = 'given.py {seed}'\n";
    desk.write("problem.toml", settings).run("build").exits(3).says("write normalize = true");
    desk.write("problem.toml", format!("normalize = true\n{settings}")).run("build").exits(0);
    let input = desk.run("gen . --test 1").exits(0).stdout;
    assert!(input.ends_with('\n') && !input.contains(" \n"), "{input:?}");
    desk.run("stress . wrong.py --time 500ms").exits(0);
    stress(&desk, ". wrong.py").exits(1).says("own reference solution also differs from --reference");
    // A wrong value is never hidden.
    desk.write("given.py", "print('2 \\n7 ')\n").run("build").exits(3).says("expected a");
}
