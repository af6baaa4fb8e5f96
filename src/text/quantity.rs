//! Formats times, sizes and counts for people.

use std::time::Duration;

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
    fn quantities_are_formatted_briefly() {
        assert_eq!(show_time(Duration::from_millis(10_000)), "10 s");
        assert_eq!([show_size(0), show_size(100), show_size(3584)], ["0 B", "100 B", "3.5 KiB"]);
        assert_eq!(counted(1_743_012, "game"), "1,743,012 games");
    }
}
