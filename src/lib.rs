//! Generators and checkers for programming contests.

mod check;
#[doc(hidden)]
pub mod cli;
mod diff;
mod error;
mod files;
mod parallel;
mod random;
mod run;
mod spec;
mod text;

pub use check::{Files, Reader, Ruling, Status};
pub use cli::checker_main;
pub use error::Error;
pub use random::Random;
pub use spec::{Case, Spec};
