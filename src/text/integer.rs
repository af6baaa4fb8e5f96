//! Reads and writes canonical 64-bit integers, which have no plus sign, no leading zero and no `-0`.

/// The number of bytes that [`leading_integer`] looks at.
pub(super) const LOOKAHEAD: usize = 24;

/// The value of `token`, if it is a canonical integer that fits in 64 bits.
pub(crate) fn parse_integer(token: &[u8]) -> Option<i64> {
    match token {
        [b'0'] | [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..] => str::from_utf8(token).ok()?.parse().ok(),
        _ => None,
    }
}

/// The value and length of the canonical integer at the start of `bytes`, read eight digits at a time. It
/// also returns `None` for more than 15 digits, which [`parse_integer`] handles, and for a minus sign unless
/// `is_signed`. Without a sign, the processor need not wait for the first byte before it reads the digits.
#[inline(always)]
pub(super) fn leading_integer(bytes: &[u8; LOOKAHEAD], is_signed: bool) -> Option<(i64, usize)> {
    if is_signed { integer_after(bytes, usize::from(bytes[0] == b'-')) } else { integer_after(bytes, 0) }
}

/// `sign` is 1 if the first byte is a minus sign, and 0 otherwise.
#[inline(always)]
fn integer_after(bytes: &[u8; LOOKAHEAD], sign: usize) -> Option<(i64, usize)> {
    const POWERS: [u64; 8] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000];
    let (mut value, mut digits) = leading_digits(*bytes[sign..].first_chunk()?);
    if digits == 8 {
        let (low, more) = leading_digits(*bytes[sign + 8..].first_chunk()?);
        value = value * POWERS.get(more)? + low;
        digits += more;
    }
    if digits == 0 || (bytes[sign] == b'0' && sign + digits > 1) {
        return None;
    }
    let value = value as i64;
    Some((if sign == 1 { -value } else { value }, sign + digits))
}

/// The value and the number of the digits at the start of `bytes`.
#[inline(always)]
fn leading_digits(bytes: [u8; 8]) -> (u64, usize) {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let lanes = u64::from_le_bytes(bytes) ^ (0x30 * EACH);
    // A byte above 9 gets its top bit set. A carry only affects the bytes after the first such byte.
    let not_digits = (lanes.wrapping_add(0x76 * EACH) | lanes) & (0x80 * EACH);
    let count = not_digits.trailing_zeros() / 8;
    let ones = lanes.checked_shl(64 - 8 * count).unwrap_or(0);
    let twos = (ones.wrapping_mul((10 << 8) + 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul((100 << 16) + 1) >> 16) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul((10_000 << 32) + 1) >> 32, count as usize)
}

/// The four digits of every number below 10,000.
static DIGITS: [[u8; 4]; 10_000] = {
    let (mut table, mut at) = ([[0; 4]; 10_000], 0);
    while at < 40_000 {
        table[at / 4][at % 4] = b'0' + (at / 4 / [1000, 100, 10, 1][at % 4] % 10) as u8;
        at += 1;
    }
    table
};

/// Appends `value`. Up to 16 digits are assembled in registers and stored in one step, which is faster than a
/// copy of variable length.
#[inline(always)]
pub(crate) fn push_integer(out: &mut Vec<u8>, value: i64) {
    let magnitude = value.unsigned_abs();
    if magnitude >= EIGHT * EIGHT {
        return out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
    }
    if value < 0 {
        out.push(b'-');
    }
    let (digits, length) = sixteen_digits(magnitude);
    out.extend_from_slice(&digits);
    out.truncate(out.len() - (16 - length));
}

/// Appends each value and a space. It reserves the room once for all of them.
pub(crate) fn push_spaced_integers(out: &mut Vec<u8>, values: &[i64]) {
    const ROOM: usize = 24;
    const BATCH: usize = 256;
    let mut text = [0; ROOM * BATCH];
    for batch in values.chunks(BATCH) {
        let mut end = 0;
        for &value in batch {
            let (place, sign, magnitude) =
                (&mut text[end..end + ROOM], usize::from(value < 0), value.unsigned_abs());
            place[0] = b'-';
            let mut length = sign;
            if magnitude < EIGHT * EIGHT {
                let (digits, count) = sixteen_digits(magnitude);
                place[sign..sign + 16].copy_from_slice(&digits);
                length += count;
            } else {
                let mut buffer = itoa::Buffer::new();
                let digits = buffer.format(magnitude).as_bytes();
                place[sign..sign + digits.len()].copy_from_slice(digits);
                length += digits.len();
            }
            place[length] = b' ';
            end += length + 1;
        }
        out.extend_from_slice(&text[..end]);
    }
}

const EIGHT: u64 = 100_000_000;

/// The digits of a number below 10^16, followed by padding, and how many there are.
#[inline(always)]
fn sixteen_digits(magnitude: u64) -> ([u8; 16], usize) {
    let four = |part: u64| u128::from(u32::from_le_bytes(DIGITS[part as usize]));
    let eight = |part: u64| four(part / 10_000) | four(part % 10_000) << 32;
    let digits = eight(magnitude / EIGHT) | eight(magnitude % EIGHT) << 64;
    // The last digit stays even if it is 0.
    let zeros = ((digits ^ u128::from_le_bytes([b'0'; 16])) | 1 << 120).trailing_zeros() as usize / 8;
    ((digits >> (8 * zeros)).to_le_bytes(), 16 - zeros)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_are_written_as_the_standard_library_writes_them() {
        let mut random = crate::Random::new("digits");
        let powers = (0..=18).flat_map(|power| [-1, 0, 1].map(|step| 10i64.pow(power) + step));
        let halves = (0..10_000).map(|half| half * 10_001);
        let any = (0..20_000).map(|_| random.next_u64() as i64 >> random.int(0..=63));
        for value in powers.chain(halves).chain(any).chain([i64::MIN, i64::MAX]) {
            let mut written = b"7 ".to_vec();
            push_integer(&mut written, value);
            assert_eq!(written, format!("7 {value}").as_bytes());
        }
    }

    #[test]
    fn only_canonical_integers_parse() {
        for token in ["", "-", "03", "+3", "3.0", "-0", "1e3", "9223372036854775808", "1\0"] {
            assert_eq!(parse_integer(token.as_bytes()), None, "{token:?}");
        }
        for value in [0, 7, -7, i64::MAX, i64::MIN] {
            assert_eq!(parse_integer(value.to_string().as_bytes()), Some(value));
        }
    }
}
