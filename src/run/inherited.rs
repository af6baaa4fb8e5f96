//! Explains the limits that Cairn inherited from the shell, when they are too low for a program.

use super::job::{Limits, Outcome};
use super::launch::{Launch, LowLimit, Role};
use super::platform::low_limits;

const CRASHES: [&str; 3] = ["internal compiler error", "terminated with signal", "signal terminated"];

const ADVICE: &str = "start Cairn from a shell that does not have this limit";

/// The low limit that may have made this run fail.
pub(super) fn low_limit(launch: &Launch, outcome: &Outcome) -> Option<String> {
    // A compiler reports the crash of one of its processes in its own words.
    let has_crashed = launch.role == Role::Compiler && CRASHES.iter().any(|it| outcome.stderr_has(it));
    let may_be_cause = |it: &LowLimit| has_crashed || (it.may_have_caused)(outcome, it.value);
    let limit = low_limits(launch).into_iter().find(may_be_cause)?;
    Some(format!("{}, which may be the cause; {ADVICE}", limit.description))
}

/// A warning for each limit that is too low for the programs of a problem.
pub(crate) fn limit_warnings() -> Vec<String> {
    let limits = low_limits(&Launch { limits: Limits::JURY, ..Launch::default() });
    limits.iter().map(|it| format!("{}, so a correct program may fail; {ADVICE}", it.description)).collect()
}
