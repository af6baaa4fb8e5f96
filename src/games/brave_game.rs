//! Brave Game, also known as Bash's game. There is one pile of n stones, and a move takes 1 to m of them. A
//! position is losing exactly when m + 1 divides n.

use super::{Game, LARGEST_PILE, check_range};
use crate::{Case, Error};

pub(crate) struct BraveGame {
    stones: i64,
    most: i64,
}

impl BraveGame {
    fn winning_take(&self) -> Option<i64> {
        Some(self.stones % (self.most + 1)).filter(|&take| take > 0)
    }
}

impl Game for BraveGame {
    fn read(case: &Case) -> Result<Self, Error> {
        let value = |name| check_range(name, case.int(name)?, LARGEST_PILE);
        Ok(Self { stones: value("n")?, most: value("m")? })
    }

    fn first_player_wins(&self) -> bool {
        self.winning_take().is_some()
    }

    fn answer(&self) -> String {
        if self.first_player_wins() { "first" } else { "second" }.to_owned()
    }

    fn explain(&self) -> String {
        let (stones, period) = (self.stones, self.most + 1);
        match self.winning_take() {
            Some(take) if take == stones => format!("the first player wins: take all {take}"),
            Some(take) => {
                let rest = stones - take;
                format!("the first player wins: take {take}, which leaves {rest}, a multiple of {period}")
            }
            None => format!(
                "the first player loses: {stones} is a multiple of {period}, and after any move \
                 the opponent can make the two moves add up to {period}"
            ),
        }
    }

    fn test_formula(_deep: bool) -> Result<u64, String> {
        const LIMIT: usize = 1000;
        let mut compared = 0;
        for most in 1..=LIMIT {
            let mut lost = vec![true];
            for stones in 1..=LIMIT {
                let reachable = &lost[stones.saturating_sub(most)..];
                let wins = reachable.contains(&true);
                let chosen = Self { stones: stones as i64, most: most as i64 }.winning_take();
                if chosen.map_or(wins, |take| take > most as i64 || !lost[stones - take as usize]) {
                    return Err(format!("n={stones} m={most}"));
                }
                lost.push(!wins);
                compared += 1;
            }
        }
        Ok(compared)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn six_pairs_in_a_thousand_are_losing() {
        let games = (1..=1000).flat_map(|stones| (1..=1000).map(move |most| BraveGame { stones, most }));
        assert_eq!(games.filter(|game| !game.first_player_wins()).count() / 1000, 6);
    }
}
