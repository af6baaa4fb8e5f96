//! Whether marking an exam takes time in proportion to its students, in the same memory.

use crate::measure::Bench;

const PROBLEMS: [&str; 4] = ["candy", "pair", "fence", "route"];
const TESTS: usize = 10;

/// Two of three sources are wrong, so that most pages have failures to show. No two sources are equal.
fn write_class(bench: &Bench, students: usize) {
    for (student, problem) in (0..students).flat_map(|student| PROBLEMS.map(|problem| (student, problem))) {
        let total = ["long long", "int", "short"][student % 3];
        let source = format!(
            "// {students} {student} {problem}\n#include <stdio.h>\nint main(void) {{\n  {total} sum = 0;\n  long long x;\n\
             for (scanf(\"%lld\", &x); scanf(\"%lld\", &x) == 1;) sum += x;\n  printf(\"%lld\\n\", (long long)sum);\n}}\n"
        );
        bench.write(&format!("class{students}/s{student}/{problem}.c"), source);
    }
}

pub(crate) fn run(bench: &Bench) {
    bench.write("exam/contest.toml", format!("format = 2\nscoring = 'sum'\nproblems = {PROBLEMS:?}\n"));
    write_class(bench, 1);
    for problem in PROBLEMS {
        let tests = format!("[[tests]]\nname = 't'\ngenerator = 'spec n=1000'\ncount = {TESTS}\n");
        bench.write(
            &format!("exam/{problem}/problem.toml"),
            format!("format = 2\ntitle = ''\nreference = 'sum.c'\n{tests}"),
        );
        bench.write(&format!("exam/{problem}/input.spec"), "n: 1..1000\na[n]: 1..1e9\n");
        bench.write(&format!("exam/{problem}/sum.c"), bench.read("class1/s0/candy.c"));
    }
    bench.run("cairn judge exam class1");
    println!(
        "| Students | First marking | For each student | Marking again | Memory of Cairn |\n|---|---|---|---|---|"
    );
    for students in [30, 100, 300] {
        write_class(bench, students);
        let line = format!("cairn judge exam class{students} --html pages{students} --csv marks.csv");
        let (first, again) = (bench.expecting(1, &line), bench.expecting(1, &line));
        // With the programs compiled, the largest process is Cairn and not the compiler.
        let rejudged = bench.expecting(1, &format!("{line} --rejudge --json"));
        let each = first.wall * 1e3 / students as f64;
        println!(
            "| {students} | {:.1} s | {each:.0} ms | {:.1} s | {:.1} MiB |",
            first.wall, again.wall, rejudged.mib
        );
    }
}
