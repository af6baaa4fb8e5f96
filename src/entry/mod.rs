//! The `main` functions of generators and checkers, and the standard streams that they share with `cli`.

pub(crate) mod checker;
mod generator;
pub(crate) mod streams;

pub use checker::checker_main;
pub use generator::generator_main;
