//! Test generators and checkers for programming contests. Cairn's own built-in problems use
//! this library.
//!
//! - A generator is a [`generator_main`] that reads its [`Request`] and takes random values from [`Random`],
//!   whose values never change between releases.
//! - A checker is a [`checker_main`] that reads three [`Files`], each through a [`Reader`], and
//!   gives a [`Ruling`].
//! - Either can take its limits, or whole cases, from the problem's [`Spec`].
//! - [`Spec::generate`] gives inputs in the shapes that break solutions, such as a graph on which SPFA is slow.

mod audit;
mod build;
mod builtin;
mod cache;
mod check;
#[path = "../checkers/mod.rs"]
mod checkers;
#[doc(hidden)]
pub mod cli;
mod diff;
mod error;
mod export;
mod files;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod games;
#[path = "../generators/mod.rs"]
mod generators;
mod import;
mod judge;
mod jury;
mod marking;
mod parallel;
mod problem;
mod random;
mod report;
mod request;
mod run;
mod spec;
mod statement;
mod syntax;
mod text;
mod units;
mod verdict;

pub use check::{Files, Reader, Ruling, Status};
pub use cli::{checker_main, generator_main};
pub use error::Error;
pub use random::{Graph, Random, Shape};
pub use request::Request;
pub use spec::{Case, Spec};
