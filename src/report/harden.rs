//! The report of `harden` for a terminal.

use super::stress::input_lines;
use super::terminal::fact;
use crate::audit::harden::{Doubt, Gap, Hardened, MutantCounts};
use crate::audit::keep::Kept;
use crate::error::Result;
use crate::text::{Paint, counted, printable};

/// The number of mutants that are shown for one missing test.
const SHOWN_MUTANTS: usize = 3;
const NO_DIFFERENCE: &str = "survived, no difference found";
const ERRATIC: &str = "survived, and failed on a random input, but not on every run";
const PENDING: &str = "survived, but the time ran out before all the random inputs were tried";

/// `kept` says where each missing test was saved, if `--keep` was given.
pub(crate) fn terminal(hardened: &Hardened, kept: &[Kept]) -> Result<String> {
    let mut text = survivors(hardened);
    for (index, found) in hardened.gaps.iter().enumerate() {
        text += &gap(index + 1, found, kept.get(index))?;
    }
    text.extend(hardened.solutions.iter().map(results));
    for skipped in &hardened.skipped {
        text += &format!("skipped {}: {}\n", printable(skipped.path.as_bytes()), skipped.reason);
    }
    let sum = |count: fn(&MutantCounts) -> usize| hardened.solutions.iter().map(count).sum::<usize>();
    let (all, open) = (sum(|counts| counts.mutants), sum(|counts| counts.untried + counts.pending));
    let tried = counted(all - open, "mutant");
    text += "\n";
    if !hardened.survivors.is_empty() {
        let count = Paint::Caution.on(counted(hardened.survivors.len(), "surviving mutant"));
        text += &format!(
            "{count} may be correct or wrong; read the list above, and add a test for each wrong one\n"
        );
    }
    if open > 0 {
        let unfinished = Paint::Caution.on("unfinished");
        text += &format!("{unfinished}: the time ran out with {open} of {} left", counted(all, "mutant"));
        if hardened.runs_left > 0 {
            text += &format!(" (the survivors need {})", counted(hardened.runs_left, "more run"));
        }
        text += "; run the command again to continue, or use a longer --time\n";
    }
    Ok(match hardened.gaps.len() {
        0 if open > 0 => text,
        0 => {
            let caveat = "Finding no gap does not prove that the tests are strong.";
            format!("{text}{} with {tried}\n{caveat}\n", Paint::Good.on("no gap (missing test) was found"))
        }
        count => {
            let (tests, killed) = (Paint::Bad.on(counted(count, "missing test")), sum(|counts| counts.gaps));
            let them = if count == 1 { "it" } else { "them" };
            match kept {
                [] => format!("{text}found {tests} to kill {killed} of {tried}; use --keep to add {them}\n"),
                _ => format!("{text}added {tests} to kill {killed} of {tried}\n"),
            }
        }
    })
}

/// Every survivor for which no missing test was found, grouped by what is known about it.
fn survivors(hardened: &Hardened) -> String {
    let no_difference = match hardened.distinct_inputs {
        Some(count @ 1..) => format!("{NO_DIFFERENCE} on {}", counted(count, "distinct random input")),
        _ => {
            "survived, and no random input was tried; add an input.spec or put {seed} in a recipe".to_owned()
        }
    };
    let mut text = String::new();
    for (doubt, heading) in
        [(Doubt::NotSeparated, &*no_difference), (Doubt::Erratic, ERRATIC), (Doubt::Pending, PENDING)]
    {
        let mut listed = String::new();
        for survivor in hardened.survivors.iter().filter(|survivor| survivor.result == doubt) {
            let (path, change) = (printable(survivor.path.as_bytes()), &survivor.change);
            let place = format!("{path}:{}: with {}", change.line, change.kind.words());
            listed += &fact("mutant", &format!("{place}\n- {}\n+ {}", change.before, change.after));
        }
        if !listed.is_empty() {
            text += &format!("{}\n{listed}\n", Paint::Caution.on(heading));
        }
    }
    text
}

fn gap(number: usize, gap: &Gap, kept: Option<&Kept>) -> Result<String> {
    let heading = Paint::Bad.on(format!("missing test {number}"));
    let mut text = format!("{heading} kills {}\n", counted(gap.mutants.len(), "surviving mutant"));
    text += &fact("input", &input_lines(&gap.test.input)?);
    text += &fact("found by", &printable(gap.test.name.as_bytes()));
    for mutant in gap.mutants.iter().take(SHOWN_MUTANTS) {
        let (path, change) = (printable(mutant.path.as_bytes()), &mutant.change);
        let place =
            format!("{path}:{}: with {}, it gets {}", change.line, change.kind.words(), mutant.verdict);
        text += &fact("mutant", &format!("{place}\n- {}\n+ {}", change.before, change.after));
    }
    if let Some(more @ 1..) = gap.mutants.len().checked_sub(SHOWN_MUTANTS) {
        text += &fact("", &format!("and {more} more; --json lists them all"));
    }
    let facts = kept.into_iter().flat_map(Kept::facts);
    text.extend(facts.map(|(label, content)| fact(label, &printable(content.as_bytes()))));
    Ok(text + "\n")
}

/// One line for each result that at least one mutant of the solution got.
fn results(counts: &MutantCounts) -> String {
    let rows = [
        (counts.caught, "killed by a test"),
        (counts.too_slow, "killed on a test for running much longer or printing much more than the solution"),
        (counts.gaps, "survived, a test is missing"),
        (counts.not_separated, NO_DIFFERENCE),
        (counts.erratic, ERRATIC),
        (counts.pending, PENDING),
        (counts.same_program, "compiled to the same code as the solution or another mutant"),
        (counts.not_compiled, "did not compile"),
        (counts.untried, "did not run, because the time ran out"),
    ];
    let rows =
        rows.iter().filter(|(count, _)| *count > 0).map(|(count, result)| format!("{count:>7}  {result}\n"));
    let heading = format!("{}: {}", printable(counts.path.as_bytes()), counted(counts.mutants, "mutant"));
    format!("{}\n{}", Paint::Strong.on(heading), rows.collect::<String>())
}
