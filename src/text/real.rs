//! Decimal numbers of any length and magnitude.
//!
//! The grammar is an optional sign, digits with an optional point (digits on at least one side of
//! it), and an optional exponent. `nan`, `inf`, hexadecimal and `1e` are not numbers.

/// The number `value` × 10^`scale`. The scale is 0 for every number that fits in an `f64`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Real {
    value: f64,
    scale: i64,
}

impl Real {
    #[inline]
    pub(crate) fn parse(token: &[u8]) -> Option<Self> {
        match short_decimal(token) {
            Some(value) => Some(Self { value, scale: 0 }),
            None => Self::parse_any(token),
        }
    }

    fn parse_any(token: &[u8]) -> Option<Self> {
        // The standard library has the same grammar, except that it also accepts `nan` and `inf`.
        if token.len() < 64 {
            let value: f64 = str::from_utf8(token).ok()?.parse().ok()?;
            if value.is_normal() || token.iter().all(|byte| b"0.-".contains(byte)) {
                return Some(Self { value, scale: 0 });
            }
        }
        let mut parser = NumberParser::default();
        parser.feed(token);
        parser.real()
    }

    /// The nearest `f64`, which may be zero or infinite.
    #[inline]
    pub(crate) fn value(self) -> f64 {
        shifted(self.value, self.scale)
    }

    /// Whether it is within `absolute` of `expected`, or within `relative` times its magnitude.
    #[inline]
    pub(crate) fn is_near(self, expected: Self, absolute: f64, relative: f64) -> bool {
        // At the scale of the larger number nothing overflows, and anything that underflows is negligible.
        let nonzero = [self, expected].into_iter().filter(|real| real.value != 0.0);
        let unit = nonzero.map(|real| real.scale).max().unwrap_or(0);
        let [found, expected] = [self, expected].map(|real| shifted(real.value, real.scale - unit));
        let error = (found - expected).abs();
        error <= shifted(absolute, -unit) || error <= relative * expected.abs()
    }
}

/// The fast path for up to 15 digits without an exponent. The digits and the power of ten are both exact in
/// an `f64`, so one division gives the correctly rounded value.
#[inline(always)]
fn short_decimal(token: &[u8]) -> Option<f64> {
    const POWERS: [f64; 15] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
    let unsigned = token.strip_prefix(b"-").unwrap_or(token);
    if unsigned.len() > POWERS.len() || !unsigned.first()?.is_ascii_digit() {
        return None;
    }
    let (mut digits, mut decimals) = (0i64, None);
    for (at, &byte) in unsigned.iter().enumerate() {
        match byte {
            b'0'..=b'9' => digits = digits * 10 + i64::from(byte - b'0'),
            b'.' if decimals.is_none() => decimals = Some(unsigned.len() - at - 1),
            _ => return None,
        }
    }
    let value = digits as f64 / POWERS[decimals.unwrap_or(0)];
    Some(if unsigned.len() < token.len() { -value } else { value })
}

#[inline]
fn shifted(value: f64, places: i64) -> f64 {
    if places == 0 || value == 0.0 {
        return value;
    }
    // It multiplies twice, because the power alone may overflow when the result does not.
    let places = places.clamp(-1000, 1000) as i32;
    value * 10f64.powi(places / 2) * 10f64.powi(places - places / 2)
}

/// Significant digits after this many cannot change how an `f64` is rounded.
const KEPT_DIGITS: usize = 800;
const MAX_EXPONENT: i64 = 1 << 58;

#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    Start,
    Integer,
    Fraction,
    ExponentStart,
    ExponentSigned,
    Exponent,
    Malformed,
}

/// Parses a number from a token that arrives in pieces, in bounded memory.
#[derive(Default)]
pub(crate) struct NumberParser {
    part: Part,
    negative: bool,
    has_digits: bool,
    /// The digits from the first nonzero one. The value is 0.`digits` × 10^`point`.
    digits: String,
    point: i64,
    exponent: i64,
    exponent_negative: bool,
}

impl NumberParser {
    pub(crate) fn feed(&mut self, piece: &[u8]) {
        use Part::*;
        for &byte in piece {
            self.part = match (self.part, byte) {
                (Malformed, _) => return,
                (Start, b'+' | b'-') => {
                    self.negative = byte == b'-';
                    Integer
                }
                (Start | Integer, b'0'..=b'9') => {
                    self.push(byte);
                    self.point += i64::from(!self.digits.is_empty());
                    Integer
                }
                (Start | Integer, b'.') => Fraction,
                (Fraction, b'0'..=b'9') => {
                    self.push(byte);
                    self.point -= i64::from(self.digits.is_empty());
                    Fraction
                }
                (Integer | Fraction, b'e' | b'E') => ExponentStart,
                (ExponentStart, b'+' | b'-') => {
                    self.exponent_negative = byte == b'-';
                    ExponentSigned
                }
                (ExponentStart | ExponentSigned | Exponent, b'0'..=b'9') => {
                    self.exponent = (self.exponent * 10 + i64::from(byte - b'0')).min(MAX_EXPONENT);
                    Exponent
                }
                _ => Malformed,
            };
        }
    }

    fn push(&mut self, digit: u8) {
        self.has_digits = true;
        // One extra digit records that a nonzero digit was dropped.
        let kept = if digit == b'0' { 1..KEPT_DIGITS } else { 0..KEPT_DIGITS + 1 };
        if kept.contains(&self.digits.len()) {
            self.digits.push(char::from(digit));
        }
    }

    /// Whether the number has no decimal point and no exponent.
    pub(crate) fn is_integer(&self) -> bool {
        self.has_digits && self.part == Part::Integer
    }

    /// Whether two integers are known to be equal. A plus sign and leading zeros make no difference.
    pub(crate) fn is_same_integer(&self, other: &Self) -> bool {
        let same_sign = self.negative == other.negative || self.digits.is_empty();
        same_sign
            && self.point == other.point
            && self.digits == other.digits
            && self.digits.len() <= KEPT_DIGITS
    }

    pub(crate) fn real(&self) -> Option<Real> {
        if !self.has_digits || !matches!(self.part, Part::Integer | Part::Fraction | Part::Exponent) {
            return None;
        }
        let scale = self.point + if self.exponent_negative { -self.exponent } else { self.exponent };
        let sign = if self.negative { "-" } else { "" };
        let times_ten_to = |power: i64| format!("{sign}0.{}e{power}", self.digits).parse::<f64>().ok();
        let value = times_ten_to(scale.clamp(-400, 400))?;
        if value.is_normal() || self.digits.is_empty() {
            return Some(Real { value, scale: 0 });
        }
        Some(Real { value: times_ten_to(0)?, scale })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    fn real(token: &str) -> Real {
        Real::parse(token.as_bytes()).unwrap()
    }

    #[test]
    fn only_decimal_numbers_parse() {
        for token in
            ["", ".", "-", "e1", ".e1", "1e", "1e+", "0x10", "nan", "inf", "-infinity", "1.2.3", "1\0"]
        {
            assert_eq!(Real::parse(token.as_bytes()), None, "{token:?}");
        }
        for (token, value) in [("+1e0", 1.0), (".5", 0.5), ("01.", 1.0), ("-0.0", 0.0), ("+0e999", 0.0)] {
            assert_eq!(real(token).value(), value);
        }
    }

    #[test]
    fn the_fast_path_the_standard_library_and_parsing_in_pieces_give_the_same_number() {
        let mut random = Random::new("real");
        let bits = |real: Option<Real>| real.map(|real| real.value.to_bits());
        for (alphabet, longest) in [("00123456789999.-", 17), ("0000112345678999..e-+", 22)].repeat(50_000) {
            let length = random.index(longest + 1);
            let token = random.string(length, alphabet).into_bytes();
            let (parsed, mut parser) = (Real::parse(&token), NumberParser::default());
            assert_eq!(bits(parsed), bits(Real::parse_any(&token)), "{}", token.escape_ascii());
            token.chunks(3).for_each(|piece| parser.feed(piece));
            assert_eq!(parser.real(), parsed, "{}", token.escape_ascii());
        }
    }

    #[test]
    fn numbers_outside_the_range_of_f64_are_compared_correctly() {
        assert!(real("10e399").is_near(real("1e400"), 0.0, 0.0));
        assert!(real("0.99999999e400").is_near(real("1e400"), 0.0, 1e-6));
        assert!(!real("1e401").is_near(real("1e400"), 1e-6, 1e-6));
        assert!(!real("0").is_near(real("1e400"), 1e-6, 1e-6));
        assert!(!real("1e-20000").is_near(real("0"), 0.0, 0.0));
        assert!(real("1e-20000").is_near(real("0"), 1e-9, 0.0));
        assert_eq!(real(&format!("0.{}25e5000", "0".repeat(5000))).value(), 0.25);
    }
}
