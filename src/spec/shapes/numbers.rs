//! The shapes that choose special numbers. They apply to a single number, and to each element of a list.

use std::iter::successors;

use super::{Make, ValueShape};
use crate::random::Random;
use crate::spec::model::{Kind, Variable};
use crate::spec::primality::is_prime;

type Range = (i64, i64);
type Pool = fn(&mut Random, Range, usize) -> Vec<i64>;

const fn shape(name: &'static str, about: &'static str, pool: Pool) -> ValueShape {
    ValueShape { name, about, applies: |variable| variable.kind == Kind::Integer, make: Make::Pool(pool) }
}

fn is_number(variable: &Variable) -> bool {
    matches!(variable.kind, Kind::Integer | Kind::Real(_))
}

pub(super) const SHAPES: &[ValueShape] = &[
    ValueShape {
        applies: is_number,
        ..shape("near-min", "being off by one at the lower bound", |_, (low, _), _| around([low], 3))
    },
    ValueShape {
        applies: is_number,
        ..shape("near-max", "a table that is a little too small", |_, (_, high), _| around([high], 3))
    },
    ValueShape {
        applies: is_number,
        ..shape("near-zero", "mishandling 0, 1 or a small negative number", |_, _, _| around([0], 2))
    },
    shape("near-power-of-2", "counting bits wrongly, as with a floating-point log2", |_, _, _| {
        around(powers(2), 1)
    }),
    shape("near-power-of-10", "counting digits wrongly, as with a floating-point log10", |_, _, _| {
        around(powers(10), 1)
    }),
    shape(
        "near-square",
        "an inexact square root, or a loop that stops just before the root",
        |random, range, wanted| near_powers(random, range, wanted, 2),
    ),
    shape("near-cube", "an inexact cube root", |random, range, wanted| near_powers(random, range, wanted, 3)),
    shape(
        "near-overflow",
        "a type that is one bit too small; near 2^15, 2^31, 2^32, 2^53, 2^63 and their roots",
        |_, _, _| {
            let limits = [15, 16, 31, 32, 53, 63, 64].map(|bits| 1i128 << bits);
            let near = limits
                .into_iter()
                .flat_map(|limit| [limit - 1, limit.isqrt()])
                .filter_map(|it| i64::try_from(it).ok());
            around(near.flat_map(|number| [number, -number]), 2)
        },
    ),
    shape("prime", "trial division that goes on beyond the square root", primes),
    shape(
        "semiprime",
        "taking a number without small factors for a prime; it has two large ones",
        semiprimes,
    ),
    shape(
        "highly-composite",
        "too little room or time for the divisors; no smaller number has as many",
        |_, (_, high), _| highly_composite(high),
    ),
    shape("fibonacci", "too few steps for Euclid's algorithm", |_, _, _| {
        successors(Some((0i64, 1i64)), |&(a, b)| Some((b, a.checked_add(b)?))).map(|pair| pair.1).collect()
    }),
    shape(
        "near-modulus",
        "dividing by a multiple of 1e9+7 or 998244353 modulo that number",
        |random, range, wanted| {
            let multiples = [1_000_000_007, 998_244_353].into_iter().flat_map(|modulus: i64| {
                let factors =
                    some_of(random, (range.0 / modulus, range.1.saturating_add(1) / modulus), wanted);
                factors.into_iter().filter(|&factor| factor != 0).map(move |factor| factor * modulus)
            });
            around(multiples, 1)
        },
    ),
];

fn around(centres: impl IntoIterator<Item = i64>, distance: i64) -> Vec<i64> {
    let near = |centre: i64| centre.saturating_sub(distance)..=centre.saturating_add(distance);
    centres.into_iter().flat_map(near).collect()
}

fn powers(base: i64) -> impl Iterator<Item = i64> {
    successors(Some(1), move |power: &i64| power.checked_mul(base)).flat_map(|power| [power, -power])
}

/// Both bounds and `wanted` other numbers of a range, or all of them if it has no more.
fn some_of(random: &mut Random, (low, high): Range, wanted: usize) -> Vec<i64> {
    match random.distinct(wanted, low..=high) {
        Ok(numbers) => [numbers, vec![low, high]].concat(),
        Err(_) => (low..=high).collect(),
    }
}

fn near_powers(random: &mut Random, (low, high): Range, wanted: usize, exponent: u32) -> Vec<i64> {
    let root = |number: i64| {
        let fits = |root: &i64| root.checked_pow(exponent).is_some_and(|power| power <= number);
        (0..32).rev().fold(0, |root, bit| Some(root | 1 << bit).filter(fits).unwrap_or(root))
    };
    let roots = some_of(random, (root(low), root(high.saturating_add(1))), wanted);
    around(roots.into_iter().map(|root| root.pow(exponent)), 1)
}

/// The first prime from `start` in this direction, within the range.
fn prime_from(start: i64, step: i64, (low, high): Range) -> Option<i64> {
    let numbers = successors(Some(start), |number| number.checked_add(step));
    numbers.take_while(|number| (low..=high).contains(number)).find(|&number| is_prime(number))
}

fn primes(random: &mut Random, (low, high): Range, wanted: usize) -> Vec<i64> {
    let range = (low.max(2), high);
    let starts = some_of(random, range, 2 * wanted).into_iter();
    starts.filter_map(|start| prime_from(start, 1, range).or_else(|| prime_from(start, -1, range))).collect()
}

fn semiprimes(random: &mut Random, (low, high): Range, wanted: usize) -> Vec<i64> {
    let targets = some_of(random, (low.max(4), high), 2 * wanted);
    let near = |target: i64| {
        let root = target.isqrt();
        let smaller =
            prime_from(if target == high { root } else { random.int(root / 2 + 1..=root) }, -1, (2, root))?;
        Some(smaller * prime_from(target / smaller, -1, (2, high))?)
    };
    targets.into_iter().filter_map(near).collect()
}

/// The numbers up to `high` that have more divisors than every smaller one.
fn highly_composite(high: i64) -> Vec<i64> {
    // Each candidate has its number of divisors and the exponent of its largest prime.
    let (mut all, mut latest) = (vec![(1, 1)], vec![(1i64, 1u32, 63)]);
    for prime in (2..60).filter(|&number| is_prime(number)) {
        let extended = |&(number, divisors, most): &(i64, u32, u32)| {
            let multiples = successors(Some(number), move |multiple| multiple.checked_mul(prime)).skip(1);
            let fitting = multiples.take_while(|&multiple| multiple <= high).zip(1..=most);
            fitting.map(move |(multiple, exponent)| (multiple, divisors * (exponent + 1), exponent))
        };
        latest = latest.iter().flat_map(extended).collect();
        all.extend(latest.iter().map(|&(number, divisors, _)| (number, divisors)));
    }
    all.sort_unstable();
    let mut record = 0;
    all.retain(|&(_, divisors)| {
        let is_record = divisors > record;
        record = record.max(divisors);
        is_record
    });
    all.into_iter().map(|(number, _)| number).collect()
}
