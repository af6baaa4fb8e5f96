//! Parses times and amounts of memory, such as `1.5s` and `256MB`.

use std::time::Duration;

use crate::error::{Error, Result};

const MIB: f64 = (1 << 20) as f64;

/// Parses a positive number with a unit, and multiplies it by the factor of that unit.
fn measure(text: &str, factor: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    let text = text.trim().to_lowercase();
    let unit_at = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    let (number, unit) = text.split_at(unit_at);
    let amount = (number.parse::<f64>().ok()? * factor(unit.trim())?).round();
    (1.0..1e15).contains(&amount).then_some(amount)
}

/// Parses `1s`, `1500 ms`, `2min`, or a number of seconds without a unit.
pub(crate) fn parse_time(text: &str) -> Result<Duration> {
    let milliseconds = measure(text, |unit| match unit {
        "ms" | "msec" | "millisecond" | "milliseconds" | "毫秒" => Some(1.0),
        "" | "s" | "sec" | "secs" | "second" | "seconds" | "秒" => Some(1e3),
        "m" | "min" | "minute" | "minutes" => Some(60e3),
        _ => None,
    });
    milliseconds.map(|amount| Duration::from_millis(amount as u64)).ok_or_else(|| {
        Error::tool(format!("`{text}` is not a valid time")).help("write it as 1s, 1.5s or 1500ms")
    })
}

/// Parses `256MiB`, `256 MB`, `1g`, or a number of MiB without a unit. As on judges, 1 KB is 1024 bytes.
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

/// Like [`parse_time`], for a time limit. On other judges a number without a unit is in milliseconds, and a
/// wrong guess would change verdicts, so a large one is an error.
pub(crate) fn parse_time_limit(text: &str) -> Result<Duration> {
    let (time, text) = (parse_time(text)?, text.trim());
    if time.as_secs() >= 100 && text.parse::<f64>().is_ok() {
        return Err(Error::tool("a number without a unit is in seconds, so this time limit is very long")
            .help(format!("write \"{text}ms\" or \"{text}s\"")));
    }
    Ok(time)
}

/// Like [`parse_memory`], for a memory limit. The range check catches a number that was meant as KB or bytes.
pub(crate) fn parse_memory_limit(text: &str) -> Result<u64> {
    Some(parse_memory(text)?).filter(|bytes| (4 << 20..=16 << 30).contains(bytes)).ok_or_else(|| {
        Error::tool("the memory limit must be from 4 MiB to 16 GiB").help("give it a unit, as in \"256MiB\"")
    })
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
}
