//! Tests that the shrinker reaches an exact minimum from several starting inputs.

use std::time::{Duration, Instant};

use super::{PAIRS, generate, spec};

const STONES: &str = "cases 1..50 until \"0\" {\n n: 1..10\n piles[n]: 1..100\n}";

/// The numbers on each line.
fn lines(input: &[u8]) -> Vec<Vec<i64>> {
    let numbers = |line: &str| line.split(' ').filter_map(|word| word.parse().ok()).collect();
    str::from_utf8(input).unwrap().lines().map(numbers).collect()
}

fn piles(input: &[u8]) -> Vec<Vec<i64>> {
    lines(input).into_iter().skip(1).step_by(2).collect()
}

#[track_caller]
pub(super) fn shrinks_to(text: &str, presets: &str, minimum: &str, fails: impl Fn(&[u8]) -> bool) {
    let spec = spec(text);
    let generated = (0..5000).map(|seed| generate(&spec, presets, seed).unwrap().into_bytes());
    let starts: Vec<_> = generated.filter(|input| fails(input)).take(4).collect();
    assert_eq!(starts.len(), 4);
    for start in starts {
        let (mut smallest, mut tries) = (start.clone(), 0);
        let finished = spec.shrink(&start, Instant::now() + Duration::from_secs(600), |input| {
            spec.validate(input, None).unwrap();
            tries += 1;
            Ok(fails(input).then(|| smallest = input.to_vec()).is_some())
        });
        assert_eq!(String::from_utf8(smallest).unwrap().trim_end().replace('\n', " / "), minimum);
        assert!(finished.unwrap() && tries < 3000, "{tries}");
    }
}

#[track_caller]
fn one_case_shrinks_to(minimum: &str, fails: impl Fn(&[i64]) -> bool) {
    shrinks_to(STONES, "", minimum, |input| piles(input).iter().any(|piles| fails(piles)));
}

#[test]
fn piles_are_deleted_and_equal_ones_are_lowered_together() {
    let appears_twice = |piles: &[i64], pile| piles.iter().filter(|&&other| other == pile).count() == 2;
    one_case_shrinks_to("2 / 50 50 / 0", |piles| piles.iter().any(|&a| a >= 50 && appears_twice(piles, a)));
    let xor = |piles: &[i64]| piles.iter().fold(0, |all, pile| all ^ pile);
    one_case_shrinks_to("3 / 1 2 3 / 0", |piles| piles.len() % 2 == 1 && xor(piles) == 0);
}

#[test]
fn a_bug_that_needs_the_most_piles_keeps_them() {
    one_case_shrinks_to("10 / 1 1 1 1 1 1 1 1 1 1 / 0", |piles| piles.len() == 10);
}

#[test]
fn a_bug_with_state_from_an_earlier_case_keeps_two_cases() {
    shrinks_to(STONES, "", "2 / 1 1 / 1 / 1 / 0", |input| {
        piles(input).windows(2).any(|pair| pair[0].len() > pair[1].len())
    });
}

#[test]
fn a_multiple_of_a_period_becomes_the_first_one() {
    shrinks_to(PAIRS, "", "1 / 3 2", |input| {
        lines(input)[1..].iter().any(|pair| pair[1] > 1 && pair[0] % (pair[1] + 1) == 0)
    });
}

#[test]
fn a_tree_keeps_the_edges_that_matter() {
    let tree = "T: 1..5\ncases T {\n n: 2..60\n tree n { u v: 1..n, w: 1..100 }\n}";
    shrinks_to(tree, "cases=1", "1 / 4 / 1 2 1 / 1 3 100 / 1 4 100", |input| {
        lines(input)[2..].iter().map(|edge| edge[2]).filter(|&weight| weight == 100).count() >= 2
            && lines(input)[1][0] > 3
    });
}

#[test]
fn a_graph_keeps_one_cycle() {
    let graph = "n: 1..30, m: n-1..n*(n-1)/2\ngraph n m simple connected { u v: 1..n }";
    shrinks_to(graph, "", "3 3 / 1 2 / 1 3 / 2 3", |input| lines(input)[0][1] >= lines(input)[0][0]);
}

#[test]
fn permutations_queries_grids_and_strings_stay_valid_while_they_shrink() {
    shrinks_to("n: 1..200\np[n]: 1..n distinct", "", "3 / 3 2 1", |input| {
        lines(input)[1].windows(3).any(|run| run[0] > run[1] && run[1] > run[2])
    });
    let queries =
        "n q: 1..50\na[n]: -99..99\nrepeat q one of {\n \"set\", i: 1..n\n \"sum\", l: 1..n, r: l..n\n}";
    shrinks_to(queries, "", "2 1 / 0 -1 / sum 1 2", |input| {
        let lines = lines(input);
        lines[2..]
            .iter()
            .any(|query| query.len() == 2 && query[0] < query[1] && lines[1][query[1] as usize - 1] < 0)
    });
    let contains = |part: &'static str| move |input: &[u8]| str::from_utf8(input).unwrap().contains(part);
    shrinks_to("h w: 1..30\nrepeat h { row: [.#]{w} }", "", "1 3 / .#.", contains(".#."));
    shrinks_to("s: [a-c]{1..300}", "", "cb", contains("cb"));
}

#[test]
fn nothing_is_run_after_the_deadline() {
    assert!(!spec(STONES).shrink(b"2\n7 9\n0\n", Instant::now(), |_| panic!("too late")).unwrap());
}
