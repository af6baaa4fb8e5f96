//! An input that a search has found, in a form that a plan can store.

use std::time::Duration;

use crate::audit::answer::Answer;
use crate::error::Result;
use crate::files::Blob;
use crate::jury::Jury;
use crate::problem::pieces::{self, Piece};
use crate::problem::{Recipe, TestOptions};
use crate::spec::PresetList;

/// An input with more bytes is large. It is stored as a recipe or as pieces, and is never edited.
pub(crate) const MAX_SMALL: usize = 4096;

#[derive(Clone)]
pub(crate) enum Origin {
    Text(Vec<u8>),
    Pieces(Vec<Piece>),
    Recipe(Box<Recipe>),
}

/// An input in the pool of a search.
pub(crate) struct PoolEntry {
    pub(crate) origin: Origin,
    /// The presets that made it, if nothing was edited since.
    pub(crate) presets: Option<PresetList>,
    /// Its place among the large recipes that any problem needs.
    pub(crate) rank: Option<usize>,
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

impl PoolEntry {
    pub(crate) fn text(&self) -> Option<&[u8]> {
        if let Origin::Text(text) = &self.origin { Some(text) } else { None }
    }

    pub(crate) fn kind(&self) -> Option<&str> {
        self.run.as_ref().map(|run| &*run.answer.kind)
    }
}

impl Origin {
    pub(crate) fn input(
        &self,
        jury: &Jury,
        seed: &str,
        group: Option<usize>,
        options: &TestOptions,
    ) -> Result<Blob> {
        Ok(match self {
            Self::Text(text) => Blob::new(text.clone()),
            Self::Pieces(pieces) => Blob::new(pieces::joined(pieces, u64::MAX)?),
            Self::Recipe(recipe) => jury.generate(recipe.draw(seed, 0, group).with_options(options))?,
        })
    }

    /// An input as it is, or as a few short texts that are repeated, if it is one of the two.
    pub(crate) fn of(input: &[u8]) -> Option<Self> {
        if input.len() <= MAX_SMALL {
            Some(Self::Text(input.to_vec()))
        } else {
            pieces::split(input).map(Self::Pieces)
        }
    }
}

pub(super) type Measure = fn(&Run) -> Option<f64>;

/// What a climb goes up, with the words for its best input.
pub(super) const RECORDS: [(&str, Measure); 4] = [
    ("the largest answer", |run| run.answer.extremes.map(|(_, most)| most)),
    ("the smallest answer", |run| run.answer.extremes.map(|(least, _)| -least).filter(|&size| size > 1.0)),
    ("the longest run", |run| Some(run.time.as_secs_f64())),
    ("the most memory", |run| Some(run.memory as f64)),
];
