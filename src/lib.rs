//! Test generators and checkers for programming contests. Cairn's own built-in problems use
//! this library.
//!
//! - A generator is a [`generator_main`] that reads its [`Request`] and takes random values from [`Random`],
//!   whose values never change between releases.
//! - A checker is a [`checker_main`] that reads three [`Files`], each through a [`Reader`], and
//!   gives a [`Ruling`].
//! - Either can take its limits, or whole cases, from the problem's [`Spec`].
//! - [`Spec::generate`] gives inputs in the shapes that break solutions, such as a graph on which SPFA is slow.
//!
//! The default feature `cli` adds the `cairn` command and the checker programs. A generator or a checker needs
//! none of it, and builds much faster with `default-features = false`.

// The library's modules also hold crate-private code that only the commands call. The default build reports
// code that nothing calls.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// The library.
mod check;
mod entry;
mod error;
mod files;
mod random;
mod request;
mod spec;
mod text;

// The commands.
#[cfg(feature = "cli")]
mod audit;
#[cfg(feature = "cli")]
mod build;
#[cfg(feature = "cli")]
mod builtin;
#[cfg(feature = "cli")]
mod cache;
#[cfg(feature = "cli")]
#[path = "../checkers/mod.rs"]
mod checkers;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod diff;
#[cfg(feature = "cli")]
mod export;
#[cfg(all(feature = "cli", any(test, fuzzing)))]
pub mod fuzzing;
#[cfg(feature = "cli")]
mod games;
#[cfg(feature = "cli")]
#[path = "../generators/mod.rs"]
mod generators;
#[cfg(feature = "cli")]
mod import;
#[cfg(feature = "cli")]
mod judge;
#[cfg(feature = "cli")]
mod jury;
#[cfg(feature = "cli")]
mod marking;
#[cfg(feature = "cli")]
mod parallel;
#[cfg(feature = "cli")]
mod problem;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod run;
#[cfg(feature = "cli")]
mod statement;
#[cfg(feature = "cli")]
mod syntax;
#[cfg(feature = "cli")]
mod units;
#[cfg(feature = "cli")]
mod verdict;

pub use check::{Files, Reader, Ruling, Status};
pub use entry::{checker_main, generator_main};
pub use error::Error;
pub use random::{Graph, Random, Shape};
pub use request::Request;
pub use spec::{Case, Spec};
