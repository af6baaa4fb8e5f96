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
    fn test_formula(deep: bool) -> Result<u64, String>;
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

/// Every sorted list of 1 to `most_piles` piles with at most `stones` stones in total.
fn small_positions(most_piles: usize, stones: i64) -> impl Iterator<Item = Vec<i64>> {
    let mut stack: Vec<_> = (1..=stones).rev().map(|pile| vec![pile]).collect();
    std::iter::from_fn(move || {
        let piles = stack.pop()?;
        if piles.len() < most_piles {
            let next_piles = *piles.last()?..=stones - piles.iter().sum::<i64>();
            stack.extend(next_piles.rev().map(|pile| [&piles[..], &[pile]].concat()));
        }
        Some(piles)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_formula_agrees_with_brute_force() {
        // These two are tested on every valid input.
        assert_eq!(brave_game::BraveGame::test_formula(false), Ok(1_000_000));
        assert_eq!(public_sale::PublicSale::test_formula(false), Ok(1099 * 1099));
        assert!(spring_nim::SpringNim::test_formula(false).unwrap() > 4000);
        assert_eq!(stone_game::StoneGame::test_formula(false), Ok(60_087));
    }
}
