//! What `stress` found, as a terminal shows it.

use super::show_milliseconds;
use super::terminal::{fact, failure};
use crate::audit::stress::{Counterexample, State, Stressed};
use crate::error::Result;
use crate::files::Blob;
use crate::text::{Paint, counted, grouped, printable, printable_lines, show_size};

/// An input of up to this many bytes and lines is shown whole.
const SHOWN: (usize, usize) = (1000, 24);

/// The input as printable lines, or the start of a long one.
pub(super) fn input_lines(input: &Blob) -> Result<String> {
    let bytes = input.bytes()?;
    let whole = bytes.strip_suffix(b"\n").unwrap_or(&bytes);
    let end = memchr::memchr_iter(b'\n', whole).nth(SHOWN.1 - 1).unwrap_or(whole.len()).min(SHOWN.0);
    let more =
        if end < whole.len() { format!("\n… ({} in all)", show_size(input.size())) } else { String::new() };
    Ok(printable_lines(&whole[..end]) + &more)
}

pub(crate) fn terminal(path: &str, stressed: &Stressed) -> Result<String> {
    let Stressed { runs, cases, search_ms, .. } = *stressed;
    let (path, time) = (printable(path.as_bytes()), show_milliseconds(search_ms));
    let effort = format!("{} ({}) in {time}", counted(runs, "run"), counted(cases, "case"));
    let mut text = match &stressed.failure {
        Some(found) => {
            let verdict = Paint::Bad.on(format!("{} {}", found.result.verdict, found.result.verdict.words()));
            format!("{path}: {verdict} after {effort}\n{}", counterexample(found)?)
        }
        None => {
            let rate = grouped(runs as u64 * 1000 / search_ms.max(1));
            format!("{path}: {} in {effort}, {rate} runs a second\n", Paint::Good.on("no failure"))
        }
    };
    if stressed.exhausted {
        text += &fact(
            "note",
            "only its own tests were run: for fresh inputs, the problem needs an input.spec, or {seed} in a recipe",
        );
    }
    if stressed.unconfirmed_timeouts > 0 {
        let count = counted(stressed.unconfirmed_timeouts, "time-out");
        text += &fact(
            "note",
            &format!("{count} did not repeat with nothing else running, so it is near the limit"),
        );
    }
    Ok(text)
}

fn counterexample(found: &Counterexample) -> Result<String> {
    let mut text = failure(&found.result) + "\n";
    // The failure report shows one case, and leaves out a count or a terminator.
    let input = input_lines(&found.test.input)?;
    if found.result.failure.as_ref().is_none_or(|failure| failure.input != input && failure.case.is_some()) {
        text += &fact("in full", &input);
    }
    let (from, to) = (show_size(found.found_bytes), show_size(found.bytes));
    let tries = counted(found.shrinking_runs, "run");
    text += &fact("found by", &printable(found.result.name.as_bytes()));
    text += &match found.state {
        State::Minimal => fact("shrunk", &format!("from {from} to {to} in {tries}")),
        State::OutOfTime => fact(
            "shrunk",
            &format!("from {from} to {to} in {tries}, until time ran out; more --time may make it smaller"),
        ),
        State::NoSpec => fact(
            "note",
            "cannot shrink it, since the problem has no input.spec; this is the shortest that failed",
        ),
        State::Flaky => fact(
            "note",
            "the failure does not repeat on every run of this input: look for uninitialised memory, an index \
             out of bounds, or a use of time or randomness",
        ),
    };
    Ok(text)
}
