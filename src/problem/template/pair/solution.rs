fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut position = std::collections::HashMap::new();
    for (j, a) in input.split_whitespace().enumerate().skip(1) {
        if let Some(i) = position.insert(a, j) {
            return println!("{i} {j}");
        }
    }
    println!("-1");
}
