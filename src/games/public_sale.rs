//! Public Sale. The price starts at 0, each bid raises it by 1 to N, and whoever brings it to M
//! or beyond wins.

use std::ops::RangeInclusive;

use super::{Game, LARGEST_PILE, playable};
use crate::{Case, Error};

/// An answer may list this many bids.
const LARGEST_BID: i64 = 10_000_000;

pub(crate) struct PublicSale {
    pub(crate) goal: i64,
    pub(crate) largest_bid: i64,
}

impl PublicSale {
    /// Every winning first bid; empty when the position is lost.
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
            goal: playable("M", case.int("M")?, LARGEST_PILE)?,
            largest_bid: playable("N", case.int("N")?, LARGEST_BID)?,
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
                "the first player loses: {goal} is a multiple of {period}, and whatever is bid, \
                 the opponent makes it up to {period}"
            )
        } else if least < most {
            format!("the first player wins: every bid from {least} to {most} reaches {goal} at once")
        } else if least == goal {
            format!("the first player wins: bid {least}, which reaches {goal} at once")
        } else {
            format!(
                "the first player wins: bid {least}, which leaves {} to go, a multiple of {period}",
                goal - least
            )
        }
    }

    fn prove(_deep: bool) -> Result<u64, String> {
        const LIMIT: usize = 1099;
        let mut compared = 0;
        for largest in 1..=LIMIT {
            // Whether the player to bid has lost, by the distance still to go, from `largest`
            // beyond the goal upwards. At the goal or beyond, the other player has just won.
            let mut lost = vec![true; largest];
            for goal in 1..=LIMIT {
                let after_bid = &lost[lost.len() - largest..];
                let sale = Self { goal: goal as i64, largest_bid: largest as i64 };
                let (least, most) = sale.winning_bids().into_inner();
                let named = &after_bid[largest - most as usize..largest + 1 - least as usize];
                let others =
                    [&after_bid[..largest - most as usize], &after_bid[largest + 1 - least as usize..]];
                if named.contains(&false) || others.iter().any(|others| others.contains(&true)) {
                    return Err(format!("M={goal} N={largest}"));
                }
                lost.push(!after_bid.contains(&true));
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
    fn the_formula_agrees_with_the_oracle_on_the_whole_domain() {
        assert_eq!(PublicSale::prove(false), Ok(1099 * 1099));
    }
}
