//! The rules of the spec language. Each file contains everything that is specific to one rule: its
//! syntax, and its implementation of [`Rule`](super::model::rule::Rule).

mod brackets;
mod digits;
mod distinct;
mod graph;
mod grid;
mod keys;
mod order;
mod polygon;
mod prime;
mod union;

use super::parse::Registry;

/// All rules. The rules of one value are checked, repaired and described in this order.
#[rustfmt::skip]
pub(super) const RULES: Registry = &[
    union::SYNTAX,
    digits::SYNTAX,
    brackets::SYNTAX,
    prime::SYNTAX,
    order::SYNTAX,
    distinct::SYNTAX,
    graph::SYNTAX,
    grid::SYNTAX,
    polygon::SYNTAX,
];
