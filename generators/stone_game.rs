//! Tests for A New Stone Game. About one random position in a thousand is lost, so the families
//! start from a symmetric set and stay as close to one as they can.

use super::draw::bits;
use super::{Draw, Family, Frame, Generator, Position, Shape, Source, piles};
use crate::games::stone_game::is_lost;

pub(crate) const GENERATOR: Generator = Generator {
    names: ["n", "piles"],
    shape: Shape::Piles,
    frame: Frame::ZeroLast,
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
            about: "piles that pair up, of every even number, often with repeated pairs; all lost",
            source: Source::Drawn(symmetric),
        },
        Family {
            name: "near-symmetric",
            about: "one small change away from symmetric",
            source: Source::Swept {
                key: ("rank", "which pile changes, from 1 in ascending order"),
                values: |[counts, _]| 1..=*counts.end(),
                draw: near_symmetric,
            },
        },
        Family {
            name: "lookalike",
            about: "the sums, xor, product or remainders of a symmetric set, without being one",
            source: Source::Drawn(lookalike),
        },
        Family {
            name: "multiplicities",
            about: "groups of equal piles, in every pattern of group sizes",
            source: Source::Drawn(multiplicities),
        },
    ],
};

fn flip(draw: &mut Draw, piles: &mut Position) {
    if is_lost(piles) {
        return piles::disturb(draw, piles);
    }
    if piles.len() % 2 == 1 {
        let more = piles.len() == 1 || draw.random.chance(1, 2);
        piles.resize(if more { piles.len() + 1 } else { piles.len() - 1 }, piles[0]);
    }
    let mut ranked: Vec<usize> = (0..piles.len()).collect();
    ranked.sort_by_key(|&pile| piles[pile]);
    for pair in ranked.chunks(2) {
        let size = piles[*draw.random.pick(pair)];
        (piles[pair[0]], piles[pair[1]]) = (size, size);
    }
}

/// `count / 2` pairs: side by side, as two equal halves, or mirrored.
fn pairs(draw: &mut Draw, count: usize) -> Position {
    let half = draw.piles(count / 2);
    match draw.random.index(3) {
        0 => half.iter().flat_map(|&pile| [pile, pile]).collect(),
        1 => half.repeat(2),
        _ => half.iter().chain(half.iter().rev()).copied().collect(),
    }
}

fn symmetric(draw: &mut Draw) -> Position {
    let count = draw.count().max(2);
    let piles = pairs(draw, count);
    draw.laid_out(piles)
}

fn near_symmetric(draw: &mut Draw, rank: i64) -> Position {
    let (sizes, rank) = (draw.sizes(), rank as usize - 1);
    let count = draw.count().max(rank + 1);
    let mut piles = pairs(draw, count + 1);
    piles.sort_unstable();
    let other = draw.random.index(piles.len());
    match draw.random.index(10) {
        0..=2 => piles[rank] += draw.sign(),
        3 => piles[rank] ^= 1 << draw.random.int(0..=bits(*sizes.end()) - 1),
        4 => piles[rank] = draw.varied(&sizes),
        5 => piles[rank] = piles[other],
        6 => (piles[rank], piles[other]) = (piles[rank] + 1, piles[other] - 1),
        7 => piles.insert(rank, piles[rank]),
        8 => piles.push(draw.extreme(&sizes)),
        _ => drop(piles.remove(rank)),
    }
    draw.laid_out(piles)
}

/// A few piles that pass for pairs under some summary, filled up with true pairs.
fn lookalike(draw: &mut Draw) -> Position {
    let sizes = draw.sizes();
    let [a, b, c, d] = [(); 4].map(|()| draw.uniform(&sizes));
    let [p, q, r, s] = [(); 4].map(|()| draw.random.int(1..=sizes.end().isqrt().min(1 << 20)));
    let step = draw.any_scale(&(1..=*sizes.end()));
    let mut piles = match draw.random.index(11) {
        // Xor zero, with an even and an odd number of piles.
        0 => vec![a, b, c, a ^ b ^ c],
        1 => vec![a, b, a ^ b],
        2 => vec![a, b, c, d, a ^ b, c ^ d],
        // Trading bits between two piles keeps the sum, the xor and the count of every bit.
        3 => vec![a, b, a & !c | b & c, b & !c | a & c],
        // Two halves with equal sums; then with equal sums of squares too.
        4 => vec![a, b, a + step, b - step],
        5 | 6 => vec![a + p, a + q, a - p - q, a - p, a - q, a + p + q],
        // A square product; equal sums of squares.
        7 => vec![p * q, r * s, p * r, q * s],
        8 => vec![p * r + q * s, (p * s - q * r).abs(), p * s + q * r, (p * r - q * s).abs()],
        // Pairs once cut down to the low bits or the last digit.
        9 => vec![a, a + *draw.random.pick(&[10, 16, 32, 64])],
        // Pairs once halved or otherwise rounded, with the xor cancelled by a second such pair.
        _ => vec![a, a ^ step, b, b ^ step],
    };
    let rest = draw.count().saturating_sub(piles.len());
    piles.extend(pairs(draw, rest));
    if is_lost(&piles) { Vec::new() } else { draw.laid_out(piles) }
}

fn multiplicities(draw: &mut Draw) -> Position {
    let count = draw.count();
    let mut piles = Vec::new();
    for size in draw.piles(count) {
        let left = count - piles.len();
        if left > 0 {
            let cap = *draw.random.pick(&[3, left]);
            piles.resize(piles.len() + draw.random.index(cap.min(left)) + 1, size);
        }
    }
    draw.laid_out(piles)
}
