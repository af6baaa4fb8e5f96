//! Whether ten times the work takes ten times as long.

use crate::measure::{Bench, milliseconds};

/// Sets the work up at a size, and gives the exit code and the line to measure.
type Work = fn(&Bench, usize) -> (i32, String);

pub(crate) fn run(bench: &Bench) {
    bench.fetch("data/public-sale/submissions/accepted/remainder.c", "sol.c");
    bench.write("tree/input.spec", "n: 2..1e6\ntree n { u v: 1..n, w: 1..1e9 }\n");
    bench.write("tree/problem.toml", "format = 1\ntitle = \"Tree\"\nreference = \"input.spec\"\n[[tests]]\nname = \"t\"\ngenerator = \"spec\"\n");
    let works: [(&str, usize, Work); 6] = [
        ("Tests in a package, built", 1000, |bench, size| {
            bench.sale("grown", size, 10);
            bench.write(
                "rebuild.sh",
                format!("exec {} build grown --out $(mktemp -d)\n", env!("CARGO_BIN_EXE_cairn")),
            );
            (0, "sh rebuild.sh".to_owned())
        }),
        ("Cases in a file, judged", 100_000, |bench, size| {
            bench.sale("grown", 1, size);
            bench.write(
                "grown/problem.toml",
                format!("time_limit = 20\n{}", bench.read("grown/problem.toml")),
            );
            (0, "cairn judge grown sol.c".to_owned())
        }),
        ("Submissions in a call, compiled before", 20, |bench, size| {
            (0..size).for_each(|number| bench.write(&format!("class{size}/{number}.c"), bench.read("sol.c")));
            (0, format!("cairn judge public-sale class{size}"))
        }),
        ("Nodes in a tree, generated", 100_000, |_, size| {
            (0, format!("cairn gen tree n={size} >tree{size}.in"))
        }),
        ("Nodes in a tree, validated", 100_000, |_, size| (0, format!("cairn validate tree tree{size}.in"))),
        ("Lines in a diff, all different", 1_000_000, |bench, size| {
            bench.run(&format!("seq 100000000 {} >left", 100_000_000 + size));
            bench.run(&format!("seq 300000000 {} >right", 300_000_000 + size));
            (1, "cairn diff left right".to_owned())
        }),
    ];
    println!(
        "| Work | Size | CPU time | CPU time at ten times the size | Growth | Memory | Memory at ten times the size |\n|---|---|---|---|---|---|---|"
    );
    for (name, size, work) in works {
        let [small, large] = [size, 10 * size].map(|size| {
            let (code, line) = work(bench, size);
            bench.race(5, [(code, &line)])[0]
        });
        let times = format!(
            "{} | {} | {:.1}",
            milliseconds(small.cpu),
            milliseconds(large.cpu),
            large.cpu / small.cpu
        );
        println!("| {name} | {size} | {times} | {:.0} MiB | {:.0} MiB |", small.mib, large.mib);
    }
}
