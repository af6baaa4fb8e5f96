//! Tests for Brave Game: a table of n against m, with a lost position at every period.

use super::{Frame, Generator, Shape, table};

pub(crate) const GENERATOR: Generator = Generator {
    names: ["n", "m"],
    shape: Shape::Pair,
    frame: Frame::CountFirst,
    is_lost: table::is_lost,
    flip: table::flip,
    families: &[
        table::TINY,
        table::UNIFORM,
        table::LIMITS,
        table::EDGES,
        table::PERIOD,
        table::OTHER_PERIOD,
        table::REMAINDERS,
        table::DIAGONAL,
        table::CARRY_OVER,
    ],
};
