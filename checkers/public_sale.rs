//! In Public Sale the answer to each case is one line of winning bids, or `none`. Line breaks matter.

use super::{Mode, differs};
use crate::games::Game;
use crate::games::public_sale::PublicSale;
use crate::{Reader, Ruling};

pub(crate) const MODES: &[Mode<PublicSale>] = &[
    Mode {
        name: "any-order",
        comparison: Some("set-per-line"),
        portable: PORTABLE,
        answer: Game::answer,
        output: any_order,
        jury: any_order,
    },
    Mode {
        name: "ascending",
        comparison: Some("lines"),
        portable: PORTABLE,
        answer: Game::answer,
        output: ascending,
        jury: ascending,
    },
    Mode {
        name: "one",
        comparison: None,
        portable: PORTABLE,
        answer: first_bid,
        output: exactly_one,
        jury: one_or_all,
    },
];

const PORTABLE: Option<&str> = Some(include_str!("portable/public_sale.cpp"));

type Remark = Option<&'static str>;

fn any_order(sale: &PublicSale, file: &mut Reader) -> Result<Remark, Ruling> {
    let line = BidLine::read(sale, file)?;
    line.require_all(file)?;
    Ok(line.descent.map(|_| "is not in ascending order, so the original judge would reject this output"))
}

fn ascending(sale: &PublicSale, file: &mut Reader) -> Result<Remark, Ruling> {
    let line = BidLine::read(sale, file)?;
    line.require_all(file)?;
    match line.descent {
        Some((before, after)) => {
            Err(file.wrong(format!("bid {after} follows {before}, but the bids must be in ascending order")))
        }
        None => Ok(None),
    }
}

fn exactly_one(sale: &PublicSale, file: &mut Reader) -> Result<Remark, Ruling> {
    match BidLine::read(sale, file)?.count {
        count @ 2.. => Err(file.wrong(format!("expected exactly one winning bid, found {count}"))),
        _ => Ok(None),
    }
}

fn one_or_all(sale: &PublicSale, file: &mut Reader) -> Result<Remark, Ruling> {
    let line = BidLine::read(sale, file)?;
    if line.count > 1 {
        line.require_all(file)?;
    }
    Ok(None)
}

fn first_bid(sale: &PublicSale) -> String {
    sale.winning_bids().next().map_or_else(|| sale.answer(), |bid| bid.to_string())
}

/// A line that contains one or more distinct winning bids, or a correct `none`.
struct BidLine {
    least: i64,
    /// For each winning bid from `least` up, whether the line has it.
    seen: Vec<bool>,
    count: usize,
    /// The first two adjacent bids that are not in ascending order.
    descent: Option<(i64, i64)>,
}

impl BidLine {
    fn read(sale: &PublicSale, file: &mut Reader) -> Result<Self, Ruling> {
        let bids = sale.winning_bids();
        let least = *bids.start();
        let mut line = Self { least, seen: vec![false; bids.clone().count()], count: 0, descent: None };
        match file.peek() {
            b"" => {
                return Err(differs(
                    file,
                    if bids.is_empty() { "\"none\"" } else { "a line of winning bids" },
                ));
            }
            b"none" if !bids.is_empty() => {
                return Err(file.wrong(format!("found \"none\", but bid {least} wins")));
            }
            b"none" => {
                file.token("none")?;
                return if file.at_line_end() {
                    Ok(line)
                } else {
                    Err(differs(file, "the end of the line after \"none\""))
                };
            }
            _ => {}
        }
        let mut previous = 0;
        while !file.at_line_end() {
            let name = if line.count == 0 { "\"none\" or a bid" } else { "a bid" };
            let bid = file.int(name, i64::MIN..=i64::MAX)?;
            if !bids.contains(&bid) {
                return Err(file.wrong(why_not(sale, bid)));
            }
            if std::mem::replace(&mut line.seen[(bid - least) as usize], true) {
                return Err(file.wrong(format!("bid {bid} appears twice")));
            }
            line.descent = line.descent.or((bid < previous).then_some((previous, bid)));
            (previous, line.count) = (bid, line.count + 1);
        }
        Ok(line)
    }

    fn require_all(&self, file: &Reader) -> Result<(), Ruling> {
        match self.seen.iter().position(|seen| !seen) {
            Some(offset) => Err(file.wrong(format!("winning bid {} is missing", self.least + offset as i64))),
            None => Ok(()),
        }
    }
}

fn why_not(sale: &PublicSale, bid: i64) -> String {
    if !sale.first_player_wins() {
        format!("expected \"none\", found bid {bid}")
    } else if (1..=sale.largest_bid).contains(&bid) {
        format!("bid {bid} does not win")
    } else {
        format!("bid {bid} is not allowed: a bid must be from 1 to {}", sale.largest_bid)
    }
}
