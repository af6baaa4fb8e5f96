// The piles with a winning move are those that have the highest bit of the xor.
use std::io::{self, BufWriter, Write};

fn main() -> io::Result<()> {
    let text = io::read_to_string(io::stdin())?;
    let mut numbers = text.split_whitespace().map(|word| word.parse::<usize>().unwrap());
    let mut out = BufWriter::new(io::stdout().lock());
    while let Some(m @ 1..) = numbers.next() {
        let piles: Vec<_> = numbers.by_ref().take(m).collect();
        let xor = piles.iter().fold(0, |xor, pile| xor ^ pile);
        let highest = xor.checked_ilog2().map_or(0, |bit| 1 << bit);
        writeln!(out, "{}", piles.iter().filter(|&pile| pile & highest != 0).count())?;
    }
    out.flush()
}
