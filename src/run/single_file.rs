//! A program as one file, for judges that take no more.

use super::language::Imports;
use super::staging::{Staged, included, normal, stage};
use super::{Runner, Source};
use crate::error::{Error, Result};
use crate::files::MAX_TEXT_FILE;
use crate::text::show_size;

const MAX_DEPTH: usize = 100;

impl Runner {
    /// The usual extension of a source's language, and its text with its own headers in their
    /// places. Those in `supplied` stay as `#include` lines. It needs no compiler.
    pub(crate) fn single_file(&self, source: &Source, supplied: &[&str]) -> Result<(String, String)> {
        let language = &self.entry_for(source)?.language;
        let refused = |reason: &str| Error::tool(reason).in_file(&source.name);
        let extension = language.extensions.first().ok_or_else(|| refused("this is not source code"))?;
        let staged = stage(source, language, &self.include_path)?;
        let mut text = String::new();
        match language.imports {
            Some(Imports::C) if staged.sources.len() == 1 => {
                splice(&staged, &mut vec![staged.main.clone()], supplied, &mut text)
                    .map_err(|error| error.in_file(&source.name))?;
            }
            _ if staged.files.len() == 1 => text = staged.files[&staged.main].text()?,
            _ => return Err(refused("a program of several source files cannot be exported")),
        }
        text.extend((!text.ends_with('\n')).then_some('\n'));
        Ok((extension.trim_start_matches('.').to_owned(), text))
    }
}

/// Appends the last of the `open` files. A header is repeated wherever it is named, as the
/// preprocessor would do, since the first place may be under an `#if`.
fn splice(staged: &Staged, open: &mut Vec<String>, supplied: &[&str], out: &mut String) -> Result<()> {
    let name = open[open.len() - 1].clone();
    let text = staged.files[&name].text()?;
    let is_once = |line: &str| {
        line.trim_start()
            .strip_prefix('#')
            .is_some_and(|rest| rest.split_whitespace().take(2).eq(["pragma", "once"]))
    };
    let guard =
        text.lines().any(is_once).then(|| staged.files.keys().take_while(|other| **other != name).count());
    out.extend(guard.map(|number| format!("#ifndef CAIRN_HEADER_{number}\n#define CAIRN_HEADER_{number}\n")));
    let mut in_comment = false;
    for line in text.lines().filter(|line| !is_once(line)) {
        let wanted = included(line.trim_start())
            .filter(|wanted| !in_comment && !supplied.contains(&wanted.name.as_str()));
        in_comment = ends_in_comment(line, in_comment);
        let header = wanted.as_ref().and_then(|wanted| {
            let beside = wanted.nearby.then(|| normal(&format!("{name}/../{}", wanted.name)));
            beside
                .into_iter()
                .chain([normal(&format!("{}/{}", staged.root, wanted.name))])
                .find(|name| staged.files.contains_key(name))
        });
        match (header, wanted) {
            (Some(header), _) if open.contains(&header) => {}
            (Some(_), _) if open.len() > MAX_DEPTH || out.len() as u64 > MAX_TEXT_FILE => {
                return Err(Error::tool(format!(
                    "its headers come to more than {} or {MAX_DEPTH} levels",
                    show_size(MAX_TEXT_FILE)
                )));
            }
            (Some(header), _) => {
                open.push(header);
                splice(staged, open, supplied, out)?;
                open.pop();
                out.extend(in_comment.then_some("/*\n"));
            }
            // Any other missing header may be the system's, or lie under an `#if`.
            (None, Some(wanted)) if wanted.name == "testlib.h" => {
                return Err(Error::tool("it needs testlib.h, which must travel with it")
                    .help("put testlib.h beside it, or pass its folder with --include"));
            }
            (None, _) => out.extend([line, "\n"]),
        }
    }
    out.extend(guard.map(|_| "#endif\n"));
    Ok(())
}

/// Whether a block comment is open after this line. testlib.h shows `#include` lines in one.
fn ends_in_comment(line: &str, mut in_comment: bool) -> bool {
    let (mut rest, mut quote) = (line.as_bytes(), None);
    loop {
        rest = match (rest, quote) {
            ([], _) => return in_comment,
            ([b'*', b'/', rest @ ..], _) if in_comment => {
                in_comment = false;
                rest
            }
            ([_, rest @ ..], _) if in_comment => rest,
            ([b'/', b'/', ..], None) => return false,
            ([b'/', b'*', rest @ ..], None) => {
                in_comment = true;
                rest
            }
            ([b'\\', _, rest @ ..], Some(_)) => rest,
            ([byte, rest @ ..], _) => {
                quote = match quote {
                    None => b"\"'".contains(byte).then_some(*byte),
                    Some(open) => (open != *byte).then_some(open),
                };
                rest
            }
        };
    }
}
