//! The shapes that arrange the elements of an array, the rows of a column or the characters of a string.

use super::{Make, ValueShape, is_list, is_sequence};
use crate::spec::model::Variable;
use crate::spec::model::rule::ArrayDraft;

const fn shape(
    name: &'static str,
    applies: fn(&Variable) -> bool,
    about: &'static str,
    make: Make,
) -> ValueShape {
    ValueShape { name, about, applies, make }
}

fn is_brackets(variable: &Variable) -> bool {
    variable.class().is_some_and(|class| class.members == b"()")
}

pub(super) const SHAPES: &[ValueShape] = &[
    shape(
        "sorted",
        is_sequence,
        "an unbalanced search tree, or the first element as a pivot",
        Make::Order(|array| sorted(array, true)),
    ),
    shape(
        "reversed",
        is_sequence,
        "a scan for the previous smaller element; sorted downwards",
        Make::Order(|array| sorted(array, false)),
    ),
    shape(
        "nearly-sorted",
        is_sequence,
        "a slow method with a special case for sorted input",
        Make::Order(nearly_sorted),
    ),
    shape(
        "zigzag",
        is_sequence,
        "too little room for peaks; small and large values alternate",
        Make::Order(zigzag),
    ),
    shape(
        "mountain",
        is_sequence,
        "walking down both slopes from each element; up and then down",
        Make::Order(mountain),
    ),
    shape(
        "anti-quicksort",
        is_list,
        "quicksort with the middle element as its pivot",
        Make::Order(against_quicksort),
    ),
    shape(
        "runs",
        is_sequence,
        "scanning a run of equal values again from each of its elements",
        Make::Changed(runs),
    ),
    shape(
        "periodic",
        is_sequence,
        "comparing from each position for as long as there is a match",
        Make::Changed(periodic),
    ),
    shape(
        "nearly-periodic",
        is_sequence,
        "accepting a period too early; one element is different",
        Make::Changed(nearly_periodic),
    ),
    shape(
        "palindrome",
        is_sequence,
        "never meeting an input that reads the same backwards",
        Make::Changed(palindrome),
    ),
    shape(
        "mostly-zero",
        is_list,
        "being slow or wrong on long stretches of zeros",
        Make::Changed(mostly_zero),
    ),
    shape(
        "alternating",
        is_list,
        "an overflow in the sum of differences; the signs alternate",
        Make::Changed(alternating),
    ),
    shape("progression", is_list, "being slow when all differences are equal", Make::Set(progression)),
    shape(
        "outlier",
        is_sequence,
        "overlooking the one value or letter that is far from the rest",
        Make::Sequence(|array| {
            let place = array.random.index(array.length);
            outlier(array, place)
        }),
    ),
    shape(
        "outlier-first",
        is_sequence,
        "skipping the first element",
        Make::Sequence(|array| outlier(array, 0)),
    ),
    shape(
        "outlier-last",
        is_sequence,
        "skipping the last element",
        Make::Sequence(|array| outlier(array, array.length - 1)),
    ),
    shape(
        "fibonacci-word",
        is_sequence,
        "assuming that a prefix has few different periods",
        Make::Sequence(fibonacci_word),
    ),
    shape(
        "thue-morse",
        is_sequence,
        "a polynomial hash modulo 2^64",
        Make::Sequence(|array| two_values(array, |at| at.count_ones() % 2 == 1)),
    ),
    shape(
        "thue-morse-complement",
        is_sequence,
        "the same hash; it collides with `thue-morse`",
        Make::Sequence(|array| two_values(array, |at| at.count_ones() % 2 == 0)),
    ),
    shape(
        "nested",
        is_brackets,
        "too small a stack; as in ((()))",
        Make::Sequence(|array| {
            let half = array.length / 2;
            two_values(array, |at| at >= half)
        }),
    ),
    shape(
        "flat",
        is_brackets,
        "being slow on many siblings; as in ()()()",
        Make::Sequence(|array| two_values(array, |at| at % 2 == 1)),
    ),
];

fn sorted(array: &mut ArrayDraft, ascending: bool) -> Option<()> {
    array.sort(ascending);
    Some(())
}

fn nearly_sorted(array: &mut ArrayDraft) -> Option<()> {
    array.sort(true);
    for _ in 0..1 + array.random.index(array.length.ilog2() as usize / 4 + 1) {
        array.numbers.swap(array.random.index(array.length), array.random.index(array.length));
    }
    Some(())
}

fn zigzag(array: &mut ArrayDraft) -> Option<()> {
    array.sort(true);
    let (small, large) = array.numbers.split_at_mut(array.length.div_ceil(2));
    array.random.shuffle(small);
    array.random.shuffle(large);
    array.numbers =
        (0..array.length).map(|at| if at % 2 == 0 { small[at / 2] } else { large[at / 2] }).collect();
    Some(())
}

fn mountain(array: &mut ArrayDraft) -> Option<()> {
    array.sort(true);
    let (up, down): (Vec<i64>, Vec<i64>) = array.numbers.iter().partition(|_| array.random.chance(1, 2));
    array.numbers = up.into_iter().chain(down.into_iter().rev()).collect();
    Some(())
}

/// The middle of each first part is its largest element, which a partition only swaps with the last one.
fn against_quicksort(array: &mut ArrayDraft) -> Option<()> {
    array.sort(true);
    (2..array.length).for_each(|last| array.numbers.swap(last, last / 2));
    Some(())
}

fn runs(array: &mut ArrayDraft) -> Option<()> {
    let (root, mut at) = (array.length.isqrt(), 0);
    let longest = root + 1 + array.random.index(array.length / 4 + 1);
    while at < array.length {
        let (end, value) = (array.length.min(at + 1 + array.random.index(longest)), array.numbers[at]);
        array.numbers[at..end].fill(value);
        at = end;
    }
    Some(())
}

fn periodic(array: &mut ArrayDraft) -> Option<()> {
    let longest = *array.random.pick(&[2, 3, 10, array.length.isqrt()]);
    let period = (2 + array.random.index(longest.max(2) - 1)).min(array.length / 2).max(1);
    (period..array.length).for_each(|at| array.numbers[at] = array.numbers[at - period]);
    Some(())
}

fn nearly_periodic(array: &mut ArrayDraft) -> Option<()> {
    (array.range.0 < array.range.1).then(|| periodic(array))?;
    let places = [array.length - 1, array.length / 2, array.random.index(array.length)];
    let place = *array.random.pick(&places);
    array.numbers[place] = super::pairs::neighbour(array.random, array.numbers[place], array.range)?;
    Some(())
}

fn palindrome(array: &mut ArrayDraft) -> Option<()> {
    (0..array.length / 2).for_each(|at| array.numbers[array.length - 1 - at] = array.numbers[at]);
    Some(())
}

fn mostly_zero(array: &mut ArrayDraft) -> Option<()> {
    let ((low, high), length) = (array.range, array.length);
    let mut numbers = (low..=high).contains(&0).then(|| vec![0; length])?;
    for _ in 0..1 + array.random.index(length.isqrt()) {
        let place = array.random.index(length);
        numbers[place] = array.numbers[place];
    }
    array.numbers = numbers;
    Some(())
}

fn alternating(array: &mut ArrayDraft) -> Option<()> {
    let ((low, high), first) =
        (Some(array.range).filter(|&(low, high)| low < 0 && 0 < high)?, array.random.index(2));
    for (at, number) in array.numbers.iter_mut().enumerate() {
        let size = number.saturating_abs().max(1);
        *number = if at % 2 == first { size.min(high) } else { (-size).max(low) };
    }
    Some(())
}

fn progression(array: &mut ArrayDraft) -> Option<()> {
    let ((low, high), steps) = (array.range, array.length as u64 - 1);
    let widest = i64::try_from(high.abs_diff(low) / steps.max(1)).unwrap_or(i64::MAX);
    let choices = (widest > 0).then(|| [1, widest, array.random.int(1..=widest)])?;
    let step = *array.random.pick(&choices) as u64;
    let first = array.random.int(low..=high.wrapping_sub_unsigned(step * steps));
    array.numbers = (0..=steps).map(|at| first.wrapping_add_unsigned(step * at)).collect();
    if array.random.chance(1, 2) {
        array.numbers.reverse();
    }
    Some(())
}

/// One element is at one end of the range, and the rest are near the other end.
fn outlier(array: &mut ArrayDraft, place: usize) -> Option<()> {
    let ((low, high), is_high) = (array.range, array.random.chance(1, 2));
    let band = match (array.different, array.is_text) {
        (true, _) => array.length as u64 - 1,
        (_, true) => 1,
        _ => (high.abs_diff(low) / 4).clamp(1, 10),
    };
    let mut offsets = (band <= high.abs_diff(low))
        .then(|| Vec::from_iter((0..array.length as u64 - 1).map(|at| at % band)))?;
    array.random.shuffle(&mut offsets);
    offsets.insert(place, high.abs_diff(low));
    let number =
        |offset| if is_high { low.wrapping_add_unsigned(offset) } else { high.wrapping_sub_unsigned(offset) };
    array.numbers = offsets.into_iter().map(number).collect();
    Some(())
}

/// Uses the two smallest values or letters.
fn two_values(array: &mut ArrayDraft, is_second: impl Fn(usize) -> bool) -> Option<()> {
    let (low, high) = array.range;
    (low < high).then(|| array.numbers = (0..array.length).map(|at| low + i64::from(is_second(at))).collect())
}

fn fibonacci_word(array: &mut ArrayDraft) -> Option<()> {
    let (mut word, mut shorter) = (vec![false, true], 1);
    while word.len() < array.length {
        let length = word.len();
        word.extend_from_within(..shorter);
        shorter = length;
    }
    two_values(array, |at| word[at])
}
