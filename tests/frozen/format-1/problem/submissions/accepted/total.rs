fn main() {
    let edges = std::io::stdin().lines().skip(1);
    let weights = edges.map(|line| line.unwrap().split(' ').nth(2).unwrap().parse::<u64>().unwrap());
    println!("{}", weights.sum::<u64>());
}
