//! Tests for Public Sale: the families of Brave Game, and families in which the answer is a list of bids.

use super::{CaseFormat, Chooser, Family, GamePosition, Generator, Method, PositionKind, table};

pub(crate) const GENERATOR: Generator = Generator {
    names: ["M", "N"],
    kind: PositionKind::Pair,
    case_format: CaseFormat::EndOfFile,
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
        Family {
            name: "lists",
            about: "several winning bids; the length and the ends of the list have every order of magnitude",
            method: Method::Random(list),
        },
        Family {
            name: "longest",
            about: "the longest answer in every case, which gives the largest possible output",
            method: Method::Random(|chooser| vec![*chooser.limits[0].start(), *chooser.limits[1].end()]),
        },
    ],
};

fn list(chooser: &mut Chooser) -> GamePosition {
    let [goals, bids] = chooser.limits.clone();
    let length = chooser.varied(&(1..=*bids.end()));
    if chooser.random.chance(1, 2) {
        let goal = chooser.varied(&goals);
        vec![goal, goal + length]
    } else {
        let largest = chooser.varied(&bids);
        vec![largest - length, largest]
    }
}
