//! Tests 16 bytes at once. Bit `i` of a result belongs to byte `i`.
//!
//! Every x86-64 processor has SSE2. Other machines compute the same results byte by byte.

pub(super) const WIDTH: usize = 16;
pub(super) type Vector = [u8; WIDTH];

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
pub(super) use portable::{equal, within};
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub(super) use sse2::{equal, within};

#[inline(always)]
pub(super) fn equal_to(bytes: &Vector, byte: u8) -> u32 {
    equal(bytes, &[byte; WIDTH])
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod sse2 {
    use std::arch::x86_64::*;

    use super::Vector;

    #[inline(always)]
    pub(in crate::text) fn equal(left: &Vector, right: &Vector) -> u32 {
        // SAFETY: the target has SSE2, and each unaligned load reads exactly its 16-byte array.
        unsafe {
            let (left, right) =
                (_mm_loadu_si128(left.as_ptr().cast()), _mm_loadu_si128(right.as_ptr().cast()));
            _mm_movemask_epi8(_mm_cmpeq_epi8(left, right)) as u32
        }
    }

    #[inline(always)]
    pub(in crate::text) fn within(bytes: &Vector, low: u8, high: u8) -> u32 {
        // SAFETY: the target has SSE2, and the unaligned load reads exactly the 16-byte array.
        unsafe {
            let above = _mm_sub_epi8(_mm_loadu_si128(bytes.as_ptr().cast()), _mm_set1_epi8(low as i8));
            let capped = _mm_min_epu8(above, _mm_set1_epi8((high - low) as i8));
            _mm_movemask_epi8(_mm_cmpeq_epi8(above, capped)) as u32
        }
    }
}

#[cfg(any(test, not(all(target_arch = "x86_64", target_feature = "sse2"))))]
mod portable {
    use super::{Vector, WIDTH};

    #[inline(always)]
    pub(in crate::text) fn equal(left: &Vector, right: &Vector) -> u32 {
        (0..WIDTH).fold(0, |bits, at| bits | u32::from(left[at] == right[at]) << at)
    }

    #[inline(always)]
    pub(in crate::text) fn within(bytes: &Vector, low: u8, high: u8) -> u32 {
        (0..WIDTH).fold(0, |bits, at| bits | u32::from((low..=high).contains(&bytes[at])) << at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn sse2_and_portable_code_give_the_same_results() {
        let mut random = Random::new("lanes");
        for _ in 0..1000 {
            let mut bytes = || std::array::from_fn(|_| *random.pick(b"\0\x08\t\r\x0e /09:\x80\xb0\xff"));
            let (left, right) = (bytes(), bytes());
            assert_eq!(equal(&left, &right), portable::equal(&left, &right));
            for (low, high) in [(b'0', b'9'), (b'\t', b'\r')] {
                assert_eq!(within(&left, low, high), portable::within(&left, low, high));
            }
        }
    }
}
