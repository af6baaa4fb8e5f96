//! Tests for Spring Nim. The answer depends on the top bit of the xor and on who holds that bit,
//! so the families choose those, and let the last pile make up the difference.

use super::draw::bits;
use super::{Draw, Family, Frame, Generator, Position, Shape, Source, piles};
use crate::games::spring_nim::xor;

pub(crate) const GENERATOR: Generator = Generator {
    names: ["M", "piles"],
    shape: Shape::Piles,
    frame: Frame::ZeroLast,
    is_lost: |piles| xor(piles) == 0,
    flip,
    families: &[
        piles::TINY,
        piles::UNIFORM,
        piles::LIMITS,
        piles::LARGEST,
        piles::CARRY_OVER,
        Family {
            name: "zero-xor",
            about: "xor zero by construction; all lost",
            source: Source::Drawn(|draw| with_xor(draw, 0)),
        },
        Family {
            name: "chosen-xor",
            about: "an xor with a chosen top bit: that bit alone, all ones, or any",
            source: Source::Swept {
                key: ("bit", "the top bit of the xor, from 0"),
                values: |[_, sizes]| 0..=bits(*sizes.end()) - 1,
                draw: chosen_xor,
            },
        },
        Family { name: "powers", about: "powers of two and their neighbours", source: Source::Drawn(powers) },
        Family { name: "equal", about: "piles of one, two or three sizes", source: Source::Drawn(equal) },
        Family {
            name: "emptying",
            about: "a winning move takes a whole pile",
            source: Source::Drawn(emptying),
        },
        Family {
            name: "move-count",
            about: "every answer that there can be",
            source: Source::Swept {
                key: ("moves", "the number of winning moves; an even one is rounded down to odd"),
                values: |[counts, _]| 1..=*counts.end(),
                draw: move_count,
            },
        },
    ],
};

fn flip(draw: &mut Draw, piles: &mut Position) {
    if xor(piles) == 0 { piles::disturb(draw, piles) } else { _ = aim(draw, piles, 0) }
}

/// Changes as few piles as it can to make the xor `target`, and says whether it got there.
fn aim(draw: &mut Draw, piles: &mut Position, target: i64) -> bool {
    let sizes = draw.sizes();
    for _ in 0..8 {
        let (change, start) = (xor(piles) ^ target, draw.place(piles.len()));
        let mut places = (start..piles.len()).chain(0..start);
        if let Some(place) = places.find(|&place| sizes.contains(&(piles[place] ^ change))) {
            piles[place] ^= change;
            return true;
        }
        piles[start] = draw.uniform(&sizes);
    }
    false
}

/// No piles, which no limits allow, if the xor is out of reach.
fn with_xor(draw: &mut Draw, target: i64) -> Position {
    let count = draw.count();
    let mut piles = draw.piles(count);
    if aim(draw, &mut piles, target) { draw.laid_out(piles) } else { Vec::new() }
}

fn chosen_xor(draw: &mut Draw, bit: i64) -> Position {
    let top = 1 << bit;
    let any = draw.random.int(0..=top - 1);
    let below = *draw.random.pick(&[0, 0, top - 1, 1 % top, any]);
    with_xor(draw, top | below)
}

fn powers(draw: &mut Draw) -> Position {
    let sizes = draw.sizes();
    (0..draw.count()).map(|_| draw.near_power(&sizes)).collect()
}

fn equal(draw: &mut Draw) -> Position {
    let count = draw.count();
    let piles = draw.few_sizes(count);
    draw.laid_out(piles)
}

/// A lost position and one more pile.
fn emptying(draw: &mut Draw) -> Position {
    let (sizes, count) = (draw.sizes(), draw.count().max(3));
    let mut piles = draw.piles(count - 1);
    if !aim(draw, &mut piles, 0) {
        return Vec::new();
    }
    let extra = if draw.random.chance(1, 4) { *draw.random.pick(&piles) } else { draw.varied(&sizes) };
    piles.insert(draw.place(count), extra);
    piles
}

/// `moves` piles hold a chosen bit, the others do not, and all higher bits cancel.
fn move_count(draw: &mut Draw, moves: i64) -> Position {
    let (sizes, moves) = (draw.sizes(), ((moves - 1) | 1) as usize);
    let count = draw.count().max(moves);
    let bit = 1 << draw.random.int(0..=bits(*sizes.end()) - 1);
    let mut piles: Position = Vec::new();
    for index in 0..count {
        let low = draw.random.int(0..=bit - 1) | if index < moves { bit } else { 0 };
        let high = match piles.last() {
            Some(twin) if index % 2 == 1 => twin / (2 * bit),
            _ if index + 1 == count => 0,
            _ => draw.random.int(0..=(sizes.end() / (2 * bit) - 1).max(0)),
        };
        piles.push((high * 2 * bit + low).clamp(*sizes.start(), *sizes.end()));
    }
    draw.laid_out(piles)
}
