//! The test families of the built-in games, and what they share: the keys that every family
//! takes, and the way from single positions to a whole file.
//!
//! A position is its list of numbers. A family proposes positions freely; those outside the
//! limits are dropped here, so that the limits stand in `input.spec` alone.

pub(crate) mod brave_game;
mod draw;
mod piles;
pub(crate) mod public_sale;
pub(crate) mod spring_nim;
pub(crate) mod stone_game;
mod table;

use std::ops::RangeInclusive;

use crate::{Error, Request, Spec};
use draw::Draw;

type Position = Vec<i64>;
type Range = RangeInclusive<i64>;

pub(crate) struct Family {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    source: Source,
}

enum Source {
    /// Draws one position after another.
    Drawn(fn(&mut Draw) -> Position),
    /// Lists positions in a fixed order, at least as many as asked for if there are that many.
    Listed(fn(&[Range; 2], usize) -> Vec<Position>),
    /// Draws with the value of a key of its own, which otherwise goes round from case to case.
    Swept { key: Key, values: fn(&[Range; 2]) -> Range, draw: fn(&mut Draw, i64) -> Position },
}

/// A key's name and meaning.
type Key = (&'static str, &'static str);

impl Family {
    pub(crate) fn own_key(&self) -> Option<Key> {
        match self.source {
            Source::Drawn(_) => None,
            Source::Listed(_) => Some(("part", "which fileful of the list, from 1")),
            Source::Swept { key, .. } => Some(key),
        }
    }
}

/// What a position's numbers are.
#[derive(Clone, Copy)]
enum Shape {
    /// The limits are those of the number of piles and of each pile.
    Piles,
    /// The limits are those of its two numbers.
    Pair,
}

/// How a file says where its cases end.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Frame {
    CountFirst,
    ZeroLast,
    EndOfFile,
}

pub(crate) struct Generator {
    pub(crate) families: &'static [Family],
    /// The spec's names for the two limits.
    names: [&'static str; 2],
    shape: Shape,
    frame: Frame,
    is_lost: fn(&[i64]) -> bool,
    /// Changes a position a little, aiming at the other outcome.
    flip: fn(&mut Draw, &mut Position),
}

const OUTCOMES: [&str; 4] = ["any", "mixed", "won", "lost"];
const ORDERS: [&str; 5] = ["as-made", "shuffled", "ascending", "descending", "zigzag"];
/// Draws for one case before a request counts as impossible.
const TRIES: usize = 2000;
/// The families keep their sums far from overflow, and their lists in memory.
const LARGEST_VALUE: i64 = 1 << 40;
const LONGEST_LIST: i64 = 1_000_000;

impl Generator {
    /// The keys that every family takes, with their meanings.
    pub(crate) fn common_keys(&self) -> Vec<(String, String)> {
        let narrows = "narrows this limit: a number, min, max or a range such as 2..5";
        let keys = [
            ("cases", "how many cases; the most that a file may hold by default".to_owned()),
            (self.names[0], narrows.to_owned()),
            (self.names[1], narrows.to_owned()),
            ("outcome", format!("{}; a position with another is changed a little", OUTCOMES.join(", "))),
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
                || Error::new(format!("this family needs the spec to keep `{name}` within 1..{most}"));
            request.range(name, bounds.ok_or_else(unusable)?)
        };
        let most_first = if matches!(self.shape, Shape::Piles) { LONGEST_LIST } else { LARGEST_VALUE };
        let limits = [
            limit(self.names[0], spec.bounds(self.names[0]), most_first)?,
            limit(self.names[1], spec.bounds(self.names[1]), LARGEST_VALUE)?,
        ];
        let case_limits = limit("cases", spec.case_bounds(), LONGEST_LIST)?;
        let cases = request.int("cases", case_limits.clone())?.unwrap_or(*case_limits.end()) as usize;
        let (outcome, order) = (request.word("outcome", &OUTCOMES)?, request.word("order", &ORDERS)?);
        let own = match family.source {
            Source::Drawn(_) => 0..=0,
            Source::Listed(_) => request.range("part", 1..=(LONGEST_LIST / cases as i64))?,
            Source::Swept { key, values, .. } => request.range(key.0, values(&limits))?,
        };
        request.finish()?;

        let mut draw = Draw { random: request.random, limits, earlier: Vec::new() };
        match family.source {
            Source::Drawn(one) => self.fill(&mut draw, cases, outcome, |draw, _| one(draw))?,
            Source::Swept { draw: one, .. } => {
                let value = |turn: usize| own.start() + turn as i64 % (own.end() - own.start() + 1);
                self.fill(&mut draw, cases, outcome, |draw, turn| one(draw, value(turn)))?;
            }
            Source::Listed(list) => {
                let skipped = (*own.start() as usize - 1) * cases;
                let listed = list(&draw.limits, skipped + cases);
                let listed = listed.into_iter().filter(|position| self.fits(&draw.limits, position));
                for position in listed.skip(skipped).take(cases).collect::<Vec<_>>() {
                    let steered = self.steer(&mut draw, position, outcome);
                    draw.earlier.extend(steered);
                }
            }
        }
        if draw.earlier.is_empty() {
            return Err(impossible());
        }
        Ok(self.write(&arrange(draw, order)))
    }

    fn fill(
        &self,
        draw: &mut Draw,
        cases: usize,
        outcome: &str,
        propose: impl Fn(&mut Draw, usize) -> Position,
    ) -> Result<(), Error> {
        for case in 0..cases {
            let found = (0..TRIES).find_map(|attempt| {
                let position = propose(draw, case + attempt);
                self.fits(&draw.limits, &position).then(|| self.steer(draw, position, outcome))?
            });
            draw.earlier.push(found.ok_or_else(impossible)?);
        }
        Ok(())
    }

    /// The position, or one close to it that has the outcome asked for.
    fn steer(&self, draw: &mut Draw, position: Position, outcome: &str) -> Option<Position> {
        let lost = match outcome {
            "any" => return Some(position),
            "mixed" => draw.random.chance(1, 2),
            _ => outcome == "lost",
        };
        if (self.is_lost)(&position) == lost {
            return Some(position);
        }
        let flipped = (0..4).find_map(|_| {
            let mut near = position.clone();
            (self.flip)(draw, &mut near);
            (self.fits(&draw.limits, &near) && (self.is_lost)(&near) == lost).then_some(near)
        });
        flipped.or((outcome == "mixed").then_some(position))
    }

    fn fits(&self, [first, second]: &[Range; 2], position: &[i64]) -> bool {
        match self.shape {
            Shape::Piles => {
                first.contains(&(position.len() as i64)) && position.iter().all(|pile| second.contains(pile))
            }
            Shape::Pair => first.contains(&position[0]) && second.contains(&position[1]),
        }
    }

    fn write(&self, positions: &[Position]) -> String {
        let mut text = String::new();
        let mut line = |numbers: &[i64]| {
            for (index, &number) in numbers.iter().enumerate() {
                text.push_str(itoa::Buffer::new().format(number));
                text.push(if index + 1 < numbers.len() { ' ' } else { '\n' });
            }
        };
        if self.frame == Frame::CountFirst {
            line(&[positions.len() as i64]);
        }
        for position in positions {
            if matches!(self.shape, Shape::Piles) {
                line(&[position.len() as i64]);
            }
            line(position);
        }
        if self.frame == Frame::ZeroLast {
            line(&[0]);
        }
        text
    }
}

fn impossible() -> Error {
    Error::new("this family has no such position")
        .help("widen the limits, or ask for another outcome or an earlier part")
}

fn arrange(Draw { mut random, earlier: mut positions, .. }: Draw, order: &str) -> Vec<Position> {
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
