//! Finds tests by their file names alone, and pairs each input with its answer.

use std::collections::{HashMap, HashSet};

use super::Package;
use crate::error::Result;

/// The words that mark an input, each with the words that replace it in the answer's name.
const WORDS: [(&str, &[&str]); 3] = [
    ("input", &["answer", "output", "expected"]),
    ("inputs", &["answers", "outputs", "expected"]),
    ("in", &["ans", "out"]),
];
/// In order of preference: if there is an `.ans` file, an `.out` file is only the output of some program.
const ANSWER_EXTENSIONS: [&str; 6] = ["ans", "a", "answer", "out", "output", "ok"];

pub(super) struct Pair<'a> {
    /// The part of the path that identifies the test, such as `big/3` for `big/3.in`.
    pub(super) name: String,
    pub(super) input: &'a str,
    pub(super) answer: &'a str,
}

/// The tests among `files`, in their order. An input without an answer, or the reverse, is an error.
pub(super) fn pairs<'a>(package: &Package, files: &[&'a str]) -> Result<Vec<Pair<'a>>> {
    let exact: HashSet<&str> = files.iter().copied().collect();
    let in_any_case: HashMap<String, &str> = files.iter().map(|&file| (file.to_lowercase(), file)).collect();
    let (mut pairs, mut answers) = (Vec::new(), HashSet::new());
    for &input in files {
        let candidates = answer_names(input);
        let find =
            |name: &String| exact.get(name.as_str()).or(in_any_case.get(&name.to_lowercase())).copied();
        let found: Vec<&str> = candidates.iter().filter_map(find).collect();
        match found.first() {
            Some(answer) => pairs.push(Pair { name: test_name(input), input, answer }),
            None if is_clearly(input, Side::Input) => {
                let name = candidates.first().map_or("one", String::as_str);
                return Err(package.lacks(input, "answer").help(format!("add {name}, or remove the input")));
            }
            None => {}
        }
        answers.extend(found);
    }
    match files.iter().find(|file| !answers.contains(*file) && is_clearly(file, Side::Answer)) {
        Some(answer) => Err(package.lacks(answer, "input").help("add its input, or remove the answer")),
        None => Ok(pairs),
    }
}

/// Splits a path into the part before its extension, and the extension in lower case.
fn split(path: &str) -> (&str, String) {
    match path.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains('/') => (stem, extension.to_lowercase()),
        _ => (path, String::new()),
    }
}

/// Splits a path into sequences of letters and sequences of other characters.
fn words(path: &str) -> impl Iterator<Item = &str> {
    let runs = path.as_bytes().chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic());
    runs.filter_map(|run| str::from_utf8(run).ok())
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a file with this extension could be test data. A source file or a document cannot.
fn is_data(extension: &str) -> bool {
    let letters = extension.trim_end_matches(|character: char| character.is_ascii_digit());
    ["", "txt", "dat", "in", "input", "ou"].contains(&letters) || ANSWER_EXTENSIONS.contains(&letters)
}

/// The names that the answer may have if this is an input, with the most likely first.
fn answer_names(input: &str) -> Vec<String> {
    let (stem, extension) = split(input);
    if !is_data(&extension) {
        return Vec::new();
    }
    let beside = |stem: &str| ANSWER_EXTENSIONS.map(|extension| format!("{stem}.{extension}"));
    let mut names = Vec::new();
    match extension.as_str() {
        "in" | "input" => names.extend(beside(stem)),
        "" if !is_clearly(input, Side::Answer) && is_clearly(input, Side::Input) => {
            names.extend(beside(stem))
        }
        _ => {}
    }
    // The word may be in the file's name, in its folder's name, or in both.
    for (word, others) in WORDS {
        for other in others {
            let swap = |part: &str| -> String {
                words(part).map(|own| if own.eq_ignore_ascii_case(word) { other } else { own }).collect()
            };
            let (folder, file) = input.split_at(input.rfind('/').map_or(0, |at| at + 1));
            let swapped = [format!("{folder}{}", swap(file)), swap(input), format!("{}{file}", swap(folder))];
            let moved = swap(stem);
            let moved = (extension == "in" && moved != stem).then(|| beside(&moved));
            names.extend(swapped.into_iter().chain(moved.into_iter().flatten()));
        }
    }
    let number = extension.strip_prefix("in").filter(|rest| is_number(rest));
    names.extend(number.map(|number| format!("{stem}.ou{number}")));
    names.retain(|name| name != input);
    names
}

#[derive(PartialEq)]
enum Side {
    Input,
    Answer,
}

/// Whether the name shows clearly that the file is an input, or that it is an answer.
fn is_clearly(path: &str, side: Side) -> bool {
    let (stem, extension) = split(path);
    let file = path.rsplit('/').next().unwrap_or(path);
    let side_of = |word: &str| {
        let word = word.to_lowercase();
        let is_input = WORDS.iter().any(|(own, _)| *own == word);
        let is_answer = WORDS.iter().any(|(_, others)| others.contains(&word.as_str()));
        is_input.then_some(Side::Input).or(is_answer.then_some(Side::Answer))
    };
    let found = if file == "a.out" || !is_data(&extension) {
        None
    } else if extension == "a" {
        stem.ends_with(|character: char| character.is_ascii_digit()).then_some(Side::Answer)
    } else if let Some(found) = side_of(&extension) {
        Some(found)
    } else if file.contains(|character: char| character.is_ascii_digit()) {
        words(path).filter_map(side_of).last().or(is_number(file).then_some(Side::Input))
    } else {
        None
    };
    found == Some(side)
}

fn test_name(input: &str) -> String {
    let (stem, extension) = split(input);
    let stem = if extension.contains(|character: char| character.is_ascii_digit()) { input } else { stem };
    let name: String =
        words(stem).filter(|word| !WORDS.iter().any(|(own, _)| word.eq_ignore_ascii_case(own))).collect();
    let name = name.trim_matches(['/', '.', '-', '_', ' ']);
    if name.is_empty() { stem } else { name }.to_owned()
}
