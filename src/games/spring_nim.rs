//! Spring Nim asks for the number of winning first moves in Nim. If X is the xor of all piles, a pile `a` has
//! a winning move exactly when `a ^ X < a`.

use std::collections::HashMap;

use super::{Game, read_piles, small_positions};
use crate::{Case, Error};

pub(crate) struct SpringNim(Vec<i64>);

pub(crate) fn xor(piles: &[i64]) -> i64 {
    piles.iter().fold(0, |all, pile| all ^ pile)
}

/// Each winning move, as a pile's index and the number taken from it.
fn winning_moves(piles: &[i64]) -> Vec<(usize, i64)> {
    let all = xor(piles);
    piles.iter().map(|pile| pile - (pile ^ all)).enumerate().filter(|&(_, taken)| taken > 0).collect()
}

impl Game for SpringNim {
    fn read(case: &Case) -> Result<Self, Error> {
        read_piles(case).map(Self)
    }

    fn first_player_wins(&self) -> bool {
        xor(&self.0) != 0
    }

    fn answer(&self) -> String {
        winning_moves(&self.0).len().to_string()
    }

    fn explain(&self) -> String {
        let moves = winning_moves(&self.0);
        let Some(&(pile, taken)) = moves.first() else {
            return "the first player loses: the xor of the piles is 0, every move changes that, \
                    and the opponent can always restore it"
                .to_owned();
        };
        let others = match moves.len() {
            1 => "no other move wins".to_owned(),
            count => format!("{count} piles have such a move"),
        };
        let (number, all) = (pile + 1, xor(&self.0));
        format!(
            "the first player wins: take {taken} from pile {number}, which turns the xor from {all} to 0; {others}"
        )
    }

    fn test_formula(deep: bool) -> Result<u64, String> {
        let mut lost = HashMap::new();
        small_positions(6, if deep { 48 } else { 26 }).try_fold(0, |count, piles| {
            let agree = searched_moves(&piles, &mut lost) == winning_moves(&piles);
            if agree { Ok(count + 1) } else { Err(format!("piles {piles:?}")) }
        })
    }
}

/// Brute force: a move wins if it leaves a position that has no winning move.
fn searched_moves(piles: &[i64], lost: &mut HashMap<Vec<i64>, bool>) -> Vec<(usize, i64)> {
    let moves = (0..piles.len()).flat_map(|pile| (1..=piles[pile]).map(move |taken| (pile, taken)));
    let wins = |&(pile, taken): &(usize, i64)| {
        let mut after = piles.to_vec();
        after[pile] -= taken;
        after.retain(|&pile| pile > 0);
        after.sort_unstable();
        lost.get(&after).copied().unwrap_or_else(|| {
            let is_lost = searched_moves(&after, lost).is_empty();
            lost.insert(after, is_lost);
            is_lost
        })
    };
    moves.filter(wins).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn known_positions() {
        assert_eq!(winning_moves(&[1, 2, 3]), []);
        assert_eq!(winning_moves(&[77, 77]), []);
        assert_eq!(winning_moves(&[14, 21, 39]), [(2, 12)]);
        assert_eq!(winning_moves(&[55, 81, 121]), [(0, 15), (1, 3), (2, 19)]);
        // Reducing the largest pile does not always win.
        assert_eq!(winning_moves(&[2, 4, 5]), [(0, 1)]);
    }

    #[test]
    fn at_full_size_every_winning_move_is_legal_and_leaves_a_losing_position() {
        let mut random = Random::new("nim moves");
        for _ in 0..500 {
            let count = random.index(99) + 2;
            let piles = random.array(count, 1..=1_000_000);
            let moves = winning_moves(&piles);
            assert_eq!(moves.is_empty(), xor(&piles) == 0);
            for (pile, taken) in moves {
                assert!((1..=piles[pile]).contains(&taken));
                let mut after = piles.clone();
                after[pile] -= taken;
                assert_eq!(xor(&after), 0);
            }
        }
    }
}
