//! A submission to an output-only problem: a folder or a zip, and which of its files belongs to which test.

use std::path::Path;

use super::TestOptions;
use crate::cache;
use crate::error::Result;
use crate::files::{Blob, Folder, is_zip};
use crate::run::Source;

pub(crate) const OUTPUT_ONLY: &str = "output-only";

/// Reads a folder, a zip, or a single output file.
pub(crate) fn read(path: &Path) -> Result<Source> {
    let files = match path.is_dir() {
        true => Folder::Disk(path.to_owned()).contents()?,
        false if is_zip(path) => cache::unpacked(path)?.contents()?,
        false => {
            vec![(path.file_name().unwrap_or_default().to_string_lossy().into_owned(), Blob::file(path)?)]
        }
    };
    Ok(Source::outputs(path.to_string_lossy(), files))
}

/// The name under which contestants hand in the output of a test.
pub(crate) fn output_name(test: &str, options: &TestOptions) -> String {
    options.output_name.clone().unwrap_or_else(|| format!("{}.out", file_of(test)))
}

/// The file for the output called `wanted`: the one with that name, or else with its stem, or else with its
/// number. Its folder and letter case do not matter.
pub(crate) fn find<'a>(wanted: &str, names: impl Iterator<Item = &'a str>) -> Option<usize> {
    let wanted = file_of(wanted).to_lowercase();
    let rank = |path: &str| {
        let name = file_of(path).to_lowercase();
        let is_output =
            [".out", ".ans", ".txt"].iter().any(|it| name.ends_with(it)) && !name.contains("input");
        let rules = [
            name == wanted,
            is_output && Path::new(&name).file_stem() == Path::new(&wanted).file_stem(),
            is_output && numbers(&name).next().is_some() && numbers(&name).eq(numbers(&wanted)),
        ];
        Some((
            rules.into_iter().position(|applies| applies)?,
            !name.ends_with(".out"),
            path.matches('/').count(),
        ))
    };
    names.enumerate().filter_map(|(index, path)| Some((rank(path)?, index))).min().map(|found| found.1)
}

fn file_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn numbers(name: &str) -> impl Iterator<Item = &str> {
    name.split(|it: char| !it.is_ascii_digit())
        .filter(|it| !it.is_empty())
        .map(|it| it.trim_start_matches('0'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_output_is_found_by_its_name_its_stem_or_its_number_and_an_input_never_is() {
        let found = |names: &[&'static str]| find("02-big.out", names.iter().copied()).map(|at| names[at]);
        assert_eq!(found(&["2.out", "02-big.txt", "out/02-BIG.out"]), Some("out/02-BIG.out"));
        assert_eq!(found(&["2.out", "02-big.txt"]), Some("02-big.txt"));
        assert_eq!(found(&["12.out", "output_002.txt"]), Some("output_002.txt"));
        assert_eq!(found(&["2.in", "input2.txt", "20.out", "2-1.out", "notes.txt"]), None);
    }
}
