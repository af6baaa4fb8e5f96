//! Tests for Public Sale: Brave Game's table, and above its diagonal a list of bids.

use super::{Draw, Family, Frame, Generator, Position, Shape, Source, table};

pub(crate) const GENERATOR: Generator = Generator {
    names: ["M", "N"],
    shape: Shape::Pair,
    frame: Frame::EndOfFile,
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
            about: "several winning bids, the list's length and ends at every scale",
            source: Source::Drawn(list),
        },
        Family {
            name: "longest",
            about: "the longest answer in every case: the most output that a file can ask for",
            source: Source::Drawn(|draw| vec![*draw.limits[0].start(), *draw.limits[1].end()]),
        },
    ],
};

fn list(draw: &mut Draw) -> Position {
    let [goals, bids] = draw.limits.clone();
    let length = draw.varied(&(1..=*bids.end()));
    if draw.random.chance(1, 2) {
        let goal = draw.varied(&goals);
        vec![goal, goal + length]
    } else {
        let largest = draw.varied(&bids);
        vec![largest - length, largest]
    }
}
