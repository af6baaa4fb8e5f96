//! An input that a search has found, in a form that a plan can store.

use std::time::Duration;

use crate::audit::answer::Answer;
use crate::error::Result;
use crate::files::Blob;
use crate::jury::Jury;
use crate::problem::settings::Piece;
use crate::problem::{Recipe, TestOptions};
use crate::spec::PresetList;

/// An input with more bytes is large. It is stored as a recipe or as pieces, and is never edited.
pub(crate) const MAX_SMALL: usize = 4096;
const MAX_PIECES: usize = 40;

#[derive(Clone)]
pub(crate) enum Origin {
    Text(Vec<u8>),
    Pieces(Vec<Piece>),
    Recipe(Box<Recipe>),
}

pub(crate) struct Specimen {
    pub(crate) origin: Origin,
    /// The presets that made it, if nothing was edited since.
    pub(crate) presets: Option<PresetList>,
    /// How it was made, as a phrase.
    pub(crate) made_by: String,
    pub(crate) size: usize,
    /// It has many bytes, or takes long to solve.
    pub(crate) is_large: bool,
    /// What the reference solution did, if it was run.
    pub(crate) run: Option<Run>,
}

pub(crate) struct Run {
    /// It is empty if it was too long to keep.
    pub(crate) output: Vec<u8>,
    pub(crate) answer: Answer,
    pub(crate) time: Duration,
    pub(crate) memory: u64,
    pub(super) compared: Vec<(i64, i64)>,
}

impl Specimen {
    pub(crate) fn text(&self) -> Option<&[u8]> {
        if let Origin::Text(text) = &self.origin { Some(text) } else { None }
    }

    pub(crate) fn kind(&self) -> Option<&str> {
        self.run.as_ref().map(|run| &*run.answer.kind)
    }
}

impl Origin {
    pub(crate) fn input(&self, jury: &Jury, seed: &str, group: Option<usize>, options: &TestOptions) -> Result<Blob> {
        Ok(match self {
            Self::Text(text) => Blob::new(text.clone()),
            Self::Pieces(pieces) => {
                Blob::new(String::from_iter(pieces.iter().map(|it| it.text.repeat(it.times as usize))).into_bytes())
            }
            Self::Recipe(recipe) => jury.generate(recipe.draw(seed, 0, group).with_options(options))?,
        })
    }

    /// An input as it is, or as a few short texts that are repeated, if it is one of the two.
    pub(crate) fn of(input: &[u8]) -> Option<Self> {
        if input.len() <= MAX_SMALL {
            return Some(Self::Text(input.to_vec()));
        }
        let (mut pieces, mut plain_from, mut at, mut stored) = (Vec::new(), 0, 0, 0);
        let piece = |text: &[u8], times: usize| Piece { times: times as i64, text: String::from_utf8_lossy(text).into_owned() };
        while at < input.len() {
            (stored + at - plain_from <= MAX_SMALL && pieces.len() < MAX_PIECES).then_some(())?;
            let Some((period, times)) = repetition(&input[at..]) else {
                at += 1;
                continue;
            };
            pieces.extend((plain_from < at).then(|| piece(&input[plain_from..at], 1)));
            pieces.push(piece(&input[at..at + period], times));
            stored += at - plain_from + period;
            at += period * times;
            plain_from = at;
        }
        pieces.extend((plain_from < at).then(|| piece(&input[plain_from..], 1)));
        Some(Self::Pieces(pieces))
    }
}

/// The period and the count of a long repetition at the start of a text.
fn repetition(text: &[u8]) -> Option<(usize, usize)> {
    let mut best: Option<(usize, usize)> = None;
    for period in memchr::memchr_iter(text[0], &text[1..text.len().min(MAX_SMALL)]).map(|at| at + 1) {
        // Inside the best repetition so far, a longer period can only find the same one again.
        if best.is_some_and(|(shortest, times)| period + shortest < shortest * times) {
            continue;
        }
        let times = 1 + text.iter().zip(&text[period..]).take_while(|(a, b)| a == b).count() / period;
        if (times - 1) * period >= 64 && best.is_none_or(|best| period * times > best.0 * best.1) {
            best = Some((period, times));
        }
    }
    best
}
