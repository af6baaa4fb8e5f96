//! The built-in games: for each a formula, the reason behind its answer, and an oracle that knows
//! only the legal moves.

pub(crate) mod brave_game;
pub(crate) mod public_sale;
pub(crate) mod spring_nim;
pub(crate) mod stone_game;

use crate::{Case, Error};

/// The position that one case of a game starts from.
pub(crate) trait Game: Sized {
    fn read(case: &Case) -> Result<Self, Error>;

    fn first_player_wins(&self) -> bool;

    /// The case's line of output, without its line end.
    fn answer(&self) -> String;

    /// A winning move in words, or why there is none.
    fn explain(&self) -> String;

    /// Holds the formula to the oracle: the number of positions compared, or the first on which
    /// they disagree. A `deep` proof may take many seconds.
    fn prove(deep: bool) -> Result<u64, String>;
}

/// A copy of a problem may widen its spec, but the formulas hold for positive numbers only, and
/// must not overflow or list bids for ever.
fn playable(name: &str, value: i64, most: i64) -> Result<i64, Error> {
    if (1..=most).contains(&value) {
        Ok(value)
    } else {
        Err(Error::new(format!("the built-in solver needs {name} in 1..{most}, found {value}")))
    }
}

const LARGEST_PILE: i64 = 1_000_000_000_000_000_000;

fn read_piles(case: &Case) -> Result<Vec<i64>, Error> {
    case.ints("piles")?.iter().map(|&pile| playable("a pile", pile, LARGEST_PILE)).collect()
}

/// Calls `visit` on every ascending list of 1 to `most_piles` piles with at most `stones` in all,
/// and counts them.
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
fn in_words(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}
