//! The built-in games. Each has a formula, an explanation of its answer, and a brute-force solver that uses
//! only the rules.

pub(crate) mod brave_game;
pub(crate) mod public_sale;
pub(crate) mod spring_nim;
pub(crate) mod stone_game;

use crate::{Case, Error};

/// The starting position of one case of a game.
pub(crate) trait Game: Sized {
    fn read(case: &Case) -> Result<Self, Error>;

    fn first_player_wins(&self) -> bool;

    /// The case's line of output, without its line end.
    fn answer(&self) -> String;

    /// Describes a winning move, or explains why there is none.
    fn explain(&self) -> String;

    /// Tests the formula against the brute-force solver. Returns the number of positions that were compared,
    /// or the first position on which they disagree. A `deep` test may take many seconds.
    fn prove(deep: bool) -> Result<u64, String>;
}

/// A copy of a problem may have wider limits in its spec. But the formulas are true only for positive
/// numbers, and they must not overflow or list too many bids.
fn check_range(name: &str, value: i64, most: i64) -> Result<i64, Error> {
    if (1..=most).contains(&value) {
        Ok(value)
    } else {
        Err(Error::new(format!("the built-in solver needs {name} in 1..{most}, found {value}")))
    }
}

const LARGEST_PILE: i64 = 1_000_000_000_000_000_000;

fn read_piles(case: &Case) -> Result<Vec<i64>, Error> {
    case.ints("piles")?.iter().map(|&pile| check_range("a pile", pile, LARGEST_PILE)).collect()
}

/// Calls `visit` on every sorted list of 1 to `most_piles` piles with at most `stones` stones in total, and
/// returns the number of lists.
fn each_small_position(
    most_piles: usize,
    stones: i64,
    visit: &mut impl FnMut(&[i64]) -> Result<(), String>,
) -> Result<u64, String> {
    fn extend(
        piles: &mut Vec<i64>,
        most_piles: usize,
        stones: i64,
        visit: &mut impl FnMut(&[i64]) -> Result<(), String>,
    ) -> Result<u64, String> {
        let mut count = 0;
        if piles.len() < most_piles {
            for pile in piles.last().copied().unwrap_or(1)..=stones {
                piles.push(pile);
                visit(piles)?;
                count += 1 + extend(piles, most_piles, stones - pile, visit)?;
                piles.pop();
            }
        }
        Ok(count)
    }
    extend(&mut Vec::new(), most_piles, stones, visit)
}

/// `a`, `a and b`, or `a, b and c`.
fn join_with_and(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}
