// The first player loses when m + 1 divides n.
use std::io::{self, BufWriter, Write};

fn main() -> io::Result<()> {
    let text = io::read_to_string(io::stdin())?;
    let mut numbers = text.split_whitespace().map(|word| word.parse::<usize>().unwrap());
    let mut out = BufWriter::new(io::stdout().lock());
    for _ in 0..numbers.next().unwrap() {
        let (n, m) = (numbers.next().unwrap(), numbers.next().unwrap());
        writeln!(out, "{}", if n % (m + 1) == 0 { "second" } else { "first" })?;
    }
    out.flush()
}
