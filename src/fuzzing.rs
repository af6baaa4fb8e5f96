//! The entry points of the fuzzer: each parser that reads a user's file, with the properties that
//! must be true for any bytes. The tests replay `tests/seeds/`, which also has every input that once failed.

use std::io::Cursor;

use crate::builtin::REGISTRY;
use crate::check::{Files, Standard, Status};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::problem::{self, Overrides};
use crate::spec::{OutputSpec, Presets, SamplerVersion, Spec};
use crate::{Random, diff};

/// This line separates the parts of one sample.
const SEPARATOR: &[u8] = b"\n===\n";

/// Runs the target `spec`, `input`, `output`, `checkers` or `packages` on one sample. It panics if a property
/// is violated. An error means that the sample was rejected before all properties could be tested.
pub fn run(target: &str, sample: &[u8]) -> Result<()> {
    let mut parts = Vec::new();
    let mut rest = sample;
    while let Some(at) = memchr::memmem::find(rest, SEPARATOR) {
        parts.push(&rest[..at]);
        rest = &rest[at + SEPARATOR.len()..];
    }
    parts.push(rest);
    let tested = match (target, &parts[..]) {
        ("spec", _) => spec(sample),
        ("input", [spec, input]) => read(spec, input),
        ("output", [input_spec, spec, input, output, answer]) => {
            check_by_spec([input_spec, spec], input, output, answer)
        }
        ("checkers", [name, input, output, answer]) => check(name, input, output, answer),
        ("packages", _) if sample.starts_with(b"PK") => open(&[(b"package.zip", sample)], "package.zip"),
        ("packages", _) => {
            open(&parts.chunks_exact(2).map(|file| (file[0], file[1])).collect::<Vec<_>>(), "")
        }
        _ => Err(Error::tool("the sample has the wrong number of parts")),
    };
    // Showing an error must not panic either.
    tested.inspect_err(|error| drop(error.to_string()))
}

fn parse(text: &[u8]) -> Result<Spec> {
    Spec::parse(&Blob::new(text.to_vec()).text()?)
}

/// The validator accepts every generated input.
fn spec(text: &[u8]) -> Result<()> {
    let spec = parse(text)?;
    let _ = (spec.constraints("en"), spec.keys(), spec.warnings(), spec.to_cpp(42, 43));
    let generate = |sampler, preset: Option<String>| {
        let presets = Presets::parse(preset.into_iter().chain(["size=10".to_owned()]))?;
        let mut made = Cursor::new(vec![0; 1 << 16].into_boxed_slice());
        spec.with_sampler(sampler).generate_into(&presets, &mut Random::new("fuzz"), &mut made)?;
        spec.validate(&made.get_ref()[..made.position() as usize], None).expect("a generated input is valid");
        Ok(())
    };
    generate(SamplerVersion::One, None)?;
    let shapes = spec.shapes();
    let shape = shapes.get(text.len() % shapes.len().max(1));
    // The spec may not allow this shape.
    let _: Result<()> =
        generate(SamplerVersion::Two, shape.map(|shape| format!("{}={}", shape.keys[0], shape.name)));
    generate(SamplerVersion::Two, None)
}

/// A strictly valid input is leniently valid, and is written back unchanged.
fn read(spec: &[u8], input: &[u8]) -> Result<()> {
    let spec = parse(spec)?;
    let strict = spec.validate(input, None);
    let printed = spec.document(input).map(|document| document.to_bytes());
    let mut files = Files::new(input, &[][..], &[][..]);
    let _ = spec.each_case(&mut files.input, |case| {
        drop(case.to_string());
        Ok::<_, Error>(())
    });
    assert!(strict.is_err() || printed.is_ok_and(|printed| printed == input));
    strict.map(drop)
}

/// Any output gets a short message, and none gives a jury failure if the jury's own answer is accepted.
fn check(name: &[u8], input: &[u8], output: &[u8], answer: &[u8]) -> Result<()> {
    let name = String::from_utf8_lossy(name);
    let words: Vec<&str> = name.split(' ').collect();
    let standard = Standard::parse(&words).ok();
    let rule = |output: &[u8]| {
        let files = Files::new(input, output, answer);
        if let Some(standard) = &standard {
            return Ok::<_, Error>(standard.check(files));
        }
        let game = REGISTRY.find(words[0])?;
        Ok(game.check(game.mode(words.get(1).copied())?, &game.spec()?, files, true))
    };
    let (ruling, own) = (rule(output)?, rule(answer)?);
    assert!(ruling.message().len() < 2000 && !ruling.message().contains(char::is_control));
    // An answer in UTF-16 equals itself, but is still an error in the problem.
    let is_sound = own.status() == Status::Accepted && !crate::text::is_utf16(answer);
    assert!(ruling.status() != Status::JuryFailure || !is_sound);
    let options = diff::Options { checker: standard, ..diff::Options::default() };
    let difference = diff::compare(&Blob::new(answer.to_vec()), &Blob::new(output.to_vec()), &options);
    difference.map(|difference| drop((difference.unified(), difference.side_by_side(40))))
}

/// Any output gets a short message. The jury's own answer is accepted, or else it is a jury failure.
fn check_by_spec([input_spec, spec]: [&[u8]; 2], input: &[u8], output: &[u8], answer: &[u8]) -> Result<()> {
    let spec = OutputSpec::parse(&Blob::new(spec.to_vec()).text()?, &parse(input_spec)?)?;
    let _ = (spec.to_cpp(), spec.words(), spec.warnings().count());
    let [ruling, own] = [output, answer].map(|output| spec.check(Files::new(input, output, answer), true));
    assert!(
        ruling.message().len() < 2000 + spec.text().len() && !ruling.message().contains(char::is_control)
    );
    assert!(matches!(own.status(), Status::Accepted | Status::JuryFailure), "{own}");
    (own.status() == Status::Accepted).then_some(()).ok_or_else(|| Error::problem(own.message()))
}

fn open(files: &[(&[u8], &[u8])], address: &str) -> Result<()> {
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
    problem::open(&folder.path().join(address).to_string_lossy(), REGISTRY, &Overrides::default()).map(drop)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_seed_is_read_to_the_end_and_has_the_properties() {
        for target in ["spec", "input", "output", "checkers", "packages"] {
            let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/seeds").join(target);
            let samples: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
            assert!(!samples.is_empty());
            for sample in samples {
                eprintln!("{}", sample.display());
                super::run(target, &std::fs::read(sample).unwrap()).unwrap_or_else(|error| panic!("{error}"));
            }
        }
    }
}
