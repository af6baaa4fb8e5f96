//! Makes sure that the tests of several problems are never read as those of one.

use indexmap::{IndexMap, IndexSet};

use super::Package;
use crate::error::{Error, Result};

/// The words with which authors name a part of one problem's tests. A name with one of them is not a problem's.
const PART_WORDS: &str = "additional all basic batch big boundary case chain corner data down easy edge ex \
    example extra final gen generated group hack hand handmade hard hidden huge in input large little main manual max \
    medium mid middle min normal official open out output pre pretest private public rand random rnd sample secret \
    set simple small special st stress sub subtask test testcase testdata tiny";
/// So many numbered tests with one name can be all the tests of a problem.
const MIN_TESTS: usize = 5;

/// The folder of the only problem inside a package that has no settings at its top, if there is such a folder.
pub(super) fn only_problem<'a>(
    package: &'a Package,
    is_settings_file: fn(&str) -> bool,
) -> Result<Option<&'a str>> {
    let marked =
        package.names().filter_map(|name| name.rsplit_once('/')).filter(|(_, file)| is_settings_file(file));
    let folders = Vec::from_iter(marked.map(|(folder, _)| folder).collect::<IndexSet<_>>());
    let is_outside =
        |name: &str, folder: &str| name.ends_with(".in") && !name.starts_with(&format!("{folder}/"));
    match folders[..] {
        [] => Ok(None),
        [only]
            if !package.has(&format!("{only}/problem.toml"))
                && !package.names().any(|it| is_outside(it, only)) =>
        {
            Ok(Some(only))
        }
        [only] => {
            Err(Error::tool(format!("{} is not a problem, but contains one in {only}", package.address))
                .help("give that folder; if this is a zip, unpack it first"))
        }
        _ => Err(Error::tool(format!("{} contains several problems: {}", package.address, listed(folders)))
            .help("give the folder of one of them; if this is a zip, unpack it first")),
    }
}

/// Fails if the names of plain tests show more than one problem: by their folders, or by the words before
/// their numbers.
pub(super) fn check_names<'a>(package: &Package, tests: impl Iterator<Item = &'a str>) -> Result<()> {
    let (mut folders, mut stems) = (IndexSet::new(), IndexMap::<_, usize>::new());
    for name in tests {
        let (path, file) = name.rsplit_once('/').unwrap_or(("", name));
        // The innermost such folder counts, so that `day1/candy` and `day1/pair` differ.
        folders.extend(path.rsplit('/').find(|part| !names_a_part(part)));
        *stems.entry(file.trim_end_matches(|it: char| it.is_ascii_digit())).or_default() += 1;
    }
    let are_problems = |(stem, &count): (&&str, &usize)| count >= MIN_TESTS && !names_a_part(stem);
    let names = match folders.len() {
        2.. => listed(folders),
        _ if stems.len() > 1 && stems.iter().all(are_problems) => listed(stems.into_keys()),
        _ => return Ok(()),
    };
    Err(Error::tool(format!("{} seems to contain the tests of several problems: {names}", package.address))
        .help("give the tests of one problem; if they are all of one problem, add --one-problem"))
}

/// Whether authors use this name for a part of one problem's tests.
pub(in crate::problem) fn names_a_part(name: &str) -> bool {
    let name = name.to_lowercase();
    let mut words = name.split(|it: char| !it.is_alphabetic()).filter(|word| !word.is_empty()).peekable();
    let is_part =
        |word: &str| PART_WORDS.split(' ').any(|it| word == it || word.strip_suffix('s') == Some(it));
    words.peek().is_none() || words.any(|word| is_part(word) || word == "g" && name.len() > 1)
}

fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    Vec::from_iter(names.into_iter().take(8).map(|name| name.trim_end_matches(['/', '-', '_', '.'])))
        .join(", ")
}
