//! The code that depends on the operating system: a [`Worker`] that starts, confines and measures
//! processes. It makes only system calls; [`super::watch`] makes the decisions.

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;

pub(super) use system::{SYSTEM_PATH, Worker, low_limit, make_runnable, restore_line_ends};
pub(crate) use system::{limit_warnings, serve};

/// The `cairn` command runs as a worker when this is its first argument.
pub(crate) const WORKER_ARGUMENT: &str = "--serve-as-worker";
