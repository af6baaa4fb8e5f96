//! Tests for Spring Nim. The answer depends on the highest bit of the xor and on which piles have that bit.
//! The families choose these first, and then adjust one pile to get the xor.

use super::chooser::bits;
use super::{CaseFormat, Chooser, Family, GamePosition, Generator, Method, PositionKind, piles};
use crate::games::spring_nim::xor;

pub(crate) const GENERATOR: Generator = Generator {
    names: ["M", "piles"],
    kind: PositionKind::Piles,
    case_format: CaseFormat::ZeroLast,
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
            about: "the xor of the piles is 0, so every position is losing",
            method: Method::Random(|chooser| with_xor(chooser, 0)),
        },
        Family {
            name: "chosen-xor",
            about: "the xor has a chosen highest bit; the lower bits are all 0, all 1 or random",
            method: Method::Swept {
                key: ("bit", "the highest bit of the xor, from 0"),
                values: |[_, sizes]| 0..=bits(*sizes.end()) - 1,
                generate: chosen_xor,
            },
        },
        Family {
            name: "powers",
            about: "powers of two and their neighbours",
            method: Method::Random(powers),
        },
        Family { name: "equal", about: "piles of one, two or three sizes", method: Method::Random(equal) },
        Family {
            name: "emptying",
            about: "a winning move takes all the cards of a pile",
            method: Method::Random(emptying),
        },
        Family {
            name: "move-count",
            about: "every possible number of winning moves",
            method: Method::Swept {
                key: ("moves", "the number of winning moves; an even number is reduced by 1"),
                values: |[counts, _]| 1..=*counts.end(),
                generate: move_count,
            },
        },
    ],
};

fn flip(chooser: &mut Chooser, piles: &mut GamePosition) {
    if xor(piles) == 0 { piles::disturb(chooser, piles) } else { _ = set_xor(chooser, piles, 0) }
}

/// Changes as few piles as possible to make the xor equal to `target`, and returns whether it succeeded.
fn set_xor(chooser: &mut Chooser, piles: &mut GamePosition, target: i64) -> bool {
    let sizes = chooser.sizes();
    for _ in 0..8 {
        let (change, start) = (xor(piles) ^ target, chooser.place(piles.len()));
        let mut places = (start..piles.len()).chain(0..start);
        if let Some(place) = places.find(|&place| sizes.contains(&(piles[place] ^ change))) {
            piles[place] ^= change;
            return true;
        }
        piles[start] = chooser.uniform(&sizes);
    }
    false
}

/// If it cannot get this xor, it returns an empty position, which is outside the limits and is dropped.
fn with_xor(chooser: &mut Chooser, target: i64) -> GamePosition {
    let count = chooser.count();
    let mut piles = chooser.piles(count);
    if set_xor(chooser, &mut piles, target) { chooser.laid_out(piles) } else { Vec::new() }
}

fn chosen_xor(chooser: &mut Chooser, bit: i64) -> GamePosition {
    let top = 1 << bit;
    let any = chooser.random.int(0..=top - 1);
    let below = *chooser.random.pick(&[0, 0, top - 1, 1 % top, any]);
    with_xor(chooser, top | below)
}

fn powers(chooser: &mut Chooser) -> GamePosition {
    let sizes = chooser.sizes();
    (0..chooser.count()).map(|_| chooser.near_power(&sizes)).collect()
}

fn equal(chooser: &mut Chooser) -> GamePosition {
    let count = chooser.count();
    let piles = chooser.few_sizes(count);
    chooser.laid_out(piles)
}

/// A losing position with one extra pile.
fn emptying(chooser: &mut Chooser) -> GamePosition {
    let (sizes, count) = (chooser.sizes(), chooser.count().max(3));
    let mut piles = chooser.piles(count - 1);
    if !set_xor(chooser, &mut piles, 0) {
        return Vec::new();
    }
    let extra =
        if chooser.random.chance(1, 4) { *chooser.random.pick(&piles) } else { chooser.varied(&sizes) };
    piles.insert(chooser.place(count), extra);
    piles
}

/// Exactly `moves` piles have a chosen bit, and the xor of all higher bits is 0.
fn move_count(chooser: &mut Chooser, moves: i64) -> GamePosition {
    let (sizes, moves) = (chooser.sizes(), ((moves - 1) | 1) as usize);
    let count = chooser.count().max(moves);
    let bit = 1 << chooser.random.int(0..=bits(*sizes.end()) - 1);
    let mut piles: GamePosition = Vec::new();
    for index in 0..count {
        let low = chooser.random.int(0..=bit - 1) | if index < moves { bit } else { 0 };
        let high = match piles.last() {
            Some(previous) if index % 2 == 1 => previous / (2 * bit),
            _ if index + 1 == count => 0,
            _ => chooser.random.int(0..=(sizes.end() / (2 * bit) - 1).max(0)),
        };
        piles.push((high * 2 * bit + low).clamp(*sizes.start(), *sizes.end()));
    }
    chooser.laid_out(piles)
}
