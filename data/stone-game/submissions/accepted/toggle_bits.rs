// Each pile flips the bit for its size. The piles form equal pairs when every bit is 0.
use std::io::{self, BufWriter, Write};

fn main() -> io::Result<()> {
    let text = io::read_to_string(io::stdin())?;
    let mut numbers = text.split_whitespace().map(|word| word.parse::<usize>().unwrap());
    let mut out = BufWriter::new(io::stdout().lock());
    while let Some(n @ 1..) = numbers.next() {
        let unpaired = numbers.by_ref().take(n).fold(0u128, |bits, size| bits ^ (1 << size));
        writeln!(out, "{}", u8::from(unpaired != 0))?;
    }
    out.flush()
}
