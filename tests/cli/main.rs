//! Tests through the binaries, in one executable so that they link once.

mod support;
