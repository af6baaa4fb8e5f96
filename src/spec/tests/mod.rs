//! The specs and inputs that all tests of this module share.

mod cpp;
mod generating;
mod output;
mod output_specs;
mod random_specs;
mod reading;
mod rules;
mod shrinking;
mod sketches;
mod traps;

use super::{Presets, SamplerVersion, Spec};
use crate::error::Result;
use crate::files::Digest;
use crate::random::Random;

const STONES: &str = "cases 1..10000 until \"0\" {\n  n: 1..10\n  piles[n]: 1..100\n}\n";
const PAIRS: &str = "C: 1..100\ncases C { n m: 1..1000 }\n";
const SALE: &str = "cases 1..1000 until eof { M N: 1..1099 }\n";
const TREES: &str = "const MAX_N = 2e5\nT: 1..1e4\ncases T {\n  n: 2..MAX_N\n  tree n { u v: 1..n, w: 1..1e9 }\n}\nsum n <= MAX_N\n";
const GRID: &str = "h w: 1..1000\nrepeat h { row: [.#]{w} }\n";
const QUERIES: &str = "n q: 1..2e5\na[n]: 0..1e9\nrepeat q one of {\n  \"1\", i: 1..n, x: 0..1e9\n  \"2\", l: 1..n, r: l..n\n}\n";
const GRAPH: &str = "n: 1..1e5, m: n-1..min(2e5, n*(n-1)/2)\ngraph n m simple connected { u v: 1..n }\n\
    p[n]: 1..n distinct\nx[n]: -1e9..1e9 increasing\ns: [a-z]{1..n}\nassert p[1] != n\n";
const EXTRAS: &str = "n: 0..50, x: -1.5..2 decimals 2, op: \"add\" | \"remove\", q: 1..1e18 prime\n\
    parent[n] as i: 0..i-1\nb[n]: -5..5 nondecreasing\nc[n]: 1..n distinct\nassert n < 2 or all i in 1..n: c[i] != i\n\
    repeat n as row { k: 0..row, d[k]: 1..9 }\nsum k <= 100\nt: [a-c ]{0..20}\n";
const DAGS: &str =
    "cases 0..20 until \"0 0\" {\n  n m: 0..40\n  graph n m simple directed acyclic { u v: 0..n-1 }\n}\n";
const WORDS: &str = "T: 1..50\ncases T {\n  n: 1..1e9\n  w[n]: [01]{1..1e6}\n  a[n]: 0..1e9\n  sum a <= 1000\n\
    k: 2..300\n  repeat k { l: 1..k, r: l+1..k }\n}\nsum len(w) <= 5000\n";
const ALL: [&str; 10] = [STONES, PAIRS, SALE, TREES, GRID, QUERIES, GRAPH, EXTRAS, DAGS, WORDS];

fn spec(text: &str) -> Spec {
    Spec::parse(text).unwrap_or_else(|error| panic!("{text}\n{error}")).with_sampler(SamplerVersion::Two)
}

fn in_format_1(text: &str) -> Spec {
    spec(text).with_sampler(SamplerVersion::One)
}

fn generate(spec: &Spec, presets: &str, seed: usize) -> Result<String> {
    generate_from(spec, presets, Digest::of(seed.to_string().as_bytes()))
}

fn generate_from(spec: &Spec, presets: &str, seed: Digest) -> Result<String> {
    let presets = Presets::parse(presets.split_whitespace())?;
    let mut out = Vec::new();
    spec.generate_into(&presets, &mut Random::from_digest(seed), &mut out)?;
    Ok(String::from_utf8(out).unwrap())
}

#[track_caller]
fn valid(spec: &Spec, presets: &str, seed: usize) -> String {
    let context = format!("{}\n{presets}, seed {seed}", spec.model.text);
    let input = generate(spec, presets, seed).unwrap_or_else(|error| panic!("{context}: {error}"));
    spec.validate(input.as_bytes(), None).unwrap_or_else(|error| panic!("{context}: {error}"));
    input
}

/// Inputs for each shared spec: valid ones with their number of cases, and invalid ones with part of their error.
const FILES: &[(&str, &str, Result<usize, &str>)] = &[
    (STONES, "3\n2 1 3\n1\n100\n0\n", Ok(2)),
    (STONES, "0\n", Err("expected at least 1 case, found 0")),
    (STONES, "1\n5\n2\n1 101\n0\n", Err("line 4, column 3: case 2: expected piles[2] in 1..100, found 101")),
    (STONES, "1\n5\n", Err("expected another case or the last line \"0\", found the end of the file")),
    (STONES, "2\n5\n0\n", Err("expected piles[2] in 1..100, found the end of the line")),
    (STONES, "1\n5 6\n0\n", Err("expected the end of the line, found \"6\"")),
    (STONES, "1\n05\n0\n", Err("no plus sign, leading zero")),
    (STONES, "1\n5\n0\n1\n", Err("expected the end of the file, found \"1\"")),
    (PAIRS, "2\n1 1000\n7 7\n", Ok(2)),
    (PAIRS, "2\n1 1\n", Err("case 2: expected n in 1..1000, found the end of the file")),
    (PAIRS, "1\n1 99999999999999999999\n", Err("expected m in 1..1000")),
    (SALE, "3 5\n1099 1\n", Ok(2)),
    (SALE, "", Err("at least 1 case")),
    (SALE, "3 1100\n", Err("expected N in 1..1099, found 1100")),
    (TREES, "1\n3\n1 2 5\n3 2 1000000000\n", Ok(1)),
    (
        TREES,
        "1\n3\n1 2 5\n2 1 5\n",
        Err("line 4, column 6: case 1: expected a tree, found that the edge 2 1 closes a cycle"),
    ),
    (TREES, "1\n2\n1 1 5\n", Err("is a loop")),
    (TREES, "2\n2\n1 2 1\n199999\n", Err("expected `sum n <= MAX_N`, found that the sum reaches 200001")),
    (GRID, "2 3\n.#.\n###\n", Ok(1)),
    (GRID, "1 3\n.#\n", Err("expected row of length 3, found 2 characters")),
    (GRID, "1 3\n.x#\n", Err("line 2, column 2: expected a character of [.#] in row")),
    (QUERIES, "2 2\n0 5\n1 2 9\n2 2 2\n", Ok(1)),
    (QUERIES, "2 1\n0 5\n2 2 1\n", Err("expected r in 2..2, found 1")),
    (QUERIES, "2 1\n0 5\n12 1 1\n", Err("expected one of \"1\", \"2\", found \"12\"")),
    (GRAPH, "3 3\n1 2\n2 3\n3 1\n2 3 1\n-5 0 7\nab\n", Ok(1)),
    (GRAPH, "3 2\n1 2\n2 1\n", Err("the edge 2 1 appears twice")),
    (GRAPH, "4 3\n1 2\n2 3\n3 1\n", Err("no path between 1 and 4")),
    (GRAPH, "2 1\n1 2\n1 1\n", Err("expected p to be distinct, found p[2] = 1 again")),
    (GRAPH, "2 1\n1 2\n1 2\n4 4\n", Err("expected x to be increasing, found x[2] = 4 after 4")),
    (GRAPH, "2 1\n1 2\n2 1\n1 2\na\n", Err("expected `assert p[1] != n`, found p[1] = 2, n = 2")),
    (EXTRAS, "0 -0.50 add 7\n\n\n\n\n", Ok(1)),
    (EXTRAS, "2 2.00 remove 2\n0 1\n3 3\n2 1\n0\n2 9 9\na  b\n", Ok(1)),
    (EXTRAS, "0 -0.00 add 7\n", Err("expected x in -1.50..2.00 with 2 decimals")),
    (EXTRAS, "0 0.5 add 7\n", Err("with 2 decimals, found \"0.5\"")),
    (EXTRAS, "0 0.50 ad 7\n", Err("expected op as one of")),
    (EXTRAS, "0 0.50 add 9\n", Err("expected q as a prime")),
    (EXTRAS, "2 0.50 add 7\n0 2\n", Err("expected parent[2] in 0..1")),
    (EXTRAS, "2 0.50 add 7\n0 1\n1 1\n1 2\n", Err("c[1] = 1")),
    (DAGS, "3 2\n0 1\n2 1\n1 0\n0 0\n", Ok(2)),
    (DAGS, "2 2\n0 1\n1 0\n0 0\n", Err("found a cycle")),
    (WORDS, "2\n1\n01\n1000\n2\n1 2\n1 2\n1\n1\n1\n2\n1 2\n1 2\n", Ok(2)),
    (WORDS, "1\n2\n0 1\n1000 1\n2\n1 2\n1 2\n", Err("the sum reaches 1001")),
];
