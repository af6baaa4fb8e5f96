//! Checks that a problem is ready, and searches for the tests that it is missing.

mod answer;
mod explore;
pub(crate) mod flaws;
pub(crate) mod harden;
pub(crate) mod keep;
pub(crate) mod loose;
mod mutate;
pub(crate) mod plan;
mod probe;
pub(crate) mod profile;
pub(crate) mod search;
pub(crate) mod stress;
mod subtask;
pub(crate) mod verify;
