//! What the fuzzer calls: each parser that reads a user's file, with the promises that must hold
//! for any bytes. The tests replay `tests/seeds/`, where every find is kept.

use std::io::Cursor;

use crate::builtin::REGISTRY;
use crate::check::{Files, Standard, Status};
use crate::files::Blob;
use crate::problem::{self, Overrides};
use crate::spec::{Presets, Spec};
use crate::{Random, diff};

/// Parts of one sample are kept apart by this line.
const SEPARATOR: &[u8] = b"\n===\n";

/// Runs the target `spec`, `input`, `checkers` or `packages` on one sample. It panics on a find.
pub fn run(target: &str, sample: &[u8]) {
    let mut parts = Vec::new();
    let mut rest = sample;
    while let Some(at) = memchr::memmem::find(rest, SEPARATOR) {
        parts.push(&rest[..at]);
        rest = &rest[at + SEPARATOR.len()..];
    }
    parts.push(rest);
    match (target, &parts[..]) {
        ("spec", _) => spec(sample),
        ("input", [spec, input]) => read(spec, input),
        ("checkers", [name, input, output, answer]) => check(name, input, output, answer),
        ("packages", _) if sample.starts_with(b"PK") => open(&[(b"package.zip", sample)], "package.zip"),
        ("packages", _) => {
            open(&parts.chunks_exact(2).map(|file| (file[0], file[1])).collect::<Vec<_>>(), "")
        }
        _ => {}
    }
}

fn parse(text: &[u8]) -> Option<Spec> {
    Spec::parse(&crate::text::decode(text)).inspect_err(|error| drop(error.to_string())).ok()
}

/// Whatever the generator makes, the validator accepts.
fn spec(text: &[u8]) {
    let Some(spec) = parse(text) else { return };
    let _ = (spec.constraints("en"), spec.keys(), spec.to_cpp(42, 43));
    let small = Presets::parse(&[("size".to_owned(), "10".to_owned())]).expect("a known preset");
    let mut made = Cursor::new(vec![0; 1 << 16].into_boxed_slice());
    if spec.generate(&small, &mut Random::new("fuzz"), &mut made).is_ok() {
        let input = &made.get_ref()[..made.position() as usize];
        spec.validate(input, None).expect("a generated input is valid");
    }
}

/// A strictly valid input is leniently valid, and prints back as it was.
fn read(spec: &[u8], input: &[u8]) {
    let Some(spec) = parse(spec) else { return };
    let strict = spec.validate(input, None).map_err(|error| error.to_string());
    let printed = spec.document(input).map(|document| document.to_bytes());
    let mut files = Files::new(input, &[][..], &[][..]);
    let _ = spec.each_case(&mut files.input, |case| {
        drop(case.to_string());
        Ok::<_, crate::Error>(())
    });
    assert!(strict.is_err() || printed.is_ok_and(|printed| printed == input));
}

/// Any output gets a short message, and none is held against the jury if the jury's own is not.
fn check(name: &[u8], input: &[u8], output: &[u8], answer: &[u8]) {
    let name = String::from_utf8_lossy(name);
    let words: Vec<&str> = name.split(' ').collect();
    let standard = Standard::parse(&words).ok();
    let rule = |output: &[u8]| {
        let files = Files::new(input, output, answer);
        if let Some(standard) = &standard {
            return Some(standard.check(files));
        }
        let game = REGISTRY.find(words[0]).ok()?;
        Some(game.check(game.mode(words.get(1).copied()).ok()?, &game.spec().ok()?, files, true))
    };
    let (Some(ruling), Some(own)) = (rule(output), rule(answer)) else { return };
    assert!(ruling.message().len() < 2000 && !ruling.message().contains(char::is_control));
    // An answer in UTF-16 equals itself, and is the jury's fault all the same.
    let is_sound =
        own.status() == Status::Accepted && !crate::text::is_utf16(answer.get(..2).unwrap_or_default());
    assert!(ruling.status() != Status::JuryFailure || !is_sound);
    let options = diff::Options { checker: standard, ..diff::Options::default() };
    let difference = diff::compare(&Blob::new(answer.to_vec()), &Blob::new(output.to_vec()), &options);
    let _ = difference.map(|difference| (difference.unified(), difference.side_by_side(40)));
}

fn open(files: &[(&[u8], &[u8])], address: &str) {
    let folder = tempfile::tempdir().expect("a scratch folder");
    for (name, content) in files {
        let name = String::from_utf8_lossy(name);
        if name
            .split('/')
            .all(|part| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':']))
        {
            let _ = crate::files::write_atomically(&folder.path().join(&*name), content);
        }
    }
    if let Err(error) =
        problem::open(&folder.path().join(address).to_string_lossy(), REGISTRY, &Overrides::default())
    {
        drop(error.to_string());
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_seeds_and_the_finds_keep_their_promises() {
        for target in ["spec", "input", "checkers", "packages"] {
            let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/seeds").join(target);
            let samples: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
            assert!(!samples.is_empty());
            for sample in samples {
                eprintln!("{}", sample.display());
                super::run(target, &std::fs::read(sample).unwrap());
            }
        }
    }
}
