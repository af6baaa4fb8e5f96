//! Tests the distributions of the random source, and that its values never change.

use std::collections::{BTreeMap, BTreeSet};

use super::*;

/// A change here changes every user's tests.
#[test]
fn values_never_change() {
    let random = &mut Random::new("frozen");
    let mut items = [1, 2, 3, 4, 5];
    random.shuffle(&mut items);
    let basics =
        (items, random.next_u64(), random.int(-9..=9), random.int(i64::MIN..=i64::MAX), random.index(1000));
    let more = (random.chance(1, 2), *random.pick(&items), random.array(3, 1..=100));
    assert_eq!(
        format!("{basics:?} {more:?}"),
        "([1, 4, 2, 5, 3], 7979139172894415708, -8, -5236071381570145436, 134) (false, 3, [27, 2, 69])"
    );
}

#[test]
fn lists_never_change() {
    let random = &mut Random::new("frozen");
    let lists = (random.distinct(3, 1..=4), random.distinct(3, 1..=999), random.partition(20, 3, 2));
    assert_eq!(
        format!("{lists:?} {:?} {}", random.permutation(4), random.string(5, "abc")),
        "(Ok([3, 1, 2]), Ok([842, 433, 98]), Ok([2, 4, 14])) [2, 1, 4, 3] acabc"
    );
}

#[test]
fn graphs_never_change() {
    let random = &mut Random::new("frozen");
    let trees: Vec<_> = Shape::NAMED.iter().map(|shape| random.tree(30, shape.1)).collect();
    let any = Graph::new(12, 40);
    let kinds = [any, any.simple(), any.acyclic(), any.simple().directed().connected(Shape::Uniform)];
    let graphs = kinds.map(|graph| random.graph(graph).unwrap());
    assert_eq!(Digest::of(format!("{trees:?}{graphs:?}").as_bytes()).to_string()[..16], *"01f88701bb423ded");
}

/// Asserts that there are `kinds` outcomes, about equally frequent.
fn assert_uniform<T: Ord>(kinds: usize, mut generate: impl FnMut(&mut Random) -> T) {
    let (mut random, mut counts) = (Random::new("uniform"), BTreeMap::new());
    (0..kinds * 400).for_each(|_| *counts.entry(generate(&mut random)).or_insert(0) += 1);
    assert_eq!(counts.len(), kinds);
    assert!(counts.values().all(|count| (310..490).contains(count)), "{:?}", counts.values());
}

fn undirected(edges: Vec<(usize, usize)>) -> BTreeSet<(usize, usize)> {
    edges.into_iter().map(|(from, to)| (from.min(to), from.max(to))).collect()
}

#[test]
fn every_outcome_is_equally_likely() {
    assert_uniform(12, |random| random.distinct(2, 1..=4).unwrap());
    assert_uniform(72, |random| random.distinct(2, -4..=4).unwrap());
    assert_uniform(10, |random| random.partition(6, 3, 1).unwrap());
    assert_uniform(125, |random| undirected(random.tree(5, Shape::Uniform)));
    assert_uniform(15, |random| undirected(random.graph(Graph::new(4, 2).simple()).unwrap()));
}

#[test]
fn shapes_have_their_leaves_and_degrees() {
    let profile = |shape| {
        let mut degrees = [0; 16];
        Random::new("shape")
            .tree(15, shape)
            .into_iter()
            .flat_map(<[_; 2]>::from)
            .for_each(|node| degrees[node] += 1);
        (degrees.iter().filter(|&&degree| degree == 1).count(), degrees.into_iter().max().unwrap())
    };
    assert_eq!(
        [Shape::Path, Shape::Star, Shape::Binary, Shape::Broom].map(profile),
        [(2, 2), (14, 14), (8, 3), (8, 8)]
    );
}

#[test]
fn the_densest_graph_is_generated_and_a_denser_one_is_rejected() {
    let random = &mut Random::new("dense");
    let connected = |edges| Graph::new(9, edges).simple().connected(Shape::Uniform);
    assert_eq!(undirected(random.graph(connected(36)).unwrap()).len(), 36);
    assert_eq!(BTreeSet::from_iter(random.graph(connected(72).directed()).unwrap()).len(), 72);
    for graph in
        [connected(37), connected(7), connected(37).acyclic(), Graph::new(1, 1).acyclic(), Graph::new(0, 1)]
    {
        assert!(random.graph(graph).is_err(), "{graph:?}");
    }
    assert!(random.partition(5, 3, 2).is_err() && random.partition(1, 0, 0).is_err());
}
