//! For each shape, a program with the mistake that the shape is for. It fails on that shape and passes on
//! uniform data. A program that is too slow is one that needs too many operations.

mod graphs;
mod layouts;
mod values;

use std::collections::BTreeSet;

use super::{spec, valid};

const SEEDS: usize = 6;

/// An input, as its lines and as the integers on each of them.
struct Data {
    lines: Vec<String>,
    numbers: Vec<Vec<i64>>,
}

/// The preset of the shape, then presets that also apply to the uniform data; and whether the program fails.
type Trap = (&'static str, fn(&Data) -> bool);

struct Family {
    spec: &'static str,
    uniform: &'static str,
    traps: &'static [Trap],
}

fn families() -> impl Iterator<Item = &'static Family> {
    [values::FAMILIES, graphs::FAMILIES, layouts::FAMILIES].into_iter().flatten()
}

#[test]
fn each_shape_breaks_a_program_that_uniform_data_does_not() {
    let mut wrong = Vec::new();
    for (family, (presets, fails)) in
        families().flat_map(|family| family.traps.iter().map(move |trap| (family, trap)))
    {
        let (spec, common) = (spec(family.spec), presets.split_once(' ').map_or("", |parts| parts.1));
        let failures = |presets: &str| {
            let data = |seed| {
                let lines = Vec::from_iter(valid(&spec, presets, seed).lines().map(str::to_owned));
                let numbers = |line: &String| line.split(' ').filter_map(|word| word.parse().ok()).collect();
                Data { numbers: lines.iter().map(numbers).collect(), lines }
            };
            (0..SEEDS).map(data).filter(fails).count()
        };
        let (shaped, uniform) = (failures(presets), failures(&format!("{} {common}", family.uniform)));
        wrong.extend((shaped < SEEDS / 2 || uniform > 0).then_some((presets, shaped, uniform)));
    }
    assert!(wrong.is_empty(), "the failures on the shape and on uniform data: {wrong:?}");
}

#[test]
fn each_shape_has_a_trap_and_is_in_the_manual() {
    let name = |shape: &str| shape.split(['(', ' ']).next().unwrap().to_owned();
    let traps = families().flat_map(|family| family.traps.iter().map(|trap| name(trap.0)));
    let (traps, manual) = (Vec::from_iter(traps), include_str!("../../../../docs/shapes.md"));
    let mut seen = BTreeSet::new();
    for shape in
        families().flat_map(|family| spec(family.spec).shapes()).filter(|shape| seen.insert(shape.about))
    {
        let has_trap = |key| traps.iter().any(|trap| *trap == format!("{key}={}", name(&shape.name)));
        let keys = shape
            .keys
            .iter()
            .map(String::as_str)
            .chain(["a", "s", "t"].into_iter().filter(|_| shape.keys[0].len() < 4));
        assert!(shape.name == "uniform" || keys.into_iter().any(has_trap), "{:?} {}", shape.keys, shape.name);
        assert!(manual.contains(shape.about), "{}: {}", shape.name, shape.about);
    }
    assert!(seen.len() > 90, "{}", seen.len());
}
