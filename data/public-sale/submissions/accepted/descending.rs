// Prints the bids in descending order, which this problem allows and the original does not.
use std::io::{self, BufWriter, Write};

fn main() -> io::Result<()> {
    let text = io::read_to_string(io::stdin())?;
    let mut numbers = text.split_whitespace().map(|word| word.parse::<usize>().unwrap());
    let mut out = BufWriter::new(io::stdout().lock());
    while let (Some(m), Some(n)) = (numbers.next(), numbers.next()) {
        let wins = |bid: &usize| *bid >= m || (m - bid) % (n + 1) == 0;
        let bids: Vec<_> = (1..=n).rev().filter(wins).map(|bid| bid.to_string()).collect();
        writeln!(out, "{}", if bids.is_empty() { "none".into() } else { bids.join(" ") })?;
    }
    out.flush()
}
