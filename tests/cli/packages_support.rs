//! Small packages of the problem "double the number", and helpers that run `cairn judge` on them.

use std::io::Write;

use zip::write::SimpleFileOptions;

use crate::support::Desk;

pub(crate) const RIGHT: &str = include_str!("../fixtures/packages_support/right.py");
/// It is wrong for inputs of 10 or more.
pub(crate) const SMALL_ONLY: &str = include_str!("../fixtures/packages_support/small_only.py");
/// Prints `2.01` for `2`.
pub(crate) const ROUGH: &str = include_str!("../fixtures/packages_support/rough.py");
/// Prints its first argument.
pub(crate) const ECHO_GENERATOR: &str = include_str!("../fixtures/packages_support/echo_generator.py");
pub(crate) const NEGATED: &str = include_str!("../fixtures/packages_support/negated.py");

/// A checker with testlib's protocol that accepts either sign.
pub(crate) const TESTLIB_CHECKER: &str = include_str!("../fixtures/packages_support/any_sign_checker.py");

/// A desk that contains the four solutions.
pub(crate) fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("right.py", RIGHT)
        .write("small.py", SMALL_ONLY)
        .write("rough.py", ROUGH)
        .write("negated.py", NEGATED);
    desk
}

pub(crate) fn write_test(desk: &Desk, input: &str, answer: &str, number: u32) {
    desk.write(input, format!("{number}\n")).write(answer, format!("{}\n", 2 * number));
}

/// Each solution's verdict and score, as in `WA 30`.
#[track_caller]
pub(crate) fn judged(desk: &Desk, arguments: &[&str]) -> Vec<String> {
    let report = desk.cairn(&[&["judge", "--json"], arguments].concat()).json();
    let line = |it: &serde_json::Value| {
        format!("{} {}", it["verdict"].as_str().unwrap(), it["score"].as_f64().unwrap())
    };
    report["submissions"].as_array().unwrap().iter().map(line).collect()
}

/// Asserts the results of `solutions`, on the package and on the folder imported from it.
#[track_caller]
pub(crate) fn assert_judged(desk: &Desk, package: &[&str], solutions: &[&str], expected: &[&str]) {
    assert_eq!(judged(desk, &[package, solutions].concat()), expected, "the package");
    let _ = std::fs::remove_dir_all(desk.path("imported"));
    desk.cairn(&[&["import", "--out", "imported"], package].concat()).exits(0);
    assert_eq!(judged(desk, &[&["imported"], solutions].concat()), expected, "the imported folder");
}

#[track_caller]
pub(crate) fn test_names(desk: &Desk, package: &str) -> Vec<String> {
    let report = desk.cairn(&["judge", "--json", package, "right.py"]).exits(0).json();
    report["submissions"][0]["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| test["name"].as_str().unwrap().to_owned())
        .collect()
}

/// A zip of these entries, without compression. An entry whose content starts with `->` is a link.
pub(crate) fn zip_of(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, content) in entries {
        if let Some(target) = content.strip_prefix("->") {
            zip.add_symlink(*name, target, options).unwrap();
        } else {
            zip.start_file(*name, options).unwrap();
            zip.write_all(content.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}
