//! Explains the limits that Cairn inherited from the shell, when they are too low for a program.

use rustix::process::{Resource, getrlimit};

use super::rlimits::{OPEN_FILES, stack_size};
use crate::run::job::{End, Limits, Outcome};
use crate::run::launch::{Launch, Role};
use crate::run::watch::MAX_THREADS;
use crate::text::{grouped, show_size};

const CRASHES: [&str; 3] = ["internal compiler error", "terminated with signal", "signal terminated"];

const ADVICE: &str = "start Cairn from a shell that does not have this limit";

/// A limit of the system that Cairn inherited, and that is lower than a launch needs.
struct LowLimit {
    description: String,
    value: u64,
    /// Whether a run may have failed because of a limit with this value.
    may_have_caused: fn(&Outcome, u64) -> bool,
}

/// The low limit that may have made this run fail.
pub(in crate::run) fn low_limit(launch: &Launch, outcome: &Outcome) -> Option<String> {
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

/// The inherited limits that are too low for this launch.
fn low_limits(launch: &Launch) -> Vec<LowLimit> {
    let limits = launch.limits;
    // A virtual machine reserves much more than it uses.
    let reserve: u64 = if launch.limit_address_space { 1 << 30 } else { 8 << 30 };
    let address_space = match launch.role {
        Role::Program | Role::ForkServer => limits.memory.saturating_mul(4).saturating_add(reserve),
        Role::Compiler | Role::Script => limits.memory + reserve,
    };
    let seconds = |count| format!("{count} s");
    type Row = (Resource, char, &'static str, u64, fn(u64) -> String, fn(&Outcome, u64) -> bool);
    let rows: [Row; 7] = [
        (Resource::Stack, 's', "the stack", stack_size(launch), show_size, may_have_overflowed),
        (Resource::As, 'v', "the address space", address_space, show_size, |run, _| run.has_crashed()),
        (Resource::Data, 'd', "the data segment", address_space, show_size, |run, _| run.has_crashed()),
        (Resource::Cpu, 't', "the CPU time", limits.time.as_secs() + 1, seconds, |run, _| {
            matches!(run.end, End::Signalled(libc::SIGKILL | libc::SIGXCPU))
        }),
        (Resource::Fsize, 'f', "the size of a file", limits.output, show_size, |run, limit| {
            run.stdout.size() >= limit || run.end == End::OutputLimit || run.stderr_has("File too large")
        }),
        (Resource::Nofile, 'n', "the number of open files", OPEN_FILES, grouped, |run, _| {
            run.stderr_has("Too many open files")
        }),
        (Resource::Nproc, 'u', "the number of threads", 2 * MAX_THREADS, grouped, |run, _| {
            ["t new thread", "native thread", "temporarily unavailable"].iter().any(|it| run.stderr_has(it))
        }),
    ];
    let low = |(resource, flag, what, needed, show, may_have_caused): Row| {
        let value = getrlimit(resource).maximum.filter(|&value| value < needed)?;
        let description = format!("`ulimit -{flag}` limits {what} to {}", show(value));
        Some(LowLimit { description, value, may_have_caused })
    };
    rows.into_iter().filter_map(low).collect()
}

fn may_have_overflowed(run: &Outcome, stack: u64) -> bool {
    // macOS never allows a large stack, so there a crash is doubtful only if the stack can have been full.
    let is_possible = cfg!(target_os = "linux") || run.memory >= stack / 2;
    (is_possible && matches!(run.end, End::Signalled(libc::SIGSEGV | libc::SIGBUS)))
        || run.stderr_has("has overflowed its stack")
}
