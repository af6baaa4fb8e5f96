//! Checks that a problem is ready, and searches for the tests that it is missing.

pub(crate) mod harden;
pub(crate) mod keep;
mod mutate;
pub(crate) mod search;
pub(crate) mod stress;
mod subtask;
pub(crate) mod verify;
