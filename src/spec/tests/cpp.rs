//! Compares the C++ validator with the Rust one, on valid inputs and on corrupted ones.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::*;

const ARITHMETIC: &str = "a b: -9..9\nc: min(a, b)..max(a*b, 2^abs(a)) + gcd(a, b)\n\
    assert b == 0 or a / b + a % b != 3 or not prime(c)\nd: 0..min(5, 10^(100*abs(b)))\n";

fn corrupt(input: &str, random: &mut Random) -> Vec<u8> {
    let mut bytes = input.as_bytes().to_vec();
    let (at, byte) = (random.index(bytes.len().max(1)), *random.pick(b"00112239 \n\r-.#a\0"));
    let mut lines: Vec<&str> = input.split_inclusive('\n').collect();
    match random.index(8) {
        0 => bytes.insert(at, byte),
        _ if bytes.is_empty() => {}
        1 => drop(bytes.remove(at)),
        2 => {
            let (from, to) = (random.index(lines.len()), random.index(lines.len()));
            lines[to] = lines[from];
            bytes = lines.concat().into_bytes();
        }
        _ if bytes[at].is_ascii_digit() => bytes[at] = b'0' + random.index(10) as u8,
        _ => bytes[at] = byte,
    }
    bytes
}

/// A folder for programs, or `None` if the test must be skipped.
pub(super) fn workplace() -> Option<TempDir> {
    if Command::new("g++").arg("--version").output().is_err() {
        assert!(std::env::var_os("CI").is_none(), "CI needs g++");
        writeln!(std::io::stderr(), "skipped a test of generated C++: it needs g++").unwrap();
        return None;
    }
    Some(TempDir::new().unwrap())
}

pub(super) fn compile(folder: &Path, number: usize, code: &str) -> PathBuf {
    let (program, source) = (folder.join(number.to_string()), folder.join(format!("{number}.cpp")));
    std::fs::write(&source, code).unwrap();
    let mut compiler = Command::new("g++");
    compiler.args(["-std=c++14", "-Wall", "-Werror", "-o"]).args([&program, &source]);
    assert!(compiler.status().unwrap().success(), "{code}");
    program
}

#[test]
fn the_cpp_validator_gives_our_verdicts() {
    let Some(folder) = workplace() else { return };
    let random_texts = random_specs::texts(4, 3);
    let texts = Vec::from_iter(
        ALL.into_iter().chain([ARITHMETIC]).chain(random_texts.iter().map(String::as_str)).enumerate(),
    );
    let compare = |&(number, text): &(usize, &str)| {
        let ours = spec(text);
        let program = compile(folder.path(), number, &ours.to_cpp(42, 43));

        let mut random = Random::new(text);
        let mut inputs: Vec<Vec<u8>> =
            FILES.iter().filter(|file| file.0 == text).map(|file| file.1.into()).collect();
        for seed in 0..12 {
            let valid = generate(&ours, if text.contains("n: 4..9") { "" } else { "size=15" }, seed).unwrap();
            inputs.extend((0..12).map(|_| corrupt(&valid, &mut random)).chain([valid.clone().into_bytes()]));
        }
        for input in inputs {
            let mut file = tempfile::tempfile().unwrap();
            file.write_all(&input).and_then(|()| file.rewind()).unwrap();
            let theirs = Command::new(&program).stdin(file).stderr(Stdio::null()).status().unwrap().code();
            let expected = if ours.validate(&input[..], None).is_ok() { 42 } else { 43 };
            assert_eq!(theirs, Some(expected), "{text}\n{}", input.escape_ascii());
        }
    };
    crate::parallel::map_until(crate::parallel::default_jobs(), &texts, compare, |()| false);
}
