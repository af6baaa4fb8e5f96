//! The names of signals, and why a contest program usually gets each one.

#[cfg(unix)]
pub(super) const SIGNALS: &[(i32, &str, &str)] = &[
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
#[cfg(not(unix))]
pub(super) const SIGNALS: &[(i32, &str, &str)] = &[];
