//! Proof that a problem's tests are strong.

pub(crate) mod fresh;
pub(crate) mod harden;
pub(crate) mod keep;
mod mutate;
pub(crate) mod stress;
mod subtask;
pub(crate) mod verify;
mod witness;
