//! Times, sizes and counts as people write and read them.

use std::time::Duration;

use crate::error::{Error, Result};

const MIB: f64 = (1 << 20) as f64;

/// A positive number times the factor of the unit after it.
fn measure(text: &str, factor: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    let text = text.trim().to_lowercase();
    let unit_at = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    let (number, unit) = text.split_at(unit_at);
    let amount = (number.parse::<f64>().ok()? * factor(unit.trim())?).round();
    (1.0..1e15).contains(&amount).then_some(amount)
}

/// Reads `1s`, `1500 ms`, `2min` or a bare number of seconds.
pub(crate) fn parse_time(text: &str) -> Result<Duration> {
    let milliseconds = measure(text, |unit| match unit {
        "ms" | "msec" | "millisecond" | "milliseconds" | "毫秒" => Some(1.0),
        "" | "s" | "sec" | "secs" | "second" | "seconds" | "秒" => Some(1e3),
        "m" | "min" | "minute" | "minutes" => Some(60e3),
        _ => None,
    });
    milliseconds.map(|amount| Duration::from_millis(amount as u64)).ok_or_else(|| {
        Error::tool(format!("`{text}` is not a length of time")).help("write it as 1s, 1.5s or 1500ms")
    })
}

/// Reads `256MiB`, `256 MB`, `1g` or a bare number of MiB. As on every judge, units are binary.
pub(crate) fn parse_memory(text: &str) -> Result<u64> {
    let bytes = measure(text, |unit| match unit {
        "b" | "bytes" => Some(1.0),
        "k" | "kb" | "kib" | "kilobytes" => Some(1024.0),
        "" | "m" | "mb" | "mib" | "megabytes" => Some(MIB),
        "g" | "gb" | "gib" | "gigabytes" => Some(1024.0 * MIB),
        _ => None,
    });
    bytes.map(|amount| amount as u64).ok_or_else(|| {
        Error::tool(format!("`{text}` is not an amount of memory")).help("write it as 256MiB or 1GiB")
    })
}

/// [`parse_time`] for a program's limit. Other judges count a bare number in milliseconds, and a
/// guess would change verdicts.
pub(crate) fn parse_time_limit(text: &str) -> Result<Duration> {
    let (time, text) = (parse_time(text)?, text.trim());
    if time.as_secs() >= 100 && text.parse::<f64>().is_ok() {
        return Err(Error::tool("a bare number is in seconds, which makes this very long")
            .help(format!("write \"{text}ms\" or \"{text}s\"")));
    }
    Ok(time)
}

/// [`parse_memory`] for a program's limit, which other judges count in kilobytes or bytes.
pub(crate) fn parse_memory_limit(text: &str) -> Result<u64> {
    Some(parse_memory(text)?).filter(|bytes| (4 << 20..=16 << 30).contains(bytes)).ok_or_else(|| {
        Error::tool("the memory limit must be from 4 MiB to 16 GiB").help("give it a unit, as in \"256MiB\"")
    })
}

fn trimmed(number: f64, decimals: usize) -> String {
    format!("{number:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// `15 ms` or `1.25 s`.
pub(crate) fn show_time(time: Duration) -> String {
    match time.as_millis() {
        short @ ..1000 => format!("{short} ms"),
        _ => format!("{} s", trimmed(time.as_secs_f64(), 2)),
    }
}

/// `12 B`, `3.5 KiB` or `256 MiB`.
pub(crate) fn show_size(bytes: u64) -> String {
    let step = (bytes.max(1).ilog2() / 10).min(3);
    let amount = bytes as f64 / (1u64 << (10 * step)) as f64;
    format!("{} {}", trimmed(amount, 1), ["B", "KiB", "MiB", "GiB"][step as usize])
}

/// `1,743,612`.
pub(crate) fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 test` or `1,200 tests`, for a noun with a regular plural.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(0);
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_are_read_as_people_write_them() {
        for text in ["1500ms", "1.5", " 1.5 S", "1.5 seconds"] {
            assert_eq!(parse_time(text).unwrap(), Duration::from_millis(1500));
        }
        for text in ["256MB", "256 m", "256MiB", "256", "262144 KB", "0.25g"] {
            assert_eq!(parse_memory(text).unwrap(), 256 << 20);
        }
        for text in ["", "0", "-1", "1,5", "fast", "1e99", "1.2.3"] {
            assert!(parse_time(text).is_err() && parse_memory(text).is_err(), "{text}");
        }
    }

    #[test]
    fn figures_are_short() {
        assert_eq!(show_time(Duration::from_millis(10_000)), "10 s");
        assert_eq!([show_size(0), show_size(100), show_size(3584)], ["0 B", "100 B", "3.5 KiB"]);
        assert_eq!(counted(1_743_012, "game"), "1,743,012 games");
    }
}
