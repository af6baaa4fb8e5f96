//! An exact primality test for 64-bit integers.

/// The Miller-Rabin test with these bases is exact below 2^64.
const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
/// Below this, the first four bases are enough.
const FOUR_BASES_LIMIT: u64 = 3_215_031_751;

pub(super) fn is_prime(number: i64) -> bool {
    let Ok(number @ 2..) = u64::try_from(number) else { return false };
    if let Some(&factor) = BASES.iter().find(|&&base| number.is_multiple_of(base)) {
        return number == factor;
    }
    let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(number)) as u64;
    let twos = (number - 1).trailing_zeros();
    BASES[..if number < FOUR_BASES_LIMIT { 4 } else { 12 }].iter().all(|&base| {
        let (mut residue, mut square, mut exponent) = (1, base, (number - 1) >> twos);
        while exponent > 0 {
            if exponent & 1 == 1 {
                residue = times(residue, square);
            }
            (square, exponent) = (times(square, square), exponent >> 1);
        }
        let mut squares =
            std::iter::successors(Some(residue), |&last| Some(times(last, last))).take(twos as usize);
        residue == 1 || squares.any(|square| square == number - 1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_trial_division_and_rejects_pseudoprimes() {
        for number in -5..20_000_i64 {
            let naive = number > 1 && (2..).take_while(|d| d * d <= number).all(|d| number % d != 0);
            assert_eq!(is_prime(number), naive, "{number}");
        }
        assert!(![3_215_031_751, 3_825_123_056_546_413_051, i64::MAX].into_iter().any(is_prime));
        assert!([998_244_353, (1 << 61) - 1, i64::MAX - 24].into_iter().all(is_prime));
    }
}
