//! Cairn and its peers on the same work, side by side: `cargo bench`, or `cargo bench -- files runs`
//! for some of the parts. It checks that they agree, and prints Markdown tables of ratios.
//!
//! `CAIRN_PEERS` names the folder that `.ci/install-peers` filled.

#[cfg(target_os = "linux")]
mod exam;
#[cfg(target_os = "linux")]
mod files;
#[cfg(target_os = "linux")]
mod growth;
#[cfg(target_os = "linux")]
mod measure;
#[cfg(target_os = "linux")]
mod outputs;
#[cfg(target_os = "linux")]
mod runs;
#[cfg(target_os = "linux")]
mod search;
#[cfg(target_os = "linux")]
mod shapes;

#[cfg(target_os = "linux")]
fn main() {
    let asked: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let bench = measure::Bench::new();
    let parts = [
        ("files", files::run as fn(&measure::Bench)),
        ("outputs", outputs::run),
        ("runs", runs::run),
        ("search", search::run),
        ("growth", growth::run),
        ("exam", exam::run),
        ("shapes", shapes::run),
    ];
    for (name, run) in parts {
        if asked.is_empty() || asked.iter().any(|word| word == name) {
            run(&bench);
            println!();
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn main() {
    println!("The benchmark runs on Linux only.");
}
