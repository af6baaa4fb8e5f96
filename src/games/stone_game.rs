//! A New Stone Game. A move discards at least one stone from a pile, and then moves any number of its other
//! stones to piles that are not empty. A position is losing exactly when the piles form pairs of equal size.

use std::collections::HashMap;

use super::{Game, read_piles, small_positions};
use crate::{Case, Error};

pub(crate) struct StoneGame(Vec<i64>);

pub(crate) fn is_lost(piles: &[i64]) -> bool {
    let mut sorted = piles.to_vec();
    sorted.sort_unstable();
    sorted.chunks(2).all(|pair| pair.len() == 2 && pair[0] == pair[1])
}

/// A move. Piles are identified by their index.
struct Move {
    from: usize,
    discarded: i64,
    transfers: Vec<(usize, i64)>,
}

/// The move takes stones from the largest pile to make neighbouring piles equal in pairs. The largest pile
/// then becomes equal to the smallest, or empty if the number of piles is odd.
fn winning_move(piles: &[i64]) -> Option<Move> {
    let mut ranked: Vec<usize> = (0..piles.len()).collect();
    ranked.sort_by_key(|&pile| piles[pile]);
    let from = ranked.pop()?;
    let (kept, paired) = match ranked.len() % 2 {
        0 => (0, &ranked[..]),
        _ => (piles[ranked[0]], &ranked[1..]),
    };
    let gaps = paired.chunks(2).map(|pair| (pair[0], piles[pair[1]] - piles[pair[0]]));
    let mut transfers: Vec<_> = gaps.filter(|&(_, gap)| gap > 0).collect();
    transfers.sort_unstable();
    let discarded = piles[from] - kept - transfers.iter().map(|(_, amount)| amount).sum::<i64>();
    (discarded > 0).then_some(Move { from, discarded, transfers })
}

impl Game for StoneGame {
    fn read(case: &Case) -> Result<Self, Error> {
        read_piles(case).map(Self)
    }

    fn first_player_wins(&self) -> bool {
        !is_lost(&self.0)
    }

    fn answer(&self) -> String {
        u8::from(self.first_player_wins()).to_string()
    }

    fn explain(&self) -> String {
        let Some(Move { from, discarded, transfers }) = winning_move(&self.0) else {
            return "the first player loses: the piles form pairs of equal size, every move breaks that, \
                    and the opponent can always restore it"
                .to_owned();
        };
        let mut steps = vec![format!("discard {discarded} from pile {}", from + 1)];
        steps.extend(transfers.iter().map(|(to, amount)| format!("move {amount} to pile {}", to + 1)));
        let steps = match &steps[..] {
            [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
            _ => steps.concat(),
        };
        format!("the first player wins: {steps}")
    }

    fn test_formula(deep: bool) -> Result<u64, String> {
        let mut search = BruteForce::default();
        small_positions(MOST_PILES, if deep { 60 } else { 36 }).try_fold(0, |count, piles| {
            let agree = search.is_lost(Piles::of(&piles)) == is_lost(&piles);
            if agree { Ok(count + 1) } else { Err(format!("piles {piles:?}")) }
        })
    }
}

const MOST_PILES: usize = 10;

/// Piles in descending order, padded with empty ones.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Piles([u8; MOST_PILES]);

impl Piles {
    fn of(piles: &[i64]) -> Self {
        piles.iter().fold(Self([0; MOST_PILES]), |all, &pile| all.with(MOST_PILES - 1, pile as u8))
    }

    fn with(mut self, index: usize, size: u8) -> Self {
        self.0[index] = size;
        self.0.sort_unstable_by(|a, b| b.cmp(a));
        self
    }

    /// One pile of each size that is not empty, with its index.
    fn choices(self) -> impl Iterator<Item = (usize, u8)> {
        let first_of_its_size = move |&(index, size): &(usize, u8)| index == 0 || self.0[index - 1] != size;
        self.0.into_iter().enumerate().take_while(|&(_, size)| size > 0).filter(first_of_its_size)
    }
}

/// Searches the game one stone at a time, which is much faster than listing complete moves.
#[derive(Default)]
struct BruteForce {
    lost: HashMap<Piles, bool>,
    finishes: HashMap<(Piles, u8), bool>,
}

impl BruteForce {
    fn is_lost(&mut self, piles: Piles) -> bool {
        if let Some(&known) = self.lost.get(&piles) {
            return known;
        }
        let lost = !piles.choices().any(|(index, size)| self.can_finish(piles.with(index, 0), size - 1));
        self.lost.insert(piles, lost);
        lost
    }

    /// Whether a move that has already discarded its first stone can end in a losing position. Its next step
    /// puts the remaining stones back, discards one more, or moves one to another pile.
    fn can_finish(&mut self, others: Piles, in_hand: u8) -> bool {
        if let Some(&known) = self.finishes.get(&(others, in_hand)) {
            return known;
        }
        let can = self.is_lost(others.with(MOST_PILES - 1, in_hand))
            || in_hand > 0
                && (self.can_finish(others, in_hand - 1)
                    || others
                        .choices()
                        .any(|(to, size)| self.can_finish(others.with(to, size + 1), in_hand - 1)));
        self.finishes.insert((others, in_hand), can);
        can
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::Random;

    /// Every position after discarding exactly `discarded` stones of one pile.
    fn complete_moves(piles: &[i64], from: usize, discarded: i64) -> BTreeSet<Vec<i64>> {
        let mut first = piles.to_vec();
        first[from] -= discarded;
        let (mut reached, mut open) = (BTreeSet::new(), vec![first]);
        while let Some(position) = open.pop() {
            for to in (0..piles.len()).filter(|&to| to != from && piles[to] > 0 && position[from] > 0) {
                let mut next = position.clone();
                (next[from], next[to]) = (next[from] - 1, next[to] + 1);
                open.push(next);
            }
            reached.insert(position);
        }
        reached
    }

    #[test]
    fn the_numbers_of_small_positions_are_the_known_ones() {
        assert_eq!(small_positions(10, 36).filter(|piles| is_lost(piles)).count(), 768);
        assert_eq!(small_positions(10, 60).count(), 1_743_612);
    }

    #[test]
    fn brute_force_agrees_with_listing_complete_moves() {
        let reached = complete_moves(&[3, 1, 4, 2], 0, 1);
        assert_eq!(reached.len(), 10);
        assert!(reached.contains(&vec![2, 1, 4, 2]) && reached.contains(&vec![0, 2, 5, 2]));

        let mut search = BruteForce::default();
        for piles in small_positions(5, 11) {
            let discards =
                (0..piles.len()).flat_map(|from| (1..=piles[from]).map(move |count| (from, count)));
            let mut after = discards.flat_map(|(from, count)| complete_moves(&piles, from, count));
            let wins = after.any(|next| search.is_lost(Piles::of(&next)));
            assert_eq!(search.is_lost(Piles::of(&piles)), !wins, "{piles:?}");
        }
    }

    #[test]
    fn an_empty_pile_would_break_the_formula() {
        assert!(BruteForce::default().is_lost(Piles::of(&[0, 1, 1])) && !is_lost(&[0, 1, 1]));
    }

    #[test]
    fn at_full_size_the_winning_move_is_legal_and_leaves_a_losing_position() {
        let mut random = Random::new("stone moves");
        for _ in 0..20_000 {
            let (count, least) = (random.index(10) + 1, *random.pick(&[1, 90, 99]));
            let mut piles = random.array(count, least..=100);
            let Some(Move { from, discarded, transfers }) = winning_move(&piles) else {
                assert!(is_lost(&piles));
                continue;
            };
            assert!(discarded >= 1 && !is_lost(&piles));
            piles[from] -= discarded;
            for (to, amount) in transfers {
                assert!(to != from && amount > 0);
                (piles[from], piles[to]) = (piles[from] - amount, piles[to] + amount);
            }
            assert!(piles[from] >= 0);
            piles.retain(|&pile| pile > 0);
            assert!(is_lost(&piles));
        }
    }

    #[test]
    fn the_explanation_describes_the_move() {
        let words = StoneGame(vec![2, 1, 3]).explain();
        assert_eq!(words, "the first player wins: discard 2 from pile 3 and move 1 to pile 2");
    }
}
