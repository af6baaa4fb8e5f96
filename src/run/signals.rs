//! The names of signals, or of the crashes on Windows, and why a contest program usually gets each one.

/// The name and the usual cause.
pub(super) fn describe(signal: i32) -> Option<(&'static str, &'static str)> {
    SIGNALS.iter().find(|known| known.0 == signal).map(|&(_, name, cause)| (name, cause))
}

#[cfg(unix)]
const SIGNALS: &[(i32, &str, &str)] = &[
    (
        libc::SIGSEGV,
        "SIGSEGV",
        "an invalid memory access, such as an index out of range or infinite recursion",
    ),
    (libc::SIGABRT, "SIGABRT", "a failed assertion, an uncaught exception or a corrupted heap"),
    (libc::SIGFPE, "SIGFPE", "an integer division by zero"),
    (libc::SIGILL, "SIGILL", "an illegal instruction, often caused by a missing return statement"),
    (libc::SIGTRAP, "SIGTRAP", "a trap, often caused by a missing return statement"),
    (libc::SIGBUS, "SIGBUS", "a misaligned or invalid memory access"),
    (libc::SIGPIPE, "SIGPIPE", "a write to a closed pipe"),
    (libc::SIGKILL, "SIGKILL", "sent by the program itself or by another process"),
    (libc::SIGTERM, "SIGTERM", "sent by the program itself or by another process"),
    (libc::SIGALRM, "SIGALRM", "an alarm that the program set"),
    (libc::SIGSYS, "SIGSYS", "a system call of another architecture"),
];

#[cfg(windows)]
const SIGNALS: &[(i32, &str, &str)] = {
    use windows_sys::Win32::Foundation::*;
    &[
        (
            STATUS_ACCESS_VIOLATION,
            "ACCESS_VIOLATION",
            "an invalid memory access, such as an index out of range",
        ),
        (STATUS_STACK_OVERFLOW, "STACK_OVERFLOW", "infinite recursion, or a very large local array"),
        (STATUS_INTEGER_DIVIDE_BY_ZERO, "INTEGER_DIVIDE_BY_ZERO", "an integer division by zero"),
        (STATUS_INTEGER_OVERFLOW, "INTEGER_OVERFLOW", "a division of the smallest integer by -1"),
        (STATUS_ILLEGAL_INSTRUCTION, "ILLEGAL_INSTRUCTION", "often caused by a missing return statement"),
        (
            STATUS_PRIVILEGED_INSTRUCTION,
            "PRIVILEGED_INSTRUCTION",
            "often caused by a missing return statement",
        ),
        (STATUS_BREAKPOINT, "BREAKPOINT", "a trap, often caused by a missing return statement"),
        (STATUS_HEAP_CORRUPTION, "HEAP_CORRUPTION", "a write outside an allocated array, or a double free"),
        (
            STATUS_STACK_BUFFER_OVERRUN,
            "STACK_BUFFER_OVERRUN",
            "a failed assertion, an uncaught exception or a write outside a local array",
        ),
        (STATUS_FATAL_APP_EXIT, "FATAL_APP_EXIT", "a failed assertion or an uncaught exception"),
        (STATUS_GUARD_PAGE_VIOLATION, "GUARD_PAGE_VIOLATION", "an index far outside a local array"),
    ]
};
