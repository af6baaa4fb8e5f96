//! The profile of a set of tests, as lines of text.

use unicode_width::UnicodeWidthStr;

use super::show_milliseconds;
use super::terminal::padded;
use crate::audit::profile::Profile;
use crate::text::{counted, grouped, printable};

const BAR_WIDTH: usize = 20;
const SHOWN_BRANCHES: usize = 6;

/// Each part of the profile, with its label.
pub(super) fn facts(profile: &Profile) -> Vec<(&'static str, String)> {
    let answers = (!profile.answers.is_empty()).then(|| ("answers", answers(profile)));
    answers.into_iter().chain(facts_without_answers(profile)).collect()
}

/// The length of a bar in the chart of answers, from 0 to 100. A rare kind still shows.
pub(super) fn percent(profile: &Profile, count: usize) -> usize {
    (count * 99).div_ceil(profile.answers.iter().map(|count| count.total()).max().unwrap_or(1))
}

pub(super) fn facts_without_answers(profile: &Profile) -> Vec<(&'static str, String)> {
    let mut facts = Vec::new();
    if let Some(branches) = &profile.branches {
        let (missed, total) = (&branches.never_taken, branches.total);
        let mut lines =
            vec![format!("{} of {total} in the reference solution are taken", total - missed.len())];
        lines.extend(missed.iter().take(SHOWN_BRANCHES).map(ToString::to_string));
        lines.extend(
            (missed.len() > SHOWN_BRANCHES).then(|| format!("and {} more", missed.len() - SHOWN_BRANCHES)),
        );
        let untraced = Some(branches.untraced_tests).filter(|&tests| tests > 0 && !missed.is_empty());
        lines.extend(
            untraced.map(|tests| {
                format!("this leaves out {} that took too long to follow", counted(tests, "test"))
            }),
        );
        facts.push(("branches", lines.join("\n")));
    }
    let slowest = profile
        .slowest
        .iter()
        .map(|it| format!("{}: {}", show_milliseconds(it.cpu_ms), printable(it.test.as_bytes())));
    facts.extend(slowest.map(|line| ("slowest", line)));
    facts
}

/// A bar for each kind of answer.
fn answers(profile: &Profile) -> String {
    let width = profile.answers.iter().map(|count| count.kind.width()).max().unwrap_or(0);
    let has_large = profile.answers.iter().any(|count| count.large > 0);
    let digits = profile.answers.iter().map(|count| grouped(count.total() as u64).len()).max().unwrap_or(0);
    let lines = profile.answers.iter().map(|count| {
        let bar = padded(&"#".repeat((percent(profile, count.total()) * BAR_WIDTH).div_ceil(100)), BAR_WIDTH);
        let large = if has_large {
            format!(" ({} in large tests)", grouped(count.large as u64))
        } else {
            String::new()
        };
        format!("{}  {bar} {:>digits$}{large}", padded(&count.kind, width), grouped(count.total() as u64))
    });
    Vec::from_iter(lines).join("\n")
}
