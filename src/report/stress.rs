//! The report of `stress` for a terminal.

use super::show_milliseconds;
use super::terminal::{fact, failure};
use crate::audit::stress::{Counterexample, State, Stressed};
use crate::error::Result;
use crate::files::Blob;
use crate::text::{Paint, counted, grouped, printable, printable_lines, show_size};

/// An input of up to this many bytes and lines is shown in full.
const SHOWN: (usize, usize) = (1000, 24);
const NO_SPEC: &str = "cannot shrink the input without an input.spec; this is the shortest input that failed";
const FLAKY: &str = "the failure does not repeat on every run of this input; look for uninitialised memory, \
                     an index out of bounds, or a use of the time or of random numbers";

/// The input as printable lines, or the start of a long one.
pub(super) fn input_lines(input: &Blob) -> Result<String> {
    let bytes = input.bytes()?;
    let full = bytes.strip_suffix(b"\n").unwrap_or(&bytes);
    let end = memchr::memchr_iter(b'\n', full).nth(SHOWN.1 - 1).unwrap_or(full.len()).min(SHOWN.0);
    let more = if end < full.len() {
        format!("\n… ({} in total)", show_size(input.size()))
    } else {
        String::new()
    };
    Ok(printable_lines(&full[..end]) + &more)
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
            format!("{path}: {} after {effort}, {rate} runs per second\n", Paint::Good.on("no failure found"))
        }
    };
    let distinct = counted(stressed.distinct_inputs, "distinct input");
    text += &match stressed.failure.is_none() && stressed.distinct_inputs <= runs / 2 {
        true => {
            fact("note", &format!("these runs had only {distinct}; the generators repeat the same inputs"))
        }
        false => fact("tried", &distinct),
    };
    if let Some(size) = stressed.lowered_size {
        let note =
            format!("the reference solution is slow or fails on larger inputs, so --size is {size} of 100");
        text += &fact("note", &note);
    }
    text.extend(stressed.warnings.iter().map(|warning| fact("warning", &printable(warning.as_bytes()))));
    if stressed.exhausted {
        let remedy = "to generate new inputs, add an input.spec or put {seed} in a recipe";
        text += &fact("note", &format!("only the problem's own tests were run; {remedy}"));
    }
    if stressed.unconfirmed_timeouts > 0 {
        let count = counted(stressed.unconfirmed_timeouts, "time-out");
        let note =
            format!("{count} did not repeat when nothing else was running; the time is close to the limit");
        text += &fact("note", &note);
    }
    Ok(text)
}

fn counterexample(found: &Counterexample) -> Result<String> {
    let mut text = failure(&found.result) + "\n";
    // The failure report shows one case, without the number of cases or the terminator.
    let input = input_lines(&found.test.input)?;
    if found.result.failure.as_ref().is_none_or(|failure| failure.input != input && failure.case.is_some()) {
        text += &fact("all input", &input);
    }
    let (from, to) = (show_size(found.found_bytes), show_size(found.bytes));
    let shrunk = format!("from {from} to {to} in {}", counted(found.shrinking_runs, "run"));
    let (label, content) = match found.state {
        State::Minimal => ("shrunk", shrunk),
        State::OutOfTime => {
            ("shrunk", shrunk + "; shrinking stopped early, so more --time may make it smaller")
        }
        State::NoSpec => ("note", NO_SPEC.to_owned()),
        State::Flaky => ("note", FLAKY.to_owned()),
    };
    Ok(text + &fact("found by", &printable(found.result.name.as_bytes())) + &fact(label, &content))
}
