//! The test families of the built-in games. This file has what they share: the keys that every family takes,
//! and the code that turns single positions into an input file.
//!
//! A position is a list of numbers. A family may propose any position. This file drops those that are outside
//! the limits, so the limits are written only in `input.spec`.

pub(crate) mod brave_game;
mod chooser;
mod piles;
pub(crate) mod public_sale;
pub(crate) mod spring_nim;
pub(crate) mod stone_game;
mod table;

use std::ops::RangeInclusive;

use crate::{Error, Request, Spec};
use chooser::Chooser;

type GamePosition = Vec<i64>;
type Range = RangeInclusive<i64>;

pub(crate) struct Family {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    method: Method,
}

enum Method {
    /// Generates each position at random.
    Random(fn(&mut Chooser) -> GamePosition),
    /// Lists positions in a fixed order. It returns at least the requested number, if there are that many.
    Listed(fn(&[Range; 2], usize) -> Vec<GamePosition>),
    /// Generates a position for a value of the family's own key. The cases cycle through the key's range.
    Swept { key: Key, values: fn(&[Range; 2]) -> Range, generate: fn(&mut Chooser, i64) -> GamePosition },
}

/// A key's name and meaning.
type Key = (&'static str, &'static str);

impl Family {
    pub(crate) fn own_key(&self) -> Option<Key> {
        match self.method {
            Method::Random(_) => None,
            Method::Listed(_) => {
                Some(("part", "which part of the list to use, from 1; each part fills one file"))
            }
            Method::Swept { key, .. } => Some(key),
        }
    }
}

/// What the numbers of a position mean.
#[derive(Clone, Copy)]
enum PositionKind {
    /// A list of piles. The two limits apply to the number of piles and to the size of each pile.
    Piles,
    /// Two numbers, each with its own limit.
    Pair,
}

/// How an input file marks the end of its cases.
#[derive(Clone, Copy, PartialEq, Eq)]
enum CaseFormat {
    CountFirst,
    ZeroLast,
    EndOfFile,
}

pub(crate) struct Generator {
    pub(crate) families: &'static [Family],
    /// The spec's names for the two limits.
    names: [&'static str; 2],
    kind: PositionKind,
    case_format: CaseFormat,
    is_lost: fn(&[i64]) -> bool,
    /// Changes a position a little, to try to get the other outcome.
    flip: fn(&mut Chooser, &mut GamePosition),
}

const OUTCOMES: [&str; 4] = ["any", "mixed", "won", "lost"];
const ORDERS: [&str; 5] = ["as-made", "shuffled", "ascending", "descending", "zigzag"];
/// After this many attempts for one case, the request is treated as impossible.
const MAX_ATTEMPTS: usize = 2000;
/// These limits keep the families' sums far from overflow, and their lists small enough for memory.
const LARGEST_VALUE: i64 = 1 << 40;
const LONGEST_LIST: i64 = 1_000_000;

impl Generator {
    /// The keys that every family takes, with their meanings.
    pub(crate) fn common_keys(&self) -> Vec<(String, String)> {
        let narrows = "restricts this value: a number, min, max or a range such as 2..5";
        let keys = [
            ("cases", "the number of cases; the default is the maximum that the spec allows".to_owned()),
            (self.names[0], narrows.to_owned()),
            (self.names[1], narrows.to_owned()),
            (
                "outcome",
                format!("{}; a position is changed a little to get this outcome", OUTCOMES.join(", ")),
            ),
            ("order", format!("{}; zigzag puts a small case after each large one", ORDERS.join(", "))),
        ];
        keys.map(|(key, about)| (key.to_owned(), about)).into()
    }

    pub(crate) fn generate(
        &self,
        family: &Family,
        spec: &Spec,
        mut request: Request,
    ) -> Result<String, Error> {
        let mut limit = |name: &str, bounds: Option<Range>, most: i64| {
            let bounds = bounds.filter(|bounds| (1..=most).contains(bounds.start()) && *bounds.end() <= most);
            let unusable =
                || Error::new(format!("this family needs a spec that limits `{name}` to 1..{most}"));
            request.range(name, bounds.ok_or_else(unusable)?)
        };
        let most_first = if matches!(self.kind, PositionKind::Piles) { LONGEST_LIST } else { LARGEST_VALUE };
        let limits = [
            limit(self.names[0], spec.bounds(self.names[0]), most_first)?,
            limit(self.names[1], spec.bounds(self.names[1]), LARGEST_VALUE)?,
        ];
        let case_limits = limit("cases", spec.case_bounds(), LONGEST_LIST)?;
        let cases = request.int("cases", case_limits.clone())?.unwrap_or(*case_limits.end()) as usize;
        let (outcome, order) = (request.word("outcome", &OUTCOMES)?, request.word("order", &ORDERS)?);
        let own = match family.method {
            Method::Random(_) => 0..=0,
            Method::Listed(_) => request.range("part", 1..=(LONGEST_LIST / cases as i64))?,
            Method::Swept { key, values, .. } => request.range(key.0, values(&limits))?,
        };
        request.finish()?;

        let mut chooser = Chooser { random: request.random, limits, earlier: Vec::new() };
        match family.method {
            Method::Random(one) => self.fill(&mut chooser, cases, outcome, |chooser, _| one(chooser))?,
            Method::Swept { generate: one, .. } => {
                let value = |turn: usize| own.start() + turn as i64 % (own.end() - own.start() + 1);
                self.fill(&mut chooser, cases, outcome, |chooser, turn| one(chooser, value(turn)))?;
            }
            Method::Listed(list) => {
                let skipped = (*own.start() as usize - 1) * cases;
                let listed = list(&chooser.limits, skipped + cases);
                let listed = listed.into_iter().filter(|position| self.fits(&chooser.limits, position));
                for position in listed.skip(skipped).take(cases).collect::<Vec<_>>() {
                    let adjusted = self.with_outcome(&mut chooser, position, outcome);
                    chooser.earlier.extend(adjusted);
                }
            }
        }
        if chooser.earlier.is_empty() {
            return Err(impossible());
        }
        Ok(self.write(&arrange(chooser, order)))
    }

    fn fill(
        &self,
        chooser: &mut Chooser,
        cases: usize,
        outcome: &str,
        propose: impl Fn(&mut Chooser, usize) -> GamePosition,
    ) -> Result<(), Error> {
        for case in 0..cases {
            let found = (0..MAX_ATTEMPTS).find_map(|attempt| {
                let position = propose(chooser, case + attempt);
                self.fits(&chooser.limits, &position)
                    .then(|| self.with_outcome(chooser, position, outcome))?
            });
            chooser.earlier.push(found.ok_or_else(impossible)?);
        }
        Ok(())
    }

    /// Returns the position, or a similar one that has the requested outcome.
    fn with_outcome(
        &self,
        chooser: &mut Chooser,
        position: GamePosition,
        outcome: &str,
    ) -> Option<GamePosition> {
        let lost = match outcome {
            "any" => return Some(position),
            "mixed" => chooser.random.chance(1, 2),
            _ => outcome == "lost",
        };
        if (self.is_lost)(&position) == lost {
            return Some(position);
        }
        let flipped = (0..4).find_map(|_| {
            let mut near = position.clone();
            (self.flip)(chooser, &mut near);
            (self.fits(&chooser.limits, &near) && (self.is_lost)(&near) == lost).then_some(near)
        });
        flipped.or((outcome == "mixed").then_some(position))
    }

    fn fits(&self, [first, second]: &[Range; 2], position: &[i64]) -> bool {
        match self.kind {
            PositionKind::Piles => {
                first.contains(&(position.len() as i64)) && position.iter().all(|pile| second.contains(pile))
            }
            PositionKind::Pair => first.contains(&position[0]) && second.contains(&position[1]),
        }
    }

    fn write(&self, positions: &[GamePosition]) -> String {
        let mut text = String::new();
        let mut line = |numbers: &[i64]| {
            for (index, &number) in numbers.iter().enumerate() {
                text.push_str(itoa::Buffer::new().format(number));
                text.push(if index + 1 < numbers.len() { ' ' } else { '\n' });
            }
        };
        if self.case_format == CaseFormat::CountFirst {
            line(&[positions.len() as i64]);
        }
        for position in positions {
            if matches!(self.kind, PositionKind::Piles) {
                line(&[position.len() as i64]);
            }
            line(position);
        }
        if self.case_format == CaseFormat::ZeroLast {
            line(&[0]);
        }
        text
    }
}

fn impossible() -> Error {
    Error::new("this family has no such position within the limits")
        .help("widen the limits, or ask for another outcome or an earlier part")
}

fn arrange(Chooser { mut random, earlier: mut positions, .. }: Chooser, order: &str) -> Vec<GamePosition> {
    match order {
        "as-made" => {}
        "shuffled" => random.shuffle(&mut positions),
        _ => positions.sort_by_cached_key(|position| (position.len(), position.iter().sum::<i64>())),
    }
    match order {
        "descending" => positions.reverse(),
        "zigzag" => {
            let mut rest = positions.into_iter();
            return (0..)
                .map_while(|turn| if turn % 2 == 0 { rest.next_back() } else { rest.next() })
                .collect();
        }
        _ => {}
    }
    positions
}
