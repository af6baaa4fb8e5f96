//! The `main` function of a generator that is written with this library.

use std::io::{BufWriter, Write};
use std::process::ExitCode;

use super::streams;
use crate::error::Error;
use crate::random::Random;
use crate::request::Request;

/// Runs a generator. Call it as the only statement of `main`.
///
/// As in testlib, the arguments are the seed: `gen n=8 1` and `gen n=8 2` give different tests, and each
/// always gives the same test. In `problem.toml`, write `generator = "gen n=8 {seed}"`. If there is an error,
/// or a key that the generator did not read, it prints a message to stderr and exits with 2.
///
/// This example prints a sorted array. The key `a` can limit it to a few different values:
///
/// ```
/// fn main() -> std::process::ExitCode {
///     cairn::generator_main(|request, out| {
///         let n = request.int("n", 1..=200_000)?.unwrap_or(10);
///         let values = request.range("a", 1..=1_000_000_000)?;
///         let mut array = request.random.array(n as usize, values);
///         array.sort();
///         let words: Vec<String> = array.iter().map(i64::to_string).collect();
///         writeln!(out, "{n}\n{}", words.join(" "))?;
///         Ok(())
///     })
/// }
/// ```
pub fn generator_main(generate: impl FnOnce(&mut Request, &mut dyn Write) -> Result<(), Error>) -> ExitCode {
    let words: Vec<String> =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let mut request = Request::new(&words, Random::new(&words.join(" ")));
    let generated = streams::stream(|out| {
        let mut out = BufWriter::new(out);
        generate(&mut request, &mut out)?;
        Ok(out.flush()?)
    });
    match generated.and_then(|()| request.finish()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            streams::show_error(&error);
            ExitCode::from(2)
        }
    }
}
