//! Tests through the binaries, in one executable so that they link once.

mod checker;
mod checker_peers;
mod diff;
mod support;
