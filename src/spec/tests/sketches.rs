//! Sketches: an input comes back unchanged, and any edit of one can be written, read and compared.

use super::{ALL, generate, spec};
use crate::random::Random;
use crate::spec::sketch::{EDITS, Growth, Hints, Outline};

/// Some variables have no values in some of its inputs.
const CHOICES: &str = "q: 1..9\nrepeat q one of {\n\"a\", x: 1..9\n\"b\", y: 1..9\n}\n";
const TABLE: &str =
    "n: 1..9\nrepeat n { a[n]: -9223372036854775807..9223372036854775807 }\ns: [0-9a]{1..9}\n";

fn edit_at_random(text: &str, rounds: usize) {
    let (spec, random) = (spec(text), &mut Random::new(text));
    let (outline, mut sketches) = (Outline::of(&spec), Vec::new());
    let generated = (0..12).filter_map(|seed| generate(&spec, &format!("size={}", seed * 2), seed).ok());
    let inputs =
        generated.map(String::into_bytes).chain(outline.tiny_inputs(40).0).chain(outline.binary_inputs(40));
    for input in inputs.filter(|input| input.len() < 2000) {
        let Ok(sketch) = outline.read(&input) else { continue };
        assert_eq!(sketch.write(10_000).as_ref(), Some(&input), "{text}");
        sketches.push(sketch);
    }
    let (numbers, words) = ([0, 7, -1, i64::MAX, i64::MIN], [b"ab".to_vec(), vec![200]]);
    let hints =
        Hints { compared: &[(1, 2), (i64::MIN, 0)], answer: &numbers, numbers: &numbers, words: &words };
    for _ in 0..rounds {
        let [parent, other] = [(); 2].map(|()| random.pick(&sketches).clone());
        let mut sketch = parent.clone();
        for _ in 0..=random.index(5) {
            random.pick(EDITS).apply(&mut sketch, &other, hints, random);
        }
        let grown = sketch.grown(Growth::any(random), 1, 30, random.chance(1, 2));
        for input in [Some(sketch), grown].into_iter().flatten().filter_map(|sketch| sketch.write(300)) {
            let Ok(sketch) = outline.read(&input) else { continue };
            assert_eq!(sketch.write(10_000), Some(input), "{text}");
            assert!(sketch.properties().len() >= sketch.remainders(7).len() / 2);
            if let Some(place) = parent.only_difference(&sketch) {
                assert_ne!(parent.number_at(place), sketch.number_at(place));
            }
            sketches.push(sketch);
        }
    }
}

#[test]
fn edited_sketches_are_written_and_read_back() {
    ALL.iter().chain(&[CHOICES, TABLE]).for_each(|text| edit_at_random(text, 1500));
}
