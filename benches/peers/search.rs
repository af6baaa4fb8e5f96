//! What fork servers and combined mutants gain. The peer is Cairn itself with `CAIRN_FORK=0`, which starts
//! both programs again for each input, on all cores, and compiles each mutant by itself.

use serde_json::Value;

use crate::measure::Bench;

const PYTHON: &str = "input()\nprint(sum(map(int, input().split())))\n";
const C: &str = "#include <stdio.h>\nint main(void) { long long sum = 0, a; scanf(\"%*d\");\n\
                 while (scanf(\"%lld\", &a) == 1) sum += a; printf(\"%lld\\n\", sum); }\n";
const CPP: &str = "#include <iostream>\nint main() { long long sum = 0, a; std::cin >> a;\n\
                   while (std::cin >> a) sum += a; std::cout << sum << '\\n'; }\n";

pub(crate) fn run(bench: &Bench) {
    println!("| Work | With `CAIRN_FORK=0` | Cairn | Times faster |\n|---|---|---|---|");
    for (language, extension, code) in [("Python", "py", PYTHON), ("C++", "cpp", CPP), ("C", "c", C)] {
        let settings = format!("format = 2\ntitle = 'Sum'\nreference = 'sum.{extension}'\n");
        bench.write("sum/problem.toml", settings + "[[tests]]\nname = 't'\ngenerator = 'spec'\n");
        bench.write("sum/input.spec", "n: 1..100\na[n]: -1000..1000\n");
        bench.write(&format!("sum/sum.{extension}"), code);
        bench.write(&format!("other.{extension}"), format!("{code}\n"));
        let [plain, forked] = [0, 1].map(|forks| {
            // Below the full size there is no guided search, so both sides run the same series of inputs.
            let arguments = format!("sum other.{extension} --size 99 --json >report.json");
            bench.run(&format!("CAIRN_FORK={forks} cairn stress {arguments}"));
            let report = report(bench);
            report["runs"].as_f64().unwrap() / report["search_ms"].as_f64().unwrap() * 1e3
        });
        let ratio = forked / plain;
        println!(
            "| `stress`, {language} | {plain:.0} runs a second | {forked:.0} runs a second | {ratio:.1} |"
        );
    }
    for problem in ["data/stone-game", "examples/longest-path"] {
        harden(bench, problem);
    }
}

fn report(bench: &Bench) -> Value {
    serde_json::from_str(&bench.read("report.json")).unwrap()
}

fn harden(bench: &Bench, problem: &str) {
    bench.run("rm -rf hardened");
    bench.run(&format!("cairn new hardened --from {}/{problem}", env!("CARGO_MANIFEST_DIR")));
    bench.run("find hardened/submissions -type f ! -name *.cpp -delete");
    let [(plain, mutants), (combined, same_mutants)] = [0, 1].map(|forks| {
        bench.run("rm -rf cache");
        // Exit code 0 means that both find no gap.
        let cost = bench.run(&format!("CAIRN_FORK={forks} cairn harden hardened --json >report.json"));
        let solutions = report(bench)["solutions"].as_array().unwrap().clone();
        (cost.wall, solutions.iter().map(|counts| counts["mutants"].as_u64().unwrap()).sum::<u64>())
    });
    assert_eq!(mutants, same_mutants);
    let ratio = plain / combined;
    println!(
        "| `harden {problem}`, {mutants} mutants in C++ | {plain:.0} s | {combined:.0} s | {ratio:.1} |"
    );
}
