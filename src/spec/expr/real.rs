//! Real numbers in an output spec.
//!
//! A real is stored as a code: the bits of its magnitude, with its sign. Codes have the same order as their
//! numbers, so comparisons, `min`, `max`, `abs`, negation, ranges and rules need no separate version for reals.

use super::Binary;

/// It is `None` for a number that is not finite.
pub(in crate::spec) fn encode(number: f64) -> Option<i64> {
    let magnitude = number.abs().to_bits() as i64;
    number.is_finite().then_some(if number < 0.0 { -magnitude } else { magnitude })
}

pub(in crate::spec) fn decode(code: i128) -> f64 {
    f64::from_bits(code.unsigned_abs() as u64).copysign(code as f64)
}

pub(in crate::spec) fn show(code: i128) -> String {
    let number = decode(code);
    if number == 0.0 || (1e-9..1e18).contains(&number.abs()) {
        number.to_string()
    } else {
        format!("{number:e}")
    }
}

/// Both operands are codes, except that the exponent of a power is an integer.
pub(super) fn apply(operator: Binary, left: i128, right: i128) -> Option<i128> {
    let (a, b) = (decode(left), decode(right));
    let result = match operator {
        Binary::Add => a + b,
        Binary::Subtract => a - b,
        Binary::Multiply => a * b,
        Binary::Divide => a / b,
        _ if right < 0 => return None,
        // `powi` may round differently from the exported checker.
        _ => (0..i128::BITS - right.leading_zeros()).rev().fold(1.0, |power: f64, bit| {
            if right >> bit & 1 == 1 { power * power * a } else { power * power }
        }),
    };
    encode(result).map(i128::from)
}
