//! Checking a path and a permutation by an output spec, and with a testlib checker.

use std::fs::File;
use std::io::{BufWriter, Write};

use cairn::Random;

use crate::measure::{Bench, milliseconds};

const NODES: usize = 1_000_000;
const ROUNDS: usize = 15;

/// A graph that is one path from 1 to `nodes`, with shuffled nodes and edges. The answer is that path, or each
/// node's place on it. `wrong` is the answer with two late values swapped.
fn write_files(bench: &Bench, problem: &str, nodes: usize) {
    let mut random = Random::new("bench");
    let (mut path, mut edges) = (Vec::from_iter(1..=nodes as u32), Vec::from_iter(1..nodes as u32));
    random.shuffle(&mut path[1..nodes - 1]);
    random.shuffle(&mut edges);
    let create = |name: &str| BufWriter::new(File::create(bench.path(&format!("{problem}/{name}"))).unwrap());
    let mut input = create("in");
    writeln!(input, "{nodes} {}", nodes - 1).unwrap();
    for at in edges {
        let weight =
            if problem == "path" { format!(" {}", random.int(1..=1_000_000_000)) } else { String::new() };
        writeln!(input, "{} {}{weight}", path[at as usize - 1], path[at as usize]).unwrap();
    }
    let mut answer = path.clone();
    if problem == "order" {
        (1..).zip(&path).for_each(|(place, &node)| answer[node as usize - 1] = place);
    }
    for name in ["ans", "out", "wrong"] {
        let mut file = create(name);
        (name == "wrong").then(|| answer.swap(nodes - 3, nodes - 2));
        (problem == "path").then(|| writeln!(file, "{nodes}").unwrap());
        answer.iter().for_each(|value| write!(file, "{value} ").unwrap());
    }
}

/// Cairn's command and testlib's.
fn commands(problem: &str, output: &str) -> [String; 2] {
    let files = format!("{problem}/in {problem}/{output} {problem}/ans");
    [format!("cairn-check-std {problem}/output.spec {files}"), format!("PROBLEM={problem} ./judge {files}")]
}

pub(crate) fn run(bench: &Bench) {
    bench.compile("benches/peers/programs/judge.cpp", "judge");
    bench.fetch("examples/cheapest-route/output.spec", "path/output.spec");
    bench.write("path/input.spec", "n m: 1..1e7\ngraph n m simple { u v: 1..n, w: 1..1e9 }\n");
    bench.write(
        "order/output.spec",
        "place[n]: permutation\nassert all i in 1..m: place[u[i]] < place[v[i]]\n",
    );
    bench.write("order/input.spec", "n m: 1..1e7\ngraph n m directed acyclic { u v: 1..n }\n");
    println!(
        "| Output | testlib's time | Cairn's | Times faster | testlib's memory | Cairn's | Growth at ten times the size |\n|---|---|---|---|---|---|---|"
    );
    let problems = [("A cheapest path", "path"), ("A permutation that orders a graph", "order")];
    // The large files come last, because a child's peak memory starts at the peak of this process.
    let costs = problems.map(|(_, problem)| {
        write_files(bench, problem, NODES);
        commands(problem, "wrong").iter().for_each(|line| _ = bench.expecting(1, line));
        let [ours, theirs] = commands(problem, "out");
        bench.race(ROUNDS, [(0, &ours), (0, &theirs)])
    });
    for ((work, problem), [ours, theirs]) in problems.into_iter().zip(costs) {
        write_files(bench, problem, 10 * NODES);
        let [large] = bench.race(3, [(0, &commands(problem, "out")[0])]);
        println!(
            "| {work} | {} | {} | {:.1} | {:.0} MiB | {:.0} MiB | {:.0} |",
            milliseconds(theirs.cpu),
            milliseconds(ours.cpu),
            theirs.cpu / ours.cpu,
            theirs.mib,
            ours.mib,
            large.cpu / ours.cpu
        );
        std::fs::remove_dir_all(bench.path(problem)).unwrap();
    }
}
