//! Comparing, validating and generating files of 10 million numbers.

use std::fs::{self, File};
use std::io::{BufWriter, Write};

use cairn::Random;

use crate::measure::{Bench, Cost, milliseconds};

const NUMBERS: usize = 10_000_000;
const ROUNDS: usize = 7;
const SEEDS: usize = 60;

fn write_lines(bench: &Bench, name: &str, count: usize, mut line: impl FnMut(&mut Random, &mut dyn Write)) {
    let (mut out, mut random) =
        (BufWriter::new(File::create(bench.path(name)).unwrap()), Random::new("bench"));
    (0..count).for_each(|_| line(&mut random, &mut out));
}

/// The same integers with LF, twice, and with CRLF; and reals that differ within the tolerance.
fn write_outputs(bench: &Bench, count: usize) {
    for (name, end) in [("ints", "\n"), ("same", "\n"), ("crlf", "\r\n")] {
        write_lines(bench, name, count, |random, out| {
            write!(out, "{}{end}", random.int(1..=1_000_000_000)).unwrap()
        });
    }
    for (name, more) in [("reals", ""), ("close", "3")] {
        write_lines(bench, name, count, |random, out| {
            writeln!(out, "{}.{:06}{more}", random.int(0..=999), random.int(0..=999_999)).unwrap()
        });
    }
}

pub(crate) fn run(bench: &Bench) {
    bench.compile("tests/peers/stock_checkers.cpp", "stock");
    bench.compile("benches/peers/programs/array.cpp", "array");
    bench.write("in", "");
    bench.write("feedback/empty", "");
    bench.write("array.spec", "n: 1..1e8\na[n]: 1..1e9\n");
    write_outputs(bench, NUMBERS);
    let generate = |count: usize| format!("cairn gen array.spec n={count} a=uniform");
    let plain = |seed: usize| format!("cairn gen array.spec n={NUMBERS} --seed {seed}");
    let their_generator = format!("./array generate {NUMBERS}");
    // Each validator must accept what the other side generates.
    bench.run(&format!("{} >ours.in", generate(NUMBERS)));
    bench.run("./array <ours.in");
    bench.run(&format!("{their_generator} >array.in"));

    let python = fs::read_dir(bench.peers.join("problemtools/lib")).unwrap().next().unwrap().unwrap().path();
    let kattis = format!(
        "{}/site-packages/problemtools/support/default_validator in reals feedback/ float_tolerance 1e-6 <close",
        python.display()
    );
    let stock = |name: &str, files: &str| {
        (format!("cairn-check-std {name} in {files}"), 0, format!("CHECKER={name} ./stock in {files}"))
    };
    let rows = [
        ("Compare tokens, equal files", "`wcmp`", stock("wcmp", "same ints")),
        ("The same, output with CRLF", "`wcmp`", stock("wcmp", "crlf ints")),
        ("Compare integers, output with CRLF", "`ncmp`", stock("ncmp", "crlf ints")),
        ("Compare reals, every one different", "`rcmp6`", stock("rcmp6", "close reals")),
        ("The same", "Kattis default", ("cairn-check-std float 1e-6 in close reals".to_owned(), 42, kattis)),
        (
            "Validate from a spec",
            "testlib",
            ("cairn validate array.spec array.in".to_owned(), 0, "./array <array.in".to_owned()),
        ),
        (
            "Generate from a spec, `a=uniform`",
            "testlib, `printf`",
            (generate(NUMBERS), 0, their_generator.clone()),
        ),
        ("The same, no shape", "testlib, `printf`", (plain(0), 0, their_generator)),
    ];
    let mut costs: Vec<[Cost; 2]> = rows
        .iter()
        .map(|(.., (ours, code, theirs))| bench.race(ROUNDS, [(0, ours), (*code, theirs)]))
        .collect();
    // Each seed gives another distribution, so that row is the mean of many seeds.
    let seeds = (0..SEEDS).map(|seed| bench.run(&plain(seed)).cpu);
    costs[rows.len() - 1][0].cpu = seeds.sum::<f64>() / SEEDS as f64;
    let [floor] = bench.race(ROUNDS, [(0, "cmp ints same")]);

    // One wrong number at the very end must turn every comparison of both sides.
    for name in ["same", "crlf", "close"] {
        File::options().append(true).open(bench.path(name)).unwrap().write_all(b"1\n").unwrap();
    }
    for (work, _, (ours, code, theirs)) in &rows[..5] {
        let rejected = if work.contains("reals") { 2 } else { 1 };
        bench.expecting(rejected, ours);
        bench.expecting(if *code == 42 { 43 } else { rejected }, theirs);
    }

    write_outputs(bench, 10 * NUMBERS);
    bench.run(&format!("{} >array.in", generate(10 * NUMBERS)));
    println!(
        "| Work | Peer | Peer's time | Cairn's | Times faster | Peer's memory | Cairn's | At 1 GB |\n|---|---|---|---|---|---|---|---|"
    );
    for ((work, peer, (line, ..)), [ours, theirs]) in rows.iter().zip(costs.drain(..)) {
        let large = bench.run(&line.replace(&NUMBERS.to_string(), &(10 * NUMBERS).to_string()));
        let times = format!(
            "{} | {} | {:.1}",
            milliseconds(theirs.cpu),
            milliseconds(ours.cpu),
            theirs.cpu / ours.cpu
        );
        println!(
            "| {work} | {peer} | {times} | {:.0} MiB | {:.0} MiB | {:.0} MiB |",
            theirs.mib, ours.mib, large.mib
        );
    }
    println!("\n`cmp` takes {} on the equal files.", milliseconds(floor.cpu));
    ["ints", "same", "crlf", "reals", "close", "array.in", "ours.in"]
        .iter()
        .for_each(|name| fs::remove_file(bench.path(name)).unwrap());
}
