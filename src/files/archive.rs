//! Unpacks an untrusted zip. It checks every name first and writes only regular files: a symbolic link
//! becomes a copy of its target.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zip::ZipArchive;

use super::folder::{MAX_DEPTH, inner_name};
use super::{Draft, Folder, is_junk, private_temporary_folder};
use crate::error::{Error, Fault, Result};
use crate::text::{decode, grouped, show_size};

const MAX_ENTRIES: usize = 250_000;
const MAX_UNPACKED: u64 = 8 << 30;
const MAX_LINK_LENGTH: u64 = 4096;
/// The maximum length of a chain of symbolic links.
const MAX_LINKS: usize = 8;

type Archive = ZipArchive<BufReader<File>>;

/// A file of the archive, as the zip's directory describes it.
#[derive(Clone, Copy)]
struct Entry {
    index: usize,
    size: u64,
    checksum: u32,
}

/// Unpacks a zip into the folder that `place` gives, unless it is already there. If that fails, it uses a
/// temporary folder that is deleted with the result.
pub(crate) fn unpack(zip: &Path, place: impl FnOnce() -> Option<PathBuf>) -> Result<Folder> {
    let file = File::open(zip).map_err(Error::io("read", zip))?;
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(|cause| {
        Error::problem(format!("this is not a complete zip archive: {cause}"))
            .in_file(zip.display())
            .help("a problem must be a folder or a zip; unpack any other kind of archive first")
    })?;
    let in_zip = |error: Error| error.in_file(zip.display());
    let entries = entries(&mut archive).map_err(in_zip)?;
    let unpacked = |path, temporary| Folder::Unpacked { archive: zip.to_owned(), path, temporary };

    let path = place();
    if let Some(path) = path.as_ref().filter(|path| is_intact(path, &entries)) {
        return Ok(unpacked(path.clone(), None));
    }
    if let Some(path) = path
        && let Ok(draft) = Draft::beside(&path)
    {
        // Another command may have unpacked the zip while this one waited, and may be using the folder.
        if is_intact(&path, &entries) {
            return Ok(unpacked(path, None));
        }
        match extract(&mut archive, &entries, draft.path()).and_then(|()| draft.commit()) {
            Ok(()) => return Ok(unpacked(path, None)),
            Err(error) if error.fault() == Fault::Problem => return Err(in_zip(error)),
            Err(_) => {}
        }
    }
    let temporary = private_temporary_folder()?;
    extract(&mut archive, &entries, temporary.path()).map_err(in_zip)?;
    Ok(unpacked(temporary.path().to_owned(), Some(Arc::new(temporary))))
}

fn damaged(name: &str, cause: impl std::fmt::Display) -> Error {
    Error::problem(format!("cannot unpack `{name}`: {cause}"))
        .help("get the archive again, or unpack it with another tool and give the folder's path")
}

/// The files to write, by name. To find them, it unpacks only the symbolic links.
fn entries(archive: &mut Archive) -> Result<BTreeMap<String, Entry>> {
    check_limits(archive.len(), 0)?;
    if archive.has_duplicate_names() {
        return Err(Error::problem("two of its entries have the same name"));
    }
    let (mut files, mut links) = (BTreeMap::new(), Vec::new());
    for index in 0..archive.len() {
        let header = archive.by_index_data(index).map_err(|cause| damaged("its directory", cause))?;
        let written = decode(header.name_raw()).replace('\\', "/");
        let Some(name) = inner_name(&written).filter(|_| written.split('/').all(|part| part != "..")) else {
            return Err(Error::problem(format!(
                "the entry `{written}` would be outside the archive's folder"
            )));
        };
        if written.ends_with('/') || name.is_empty() || !is_wanted(&name) {
            continue;
        }
        let entry = Entry { index, size: header.size(), checksum: header.crc32() };
        if header.is_symlink() {
            links.push((name, link_target(archive, entry, &written)?));
        } else if files.insert(name, entry).is_some() {
            return Err(Error::problem(format!("two of its entries are named `{written}`")));
        }
    }
    resolve_links(&links, &mut files)?;
    check_limits(files.len(), files.values().fold(0, |sum, file| file.size.saturating_add(sum)))?;
    for name in files.keys() {
        if name.matches('/').count() > MAX_DEPTH {
            return Err(Error::problem(format!("`{name}` is more than {MAX_DEPTH} folders deep")));
        }
        if inside(&files, name).next().is_some() {
            return Err(Error::problem(format!("`{name}` is both a file and a folder")));
        }
    }
    Ok(files)
}

/// DOMjudge keeps its time limit in a hidden file.
fn is_wanted(name: &str) -> bool {
    name.split('/').all(|part| part == ".timelimit" || !is_junk(part))
}

fn check_limits(count: usize, size: u64) -> Result<()> {
    let excess = if count > MAX_ENTRIES {
        format!("it has more than {} entries", grouped(MAX_ENTRIES as u64))
    } else if size > MAX_UNPACKED {
        format!("it unpacks to more than {}", show_size(MAX_UNPACKED))
    } else {
        return Ok(());
    };
    Err(Error::problem(format!("{excess}, which is the limit for an archive"))
        .help("if you trust it, unpack it yourself and give the folder's path"))
}

fn link_target(archive: &mut Archive, link: Entry, name: &str) -> Result<String> {
    let mut bytes = Vec::new();
    let content = archive.by_index(link.index).map_err(|cause| damaged(name, cause))?;
    content.take(MAX_LINK_LENGTH).read_to_end(&mut bytes).map_err(|cause| damaged(name, cause))?;
    let target = decode(&bytes);
    let relative = !target.starts_with(['/', '\\']);
    inner_name(&format!("{name}/../{target}"))
        .filter(|_| relative)
        .ok_or_else(|| Error::problem(format!("`{name}` is a link to a path outside the archive")))
}

/// The files in a folder. Each name is relative to the folder and starts with `/`.
fn inside<'a>(files: &'a BTreeMap<String, Entry>, folder: &str) -> impl Iterator<Item = (&'a str, Entry)> {
    let length = folder.len();
    // `0` is the character after `/`.
    files
        .range(format!("{folder}/")..format!("{folder}0"))
        .map(move |(name, entry)| (&name[length..], *entry))
}

/// Adds a copy of each link's target under the name of the link.
fn resolve_links(links: &[(String, String)], files: &mut BTreeMap<String, Entry>) -> Result<()> {
    for _ in 0..MAX_LINKS {
        for (name, target) in links {
            if target.is_empty() || name.starts_with(&format!("{target}/")) {
                return Err(Error::problem(format!("`{name}` is a link to a folder that contains it")));
            }
            let found = files.get(target).map(|&entry| ("", entry)).into_iter().chain(inside(files, target));
            let copies: Vec<_> = found.map(|(rest, entry)| (format!("{name}{rest}"), entry)).collect();
            for (copy, entry) in copies {
                if files.insert(copy, entry).is_some_and(|other| other.index != entry.index) {
                    return Err(Error::problem(format!("`{name}` is both a link and a file or folder")));
                }
            }
            check_limits(files.len(), 0)?;
        }
    }
    for (name, _) in links {
        if !files.contains_key(name) && inside(files, name).next().is_none() {
            return Err(Error::problem(format!("`{name}` is a link to a file that is not in the archive")));
        }
    }
    Ok(())
}

fn extract(archive: &mut Archive, entries: &BTreeMap<String, Entry>, folder: &Path) -> Result<()> {
    for (name, entry) in entries {
        let path = folder.join(name);
        let created =
            fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| File::create_new(&path));
        let mut file = created.map_err(Error::io("write", &path))?;
        let content = archive.by_index(entry.index).map_err(|cause| damaged(name, cause))?;
        let mut written = Ok(());
        let copied = matches_entry(content, *entry, |block| {
            written = file.write_all(block);
            written.is_ok()
        });
        written.map_err(Error::io("write", &path))?;
        if !copied.map_err(|cause| damaged(name, cause))? {
            return Err(damaged(name, "its size or checksum does not match the archive's directory"));
        }
    }
    Ok(())
}

/// Whether `content` has the entry's size and checksum. It reads at most one byte more than that size, and
/// passes each block to `take` until `take` returns false.
fn matches_entry(content: impl Read, entry: Entry, mut take: impl FnMut(&[u8]) -> bool) -> io::Result<bool> {
    let mut content = content.take(entry.size + 1);
    let (mut checksum, mut block) =
        (crc32fast::Hasher::new(), vec![0; entry.size.min(64 << 10) as usize + 1]);
    loop {
        match content.read(&mut block)? {
            0 => return Ok(content.limit() == 1 && checksum.finalize() == entry.checksum),
            count if take(&block[..count]) => checksum.update(&block[..count]),
            _ => return Ok(false),
        }
    }
}

/// Whether the cached folder still contains exactly these files.
fn is_intact(folder: &Path, entries: &BTreeMap<String, Entry>) -> bool {
    let is_same = |(name, entry): (&String, &Entry)| {
        File::open(folder.join(name)).and_then(|file| matches_entry(file, *entry, |_| true)).unwrap_or(false)
    };
    let listed = Folder::Disk(folder.to_owned()).list("");
    folder.is_dir()
        && listed.is_ok_and(|names| names.iter().all(|name| entries.contains_key(name)))
        && entries.iter().all(is_same)
}
