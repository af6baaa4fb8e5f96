//! Public Sale. The price starts at 0, each bid raises it by 1 to N, and the player who raises it to M or
//! more wins.

use std::ops::RangeInclusive;

use super::{Game, LARGEST_PILE, check_range};
use crate::{Case, Error};

/// The limit on N. An answer can list this many bids.
const LARGEST_BID: i64 = 10_000_000;

pub(crate) struct PublicSale {
    pub(crate) goal: i64,
    pub(crate) largest_bid: i64,
}

impl PublicSale {
    /// Every winning first bid. The range is empty when the position is losing.
    pub(crate) fn winning_bids(&self) -> RangeInclusive<i64> {
        if self.goal <= self.largest_bid {
            return self.goal..=self.largest_bid;
        }
        let rest = self.goal % (self.largest_bid + 1);
        rest.max(1)..=rest
    }
}

impl Game for PublicSale {
    fn read(case: &Case) -> Result<Self, Error> {
        Ok(Self {
            goal: check_range("M", case.int("M")?, LARGEST_PILE)?,
            largest_bid: check_range("N", case.int("N")?, LARGEST_BID)?,
        })
    }

    fn first_player_wins(&self) -> bool {
        !self.winning_bids().is_empty()
    }

    fn answer(&self) -> String {
        let mut line = String::new();
        for bid in self.winning_bids() {
            line.push_str(itoa::Buffer::new().format(bid));
            line.push(' ');
        }
        if line.pop().is_some() { line } else { "none".to_owned() }
    }

    fn explain(&self) -> String {
        let (goal, period) = (self.goal, self.largest_bid + 1);
        let (least, most) = self.winning_bids().into_inner();
        if least > most {
            format!(
                "the first player loses: {goal} is a multiple of {period}, and after any bid \
                 the opponent can make the two bids add up to {period}"
            )
        } else if least < most {
            format!("the first player wins: every bid from {least} to {most} reaches {goal} at once")
        } else if least == goal {
            format!("the first player wins: bid {least}, which reaches {goal} at once")
        } else {
            let rest = goal - least;
            format!("the first player wins: bid {least}, which leaves {rest}, a multiple of {period}")
        }
    }

    fn test_formula(_deep: bool) -> Result<u64, String> {
        const LIMIT: usize = 1099;
        let mut compared = 0;
        for largest in 1..=LIMIT {
            // For each distance to the goal, whether the player to move loses. The list starts with `largest`
            // prices at or above the goal, where the other player has just won.
            let mut lost = vec![true; largest];
            for goal in 1..=LIMIT {
                let after_bid = &lost[lost.len() - largest..];
                let sale = Self { goal: goal as i64, largest_bid: largest as i64 };
                let (least, most) = sale.winning_bids().into_inner();
                let winning = &after_bid[largest - most as usize..largest + 1 - least as usize];
                let others =
                    [&after_bid[..largest - most as usize], &after_bid[largest + 1 - least as usize..]];
                if winning.contains(&false) || others.iter().any(|others| others.contains(&true)) {
                    return Err(format!("M={goal} N={largest}"));
                }
                lost.push(!after_bid.contains(&true));
                compared += 1;
            }
        }
        Ok(compared)
    }
}
