//! Tests for A New Stone Game. Only about one random position in a thousand is losing, so the families start
//! from a symmetric position, in which the piles form equal pairs, and change it as little as possible.

use super::chooser::bits;
use super::{CaseFormat, Chooser, Family, GamePosition, Generator, Method, PositionKind, piles};
use crate::games::stone_game::is_lost;

pub(crate) const GENERATOR: Generator = Generator {
    names: ["n", "piles"],
    kind: PositionKind::Piles,
    case_format: CaseFormat::ZeroLast,
    is_lost,
    flip,
    families: &[
        piles::TINY,
        piles::UNIFORM,
        piles::LIMITS,
        piles::LARGEST,
        piles::CARRY_OVER,
        Family {
            name: "symmetric",
            about: "any number of pairs of equal piles, often repeated; every position is losing",
            method: Method::Random(symmetric),
        },
        Family {
            name: "near-symmetric",
            about: "a symmetric position with one small change",
            method: Method::Swept {
                key: ("rank", "which pile changes, from 1 in ascending order"),
                values: |[counts, _]| 1..=*counts.end(),
                generate: near_symmetric,
            },
        },
        Family {
            name: "lookalike",
            about: "not symmetric, but with the sums, xor, product or remainders of a symmetric position",
            method: Method::Random(lookalike),
        },
        Family {
            name: "multiplicities",
            about: "groups of equal piles, in every pattern of group sizes",
            method: Method::Random(multiplicities),
        },
    ],
};

fn flip(chooser: &mut Chooser, piles: &mut GamePosition) {
    if is_lost(piles) {
        return piles::disturb(chooser, piles);
    }
    if piles.len() % 2 == 1 {
        let more = piles.len() == 1 || chooser.random.chance(1, 2);
        piles.resize(if more { piles.len() + 1 } else { piles.len() - 1 }, piles[0]);
    }
    let mut ranked: Vec<usize> = (0..piles.len()).collect();
    ranked.sort_by_key(|&pile| piles[pile]);
    for pair in ranked.chunks(2) {
        let size = piles[*chooser.random.pick(pair)];
        (piles[pair[0]], piles[pair[1]]) = (size, size);
    }
}

/// Generates `count / 2` pairs of equal piles: next to each other, as two equal halves, or mirrored.
fn pairs(chooser: &mut Chooser, count: usize) -> GamePosition {
    let half = chooser.piles(count / 2);
    match chooser.random.index(3) {
        0 => half.iter().flat_map(|&pile| [pile, pile]).collect(),
        1 => half.repeat(2),
        _ => half.iter().chain(half.iter().rev()).copied().collect(),
    }
}

fn symmetric(chooser: &mut Chooser) -> GamePosition {
    let count = chooser.count().max(2);
    let piles = pairs(chooser, count);
    chooser.laid_out(piles)
}

fn near_symmetric(chooser: &mut Chooser, rank: i64) -> GamePosition {
    let (sizes, rank) = (chooser.sizes(), rank as usize - 1);
    let count = chooser.count().max(rank + 1);
    let mut piles = pairs(chooser, count + 1);
    piles.sort_unstable();
    let other = chooser.random.index(piles.len());
    match chooser.random.index(10) {
        0..=2 => piles[rank] += chooser.sign(),
        3 => piles[rank] ^= 1 << chooser.random.int(0..=bits(*sizes.end()) - 1),
        4 => piles[rank] = chooser.varied(&sizes),
        5 => piles[rank] = piles[other],
        6 => (piles[rank], piles[other]) = (piles[rank] + 1, piles[other] - 1),
        7 => piles.insert(rank, piles[rank]),
        8 => piles.push(chooser.extreme(&sizes)),
        _ => drop(piles.remove(rank)),
    }
    chooser.laid_out(piles)
}

/// A few piles that a wrong test (by sum, xor and so on) mistakes for pairs, followed by real pairs.
fn lookalike(chooser: &mut Chooser) -> GamePosition {
    let sizes = chooser.sizes();
    let [a, b, c, d] = [(); 4].map(|()| chooser.uniform(&sizes));
    let [p, q, r, s] = [(); 4].map(|()| chooser.random.int(1..=sizes.end().isqrt().min(1 << 20)));
    let step = chooser.any_scale(&(1..=*sizes.end()));
    let mut piles = match chooser.random.index(11) {
        // The xor is 0, with an even or an odd number of piles.
        0 => vec![a, b, c, a ^ b ^ c],
        1 => vec![a, b, a ^ b],
        2 => vec![a, b, c, d, a ^ b, c ^ d],
        // Swapping bits between two piles keeps the sum, the xor and the count of every bit.
        3 => vec![a, b, a & !c | b & c, b & !c | a & c],
        // Two halves have equal sums. In the second form, their sums of squares are equal too.
        4 => vec![a, b, a + step, b - step],
        5 | 6 => vec![a + p, a + q, a - p - q, a - p, a - q, a + p + q],
        // The product is a square. In the second form, two halves have equal sums of squares.
        7 => vec![p * q, r * s, p * r, q * s],
        8 => vec![p * r + q * s, (p * s - q * r).abs(), p * s + q * r, (p * r - q * s).abs()],
        // The piles are equal in their low bits or in their last digit.
        9 => vec![a, a + *chooser.random.pick(&[10, 16, 32, 64])],
        // The piles are equal after halving or rounding, and a second such pair makes the xor 0.
        _ => vec![a, a ^ step, b, b ^ step],
    };
    let rest = chooser.count().saturating_sub(piles.len());
    piles.extend(pairs(chooser, rest));
    if is_lost(&piles) { Vec::new() } else { chooser.laid_out(piles) }
}

fn multiplicities(chooser: &mut Chooser) -> GamePosition {
    let count = chooser.count();
    let mut piles = Vec::new();
    for size in chooser.piles(count) {
        let left = count - piles.len();
        if left > 0 {
            let cap = *chooser.random.pick(&[3, left]);
            piles.resize(piles.len() + chooser.random.index(cap.min(left)) + 1, size);
        }
    }
    chooser.laid_out(piles)
}
