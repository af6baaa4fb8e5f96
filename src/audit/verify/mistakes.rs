//! The mistakes that solutions make, as damage that follows the structure of an answer.

use std::ops::Range;

use super::damage::{Damage, Text, spread, tokens};
use crate::text::{Real, parse_integer, quoted};

/// The most lists of one answer that are damaged, and the most places in each.
const MAX_LISTS: usize = 8;
const MAX_PLACES: usize = 7;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mistake {
    Repeated,
    Copied,
    Swapped,
    Changed,
    Removed,
    Added,
    /// A list and its count are shorter or longer, as if the output were better than the jury's.
    Resized,
}

type Place = Range<usize>;

impl Mistake {
    pub(super) const ALL: [Self; 7] = [
        Self::Repeated,
        Self::Copied,
        Self::Swapped,
        Self::Changed,
        Self::Removed,
        Self::Added,
        Self::Resized,
    ];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Repeated => "a value repeated",
            Self::Copied => "a value copied from its neighbour",
            Self::Swapped => "two values swapped",
            Self::Changed => "a value changed",
            Self::Removed => "a value removed",
            Self::Added => "a value added",
            Self::Resized => "a shorter or longer answer than the jury's",
        }
    }

    /// The same text always gives the same damages.
    pub(super) fn damages(self, text: &Text) -> Vec<Damage> {
        let targets = || spread(&Vec::from_iter(tokens(&text.bytes)), 2 * MAX_PLACES).into_iter();
        let copy = |(to, from): (Place, Place)| text.replaced(&to, text.at(&from));
        match self {
            Self::Repeated => text.pairs(|to, from| to.abs_diff(from) > 1).map(copy).collect(),
            Self::Copied => text.pairs(|to, from| to.abs_diff(from) == 1).map(copy).collect(),
            Self::Swapped => text.pairs(|a, b| a < b).map(|(a, b)| text.swapped(&a, &b)).collect(),
            Self::Changed => targets()
                .flat_map(|token| [Some(text.changed(&token)), text.stepped(&token, -1)])
                .flatten()
                .collect(),
            Self::Removed => targets().map(|token| text.removed(&token)).collect(),
            Self::Added => {
                let line = text.appended("a line \"0\" added at the end", b"0\n");
                targets().map(|token| text.doubled(&token)).chain([line]).collect()
            }
            Self::Resized => text.resized(),
        }
    }
}

impl Text {
    fn at(&self, place: &Place) -> &[u8] {
        &self.bytes[place.clone()]
    }

    /// The tokens of each line that is not blank.
    pub(super) fn lines(&self) -> Vec<Vec<Place>> {
        let all = Vec::from_iter(tokens(&self.bytes));
        all.chunk_by(|a, b| !self.bytes[a.end..b.start].contains(&b'\n')).map(<[_]>::to_vec).collect()
    }

    /// A list is the tokens of a line, or lines of equal length that follow each other, or the characters of a string.
    fn lists(&self) -> Vec<Vec<Place>> {
        let lines = self.lines();
        let rows =
            lines.chunk_by(|a, b| a.len() == b.len()).map(|rows| rows.iter().map(|row| whole(row)).collect());
        let is_string = |word: &[u8]| {
            let is_binary = word.len() > 3 && word.iter().all(|byte| b"01".contains(byte));
            word.is_ascii() && (is_binary || Real::parse(word).is_none())
        };
        let strings = lines.iter().flatten().filter(|token| is_string(self.at(token)));
        let characters = strings.map(|token| token.clone().map(|at| at..at + 1).collect());
        let kinds: [Vec<Vec<Place>>; 3] = [lines.clone(), rows.collect(), characters.collect()];
        let chosen = kinds.map(|mut lists| {
            lists.retain(|list| list.len() > 1);
            spread(&lists, MAX_LISTS)
        });
        chosen.concat()
    }

    /// The pairs of different items of one list whose positions satisfy `wanted`.
    fn pairs(&self, wanted: fn(usize, usize) -> bool) -> impl Iterator<Item = (Place, Place)> {
        let of_list = move |list: Vec<Place>| {
            let places = spread(&Vec::from_iter(0..list.len()), MAX_PLACES);
            let mut pairs = Vec::new();
            for &a in &places {
                let neighbours =
                    [a.wrapping_sub(1), a + 1].into_iter().filter(|b| *b < list.len() && !places.contains(b));
                let others = places.iter().copied().chain(neighbours).filter(|&b| wanted(a, b));
                pairs.extend(others.map(|b| (list[a].clone(), list[b].clone())));
            }
            pairs
        };
        self.lists().into_iter().flat_map(of_list).filter(|(a, b)| self.differ(a, b))
    }

    /// Two real numbers may be equal within a tolerance, and two words apart from their letter case.
    fn differ(&self, a: &Place, b: &Place) -> bool {
        let [a, b] = [a, b].map(|place| self.at(place));
        tokens(a).zip(tokens(b)).map(|(x, y)| (&a[x], &b[y])).any(|(a, b)| {
            match (Real::parse(a), Real::parse(b)) {
                (Some(x), Some(y)) if parse_integer(a).and(parse_integer(b)).is_none() => {
                    (x.value() - y.value()).abs() > 0.1 * x.value().abs().max(1.0)
                }
                _ => !a.eq_ignore_ascii_case(b),
            }
        })
    }

    fn swapped(&self, a: &Place, b: &Place) -> Damage {
        let replacement = [self.at(b), &self.bytes[a.end..b.start], self.at(a)].concat();
        self.on_token(a, &format!("swapped with {}", quoted(self.at(b))), a.start..b.end, replacement)
    }

    /// Adds to an integer.
    pub(super) fn stepped(&self, token: &Place, step: i64) -> Option<Damage> {
        Some(self.replaced(token, parse_integer(self.at(token))?.checked_add(step)?.to_string().as_bytes()))
    }

    /// The first lists that follow their own length, each with that count and the separator of its items.
    fn counted_lists(&self) -> Vec<(Place, Vec<Place>, u8)> {
        let lines = self.lines();
        let list_after = |number: usize, at: usize| {
            let (count, below) = (lines[number][at].clone(), &lines[number + 1..]);
            let length =
                usize::try_from(parse_integer(self.at(&count))?).ok().filter(|&length| length > 0)?;
            let beside = [Some(&lines[number][at + 1..]), below.first().map(Vec::as_slice)];
            if let Some(list) = beside.into_iter().flatten().find(|list| list.len() == length) {
                return Some((count, list.to_vec(), b' '));
            }
            let rows =
                below.get(..length).filter(|rows| rows.iter().all(|row| row.len() == rows[0].len()))?;
            Some((count, rows.iter().map(|row| whole(row)).collect(), b'\n'))
        };
        let places = (0..lines.len().min(100))
            .flat_map(|number| (0..lines[number].len().min(2)).map(move |at| (number, at)));
        places.filter_map(|(number, at)| list_after(number, at)).take(MAX_LISTS).collect()
    }

    /// Removes or repeats one item of a list, and corrects its count.
    fn resized(&self) -> Vec<Damage> {
        let mut damages = Vec::new();
        for (count, list, separator) in self.counted_lists() {
            let (before, items) = (
                &self.bytes[count.end..list[0].start],
                Vec::from_iter(list.iter().map(|item| self.at(item))),
            );
            for at in spread(&Vec::from_iter(0..list.len()), MAX_PLACES) {
                for (done, items) in [
                    ("removed", [&items[..at], &items[at + 1..]].concat()),
                    ("duplicated", [&items[..=at], &items[at..]].concat()),
                ] {
                    let (length, before) =
                        (items.len().to_string(), if items.is_empty() { &[] } else { before });
                    let replacement = [length.as_bytes(), before, &items.join(&separator)].concat();
                    let done = format!("{done}, and the count changed to {length}");
                    damages.push(self.on_token(&list[at], &done, count.start..whole(&list).end, replacement));
                }
            }
        }
        damages
    }
}

fn whole(line: &[Place]) -> Place {
    line[0].start..line[line.len() - 1].end
}

#[cfg(test)]
mod tests {
    use super::*;

    fn results(mistake: Mistake, text: &str) -> Vec<String> {
        let text = Text::new(text);
        mistake.damages(&text).iter().map(|damage| text.damaged(damage).text().unwrap()).collect()
    }

    #[test]
    fn lines_rows_and_strings_are_lists() {
        assert_eq!(results(Mistake::Repeated, "7\n1 2 3\n"), ["7\n3 2 3\n", "7\n1 2 1\n"]);
        assert_eq!(results(Mistake::Copied, "1\n2\n"), ["2\n2\n", "1\n1\n"]);
        assert_eq!(results(Mistake::Swapped, "1 1\n2 2\n"), ["2 2\n1 1\n"]);
        assert_eq!(results(Mistake::Swapped, "aab"), ["baa", "aba"]);
        assert!(results(Mistake::Copied, "0.5 0.5001\n").is_empty());
    }

    #[test]
    fn a_list_is_resized_together_with_its_count() {
        assert_eq!(results(Mistake::Resized, "2\n5 6\n"), ["1\n6\n", "3\n5 5 6\n", "1\n5\n", "3\n5 6 6\n"]);
        assert_eq!(results(Mistake::Resized, "2 5 6\n"), ["1 6\n", "3 5 5 6\n", "1 5\n", "3 5 6 6\n"]);
        assert_eq!(results(Mistake::Resized, "1\n5 6\n"), ["0\n", "2\n5 6\n5 6\n"]);
        assert!(results(Mistake::Resized, "3\n5 6\n").is_empty());
    }
}
