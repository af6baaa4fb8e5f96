//! Chooses among the lines of a `one of`.

use super::{Attempt, Generator, GivenRow};
use crate::error::{Error, Result};
use crate::spec::model::{Line, Model};

pub(super) const SHAPES: [(&str, &str); 2] = [
    ("one-type", "assuming that every kind of line occurs; one random kind is used"),
    (
        "in-order",
        "replaying all earlier updates for each question; all lines of one kind come before the next kind",
    ),
];

/// What the `queries` presets request.
#[derive(Default)]
pub(super) struct Queries {
    /// The first words of the wanted lines, with their weights.
    listed: Vec<(String, u32)>,
    has_one_type: bool,
    is_in_order: bool,
}

impl Queries {
    pub(super) fn add(&mut self, model: &Model, value: &str) -> Result<()> {
        let is_word = |word: &str| model.variants.iter().any(|known| known == word);
        match value {
            "one-type" if !is_word(value) => self.has_one_type = true,
            "in-order" if !is_word(value) => self.is_in_order = true,
            _ if !self.listed.is_empty() => {
                return Err(Error::tool("`queries` has two lists").help("write one list, as in queries=A,B"));
            }
            _ => {
                for item in if is_word(value) { vec![value] } else { value.split(',').collect() } {
                    let weighted = item
                        .rsplit_once(':')
                        .and_then(|(word, weight)| Some((word, weight.parse::<u16>().ok()?.into())));
                    let (word, weight) =
                        weighted.filter(|&(_, weight)| weight > 0 && !is_word(item)).unwrap_or((item, 1));
                    if !is_word(word) {
                        let error = Error::tool(format!(
                            "`queries` cannot be `{value}`: no line starts with `{word}`"
                        ));
                        return Err(error.suggest(
                            word,
                            model.variants.iter().map(String::as_str).chain(SHAPES.map(|shape| shape.0)),
                        ));
                    }
                    self.listed.push((word.to_owned(), weight));
                }
            }
        }
        Ok(())
    }
}

/// How one run of a loop uses the lines of a `one of`.
#[derive(Clone, Default)]
pub(super) struct Mix {
    /// The positions of the lines, with their weights.
    weights: Vec<(usize, u32)>,
    is_in_order: bool,
    /// Whether another line may replace one that cannot be generated.
    is_preference: bool,
}

impl Generator<'_> {
    /// `first` is the position of the first line in the model's variants.
    pub(super) fn one_of(&mut self, lines: &[Line], first: usize, given: GivenRow) -> Attempt {
        let (choice, attempts) = match self.presets.is_first_version() {
            true => (self.random.index(lines.len()), lines.len()),
            false => self.choose_line(lines.len(), first),
        };
        self.flush_if_full()?;
        self.retry(attempts as u32, |generator, attempt| {
            generator.line(&lines[(choice + attempt as usize) % lines.len()], given)
        })
    }

    /// Returns the position of a line, and how many lines may be tried.
    fn choose_line(&mut self, lines: usize, first: usize) -> (usize, usize) {
        if self.mixes[first].weights.is_empty() {
            self.mixes[first] = self.new_mix(&self.model.variants[first..first + lines]);
        }
        let mix = &self.mixes[first];
        let total: i64 = mix.weights.iter().map(|line| i64::from(line.1)).sum();
        let mut place = if mix.is_in_order {
            (self.row.number - 1) * total / self.row.count
        } else {
            self.random.int(0..=total - 1)
        };
        let chosen = mix.weights.iter().find(|line| {
            place -= i64::from(line.1);
            place < 0
        });
        (chosen.map_or(0, |line| line.0), if mix.is_preference { lines } else { 1 })
    }

    fn new_mix(&mut self, words: &[String]) -> Mix {
        let queries = &self.goals.queries;
        let position =
            |(word, weight): &(String, u32)| Some((words.iter().position(|known| known == word)?, *weight));
        let mut weights = Vec::from_iter(queries.listed.iter().filter_map(position));
        let is_preference = weights.is_empty() && !queries.has_one_type && !queries.is_in_order;
        let is_uneven = is_preference && self.random.chance(1, 3);
        if weights.is_empty() {
            weights.extend(
                (0..words.len()).map(|line| (line, if is_uneven { 1 << self.random.index(8) } else { 1 })),
            );
        }
        let (has_one_type, is_in_order) = match is_preference.then(|| self.random.index(16)) {
            Some(choice) => (choice == 0, choice == 1),
            None => (queries.has_one_type, queries.is_in_order),
        };
        if has_one_type {
            weights = vec![*self.random.pick(&weights)];
        }
        Mix { weights, is_in_order, is_preference }
    }
}
