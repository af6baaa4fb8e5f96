fn main() {
    let seed: u64 = std::env::args().nth(1).unwrap().parse().unwrap();
    println!("2\n2 1 {}", seed % 1000 + 1);
}
