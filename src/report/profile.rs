//! The profile of a set of tests, as lines for a terminal.

use unicode_width::UnicodeWidthStr;

use super::show_milliseconds;
use super::terminal::padded;
use crate::audit::profile::{Block, NeverTaken, Profile};
use crate::text::{counted, grouped, printable};

const BAR_WIDTH: usize = 20;
const SHOWN_BRANCHES: usize = 6;

/// Each part of the profile, with its label.
pub(super) fn facts(profile: &Profile) -> Vec<(&'static str, String)> {
    let mut facts = Vec::from_iter((!profile.answers.is_empty()).then(|| ("answers", answers(profile))));
    if let Some(branches) = &profile.branches {
        let (missed, total) = (&branches.never_taken, branches.total);
        let mut lines = vec![format!("{} of {total} in the reference solution are taken", total - missed.len())];
        lines.extend(missed.iter().take(SHOWN_BRANCHES).map(never_taken));
        lines.extend((missed.len() > SHOWN_BRANCHES).then(|| format!("and {} more", missed.len() - SHOWN_BRANCHES)));
        let untraced = Some(branches.untraced_tests).filter(|&tests| tests > 0 && !missed.is_empty());
        lines.extend(untraced.map(|tests| format!("this leaves out {} that took too long to follow", counted(tests, "test"))));
        facts.push(("branches", lines.join("\n")));
    }
    let slowest = profile.slowest.iter().map(|it| format!("{}: {}", show_milliseconds(it.cpu_ms), printable(it.test.as_bytes())));
    facts.extend(slowest.map(|line| ("slowest", line)));
    facts
}

/// A bar for each kind of answer.
fn answers(profile: &Profile) -> String {
    let most = profile.answers.iter().map(|count| count.total()).max().unwrap_or(1);
    let width = profile.answers.iter().map(|count| count.kind.width()).max().unwrap_or(0);
    let has_large = profile.answers.iter().any(|count| count.large > 0);
    let digits = grouped(most as u64).len();
    let lines = profile.answers.iter().map(|count| {
        let bar = padded(&"#".repeat((count.total() * BAR_WIDTH).div_ceil(most)), BAR_WIDTH);
        let large = if has_large { format!(" ({} in large tests)", grouped(count.large as u64)) } else { String::new() };
        format!("{}  {bar} {:>digits$}{large}", padded(&count.kind, width), grouped(count.total() as u64))
    });
    Vec::from_iter(lines).join("\n")
}

fn never_taken(branch: &NeverTaken) -> String {
    let what = match branch.block {
        Block::If => "is never true",
        Block::Else => "is never reached",
        Block::Loop => "never repeats",
    };
    format!("line {} {what}: {}", branch.line, branch.code)
}
