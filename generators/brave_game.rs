//! Tests for Brave Game. A position is a pair of n and m, and is losing when m + 1 divides n.

use super::{CaseFormat, Generator, PositionKind, table};

pub(crate) const GENERATOR: Generator = Generator {
    names: ["n", "m"],
    kind: PositionKind::Pair,
    case_format: CaseFormat::CountFirst,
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
