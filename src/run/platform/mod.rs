//! The code that depends on the operating system: a [`Worker`] that starts, confines and measures
//! processes. It makes only system calls; [`super::watch`] makes the decisions.

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(not(unix), path = "unsupported.rs")]
mod system;

pub(crate) use system::serve;
pub(super) use system::{Worker, low_limits, mark_executable};

/// The `cairn` command runs as a worker when this is its first argument.
pub(crate) const WORKER_ARGUMENT: &str = "--serve-as-worker";
