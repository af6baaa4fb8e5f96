//! Proof that a problem's tests are strong.

pub(crate) mod verify;
