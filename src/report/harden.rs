//! What `harden` found, as a terminal shows it.

use unicode_width::UnicodeWidthStr;

use super::stress::input_lines;
use super::terminal::{fact, padded};
use crate::audit::harden::{Gap, Hardened, MutantCounts};
use crate::audit::keep::Kept;
use crate::error::Result;
use crate::text::{Paint, counted, printable};

/// Of the mutants that one missing test would catch.
const SHOWN_MUTANTS: usize = 3;

/// A heading, its meaning if that needs saying, and its figure.
type Column = (&'static str, &'static str, fn(&MutantCounts) -> usize);

const COLUMNS: [Column; 10] = [
    ("mutants", "", |tally| tally.mutants),
    ("caught", "", |tally| tally.caught),
    ("slow", "stopped on a test for running or printing far more than the solution", |tally| tally.too_slow),
    ("gaps", "", |tally| tally.gaps),
    ("alike", "passed the tests and all fresh inputs, so most likely right programs", |tally| {
        tally.not_separated
    }),
    ("erratic", "failed a fresh input, but not on every run", |tally| tally.erratic),
    ("same", "compiled to the same code as the solution or another mutant", |tally| tally.same_program),
    ("invalid", "did not compile", |tally| tally.not_compiled),
    ("pending", "passed the tests, and time ran out among the fresh inputs", |tally| tally.pending),
    ("untried", "time ran out before they met the tests", |tally| tally.untried),
];

/// `kept` says where each gap's test went, if they were kept.
pub(crate) fn terminal(hardened: &Hardened, kept: &[Kept]) -> Result<String> {
    let mut text = String::new();
    for (index, found) in hardened.gaps.iter().enumerate() {
        text += &gap(index + 1, found, kept.get(index))?;
    }
    text += &table(&hardened.solutions);
    for passed in &hardened.skipped {
        text += &fact("left out", &printable(format!("{}: {}", passed.path, passed.reason).as_bytes()));
    }
    let sum = |figure: fn(&MutantCounts) -> usize| hardened.solutions.iter().map(figure).sum::<usize>();
    let (all, gaps) = (sum(|tally| tally.mutants), sum(|tally| tally.gaps));
    let open = sum(|tally| tally.untried + tally.pending);
    let tried = counted(all - open, "mutant");
    text += "\n";
    if open > 0 {
        text += &format!("{}: {open} of {} to go", Paint::Caution.on("unfinished"), counted(all, "mutant"));
        if hardened.runs_left > 0 {
            text += &format!(", with {} left for the pending", counted(hardened.runs_left, "run"));
        }
        text += "; run it again to go on, or give it more --time\n";
    }
    Ok(match hardened.gaps.len() {
        0 if open > 0 => text,
        0 => format!("{text}{} among {tried}\n", Paint::Good.on("no gap")),
        tests => {
            let (gaps, tests) = (Paint::Bad.on(counted(gaps, "gap")), counted(tests, "test"));
            let remedy = if kept.is_empty() {
                format!("--keep adds {tests} for them")
            } else {
                format!("added {tests}")
            };
            format!("{text}{gaps} among {tried}: {remedy}\n")
        }
    })
}

fn gap(number: usize, gap: &Gap, kept: Option<&Kept>) -> Result<String> {
    let heading = Paint::Bad.on(format!("missing test {number}"));
    let mut text = format!("{heading} catches {} that no test does\n", counted(gap.mutants.len(), "mutant"));
    text += &fact("input", &input_lines(&gap.test.input)?);
    text += &fact("found by", &printable(gap.test.name.as_bytes()));
    for mutant in gap.mutants.iter().take(SHOWN_MUTANTS) {
        let (path, change) = (printable(mutant.path.as_bytes()), &mutant.change);
        let place = format!("{path}:{}: {} gets {}", change.line, change.kind.words(), mutant.verdict);
        text += &fact("mutant", &format!("{place}\n- {}\n+ {}", change.before, change.after));
    }
    if let Some(more @ 1..) = gap.mutants.len().checked_sub(SHOWN_MUTANTS) {
        text += &fact("", &format!("and {more} more, which --json lists"));
    }
    let facts = kept.into_iter().flat_map(Kept::facts);
    text.extend(facts.map(|(label, content)| fact(label, &printable(content.as_bytes()))));
    Ok(text + "\n")
}

/// A column of zeros is left out, unless it is one of those that need no explaining.
fn table(solutions: &[MutantCounts]) -> String {
    let is_shown =
        |(_, meaning, figure): &&Column| meaning.is_empty() || solutions.iter().any(|it| figure(it) > 0);
    let columns: Vec<&Column> = COLUMNS.iter().filter(is_shown).collect();
    let name = |tally: &MutantCounts| printable(tally.path.rsplit('/').next().unwrap_or_default().as_bytes());
    let width = solutions.iter().map(|tally| name(tally).width()).max().unwrap_or(0);
    let headings: String = columns.iter().map(|(heading, ..)| format!("{heading:>9}")).collect();
    let mut text = format!("{}{}\n", padded("", width), Paint::Faint.on(headings));
    for tally in solutions {
        let figures: String = columns.iter().map(|(.., figure)| format!("{:>9}", figure(tally))).collect();
        text += &format!("{}{figures}\n", padded(&name(tally), width));
    }
    let explained = columns.iter().filter(|(_, meaning, _)| !meaning.is_empty());
    text + "\n" + &explained.map(|(heading, meaning, _)| fact(heading, meaning)).collect::<String>()
}
