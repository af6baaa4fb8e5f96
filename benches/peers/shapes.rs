//! Whether every shape is generated in about linear time.

use crate::measure::{Bench, milliseconds};

const VALUES: usize = 10_000_000;
const ROWS: usize = 1_000_000;

/// The kind of data, its spec, the keys whose shapes are measured, and the largest `n`.
const FAMILIES: [(&str, &str, &[&str], usize); 9] = [
    ("Array", "n: 1..1e7\na[n]: -1e12..1e12", &["a"], VALUES),
    ("String", "n: 1..1e7\nrepeat 4 { s: [a-z]{n/4} }", &["s"], VALUES),
    ("Pair of arrays", "n: 2..1e7\na[n/2]: 1..1e9\nb[n/2]: 1..1e9\nk: 1..1e18", &["b(", "k("], VALUES),
    ("Tree", "n: 2..1e6\ntree n { u v: 1..n }", &["tree", "labels"], ROWS),
    ("Graph", "n: 2..1e6, m: 1..2*n\ngraph n m simple { u v: 1..n, w: 1..1e9 }", &["graph"], ROWS),
    (
        "Grid",
        "n: 1..1e7\nrepeat sqrt(n) { row: [.#S]{sqrt(n)} }\nsum count(row, 'S') == 2",
        &["grid", "marks"],
        VALUES,
    ),
    ("Intervals", "n: 1..1e6\nrepeat n { l: 1..1e9, r: l..1e9 }", &["intervals"], ROWS),
    ("Points", "n: 1..1e6\nrepeat n {\nx y: -1e9..1e9\ndistinct x y\n}", &["points"], ROWS),
    (
        "Queries",
        "n: 1..1e6\nrepeat n one of {\n\"1\", x: 1..n\n\"2\", l: 1..n, r: l..n\n}",
        &["queries"],
        ROWS,
    ),
];

/// The shapes that fix a size, each with its spec.
const SIZED: [(&str, &str); 4] = [
    ("graph=dense", "n: 2..1e6, k: sqrt(2*n)..sqrt(2*n), m: 1..n\ngraph k m simple { u v: 1..k }"),
    ("graph=complete", "n: 2..1e6, k: sqrt(2*n)..sqrt(2*n), m: 1..n\ngraph k m simple { u v: 1..k }"),
    ("grid=one-row", "n: 1..1e7\nrepeat 1 { row[n]: 0..1 }"),
    ("grid=one-column", "n: 1..1e7\nrepeat n { row: [.#]{1} }"),
];

/// The presets of the shapes that `gen --list` shows for these keys. A key that ends with `(` stands for
/// the shapes that name another value.
fn presets(bench: &Bench, keys: &[&str]) -> Vec<String> {
    bench.run("cairn gen shape.spec --list --json >shapes.json");
    let listed: serde_json::Value = serde_json::from_str(&bench.read("shapes.json")).unwrap();
    let preset = |shape: &serde_json::Value| {
        let name = shape["name"].as_str()?;
        let key = keys.iter().find(|key| {
            key.ends_with('(') == name.ends_with(')')
                && shape["keys"]
                    .as_array()
                    .is_some_and(|own| own.iter().any(|own| own == key.trim_end_matches('(')))
        })?;
        Some(format!("{}={name}", key.trim_end_matches('(')))
    };
    listed["shapes"].as_array().unwrap().iter().filter_map(preset).collect()
}

pub(crate) fn run(bench: &Bench) {
    println!(
        "| Data | Size | Shapes | Median time | Slowest | Largest growth | Most memory |\n|---|---|---|---|---|---|---|"
    );
    for (name, spec, keys, size) in FAMILIES {
        bench.write("shape.spec", spec);
        let mut presets = presets(bench, keys);
        presets.extend(
            SIZED
                .map(|sized| sized.0.to_owned())
                .into_iter()
                .filter(|preset| preset.starts_with(&format!("{}=", keys[0]))),
        );
        presets.sort();
        presets.dedup();
        let measure = |preset: String| {
            bench.write(
                "shape.spec",
                SIZED.iter().find(|sized| sized.0 == preset).map_or(spec, |sized| sized.1),
            );
            let [small, large] = [size / 10, size].map(|size| {
                bench.race(3, [(0, &format!("cairn gen shape.spec n={size} {preset} >shape.in"))])[0]
            });
            bench.run("cairn validate shape.spec shape.in");
            (preset, large, large.cpu / small.cpu)
        };
        let mut costs = Vec::from_iter(presets.into_iter().map(measure));
        costs.sort_by(|a, b| a.1.cpu.total_cmp(&b.1.cpu));
        let (slowest, growth) =
            (&costs[costs.len() - 1], costs.iter().max_by(|a, b| a.2.total_cmp(&b.2)).unwrap());
        println!(
            "| {name} | {size} | {} | {} | {} (`{}`) | {:.0} (`{}`) | {:.0} MiB |",
            costs.len(),
            milliseconds(costs[costs.len() / 2].1.cpu),
            milliseconds(slowest.1.cpu),
            slowest.0,
            growth.2,
            growth.0,
            costs.iter().map(|cost| cost.1.mib).fold(0.0, f64::max)
        );
    }
}
