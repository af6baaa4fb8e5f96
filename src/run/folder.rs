//! Writes, reads and removes the files in a program's folder.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use crate::error::{Error, Result};
use crate::files::Blob;

/// The path of `name` in `folder`. It is an error if the name points outside the folder.
pub(super) fn inside(folder: &Path, name: &str) -> Result<PathBuf> {
    if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return Err(Error::tool(format!("the file name `{name}` points outside the program's folder")));
    }
    Ok(folder.join(name))
}

pub(super) fn put(folder: &Path, name: &str, content: &Blob) -> Result<PathBuf> {
    let path = inside(folder, name)?;
    if let Some(parent) = path.parent().filter(|&parent| parent != folder) {
        fs::create_dir_all(parent).map_err(Error::io("create", parent))?;
    }
    fs::File::create(&path)
        .and_then(|mut file| content.copy_to(&mut file))
        .map_err(Error::io("write", &path))?;
    Ok(path)
}

/// The name and the content of every file at any depth. Links are skipped.
pub(super) fn read_all(folder: &Path, prefix: &str) -> io::Result<Vec<(String, Vec<u8>)>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        match entry.file_type()? {
            kind if kind.is_dir() => files.extend(read_all(&entry.path(), &format!("{name}/"))?),
            kind if kind.is_file() => files.push((name, fs::read(entry.path())?)),
            _ => {}
        }
    }
    Ok(files)
}

pub(super) fn empty(folder: &Path) -> io::Result<()> {
    fs::read_dir(folder)?.try_for_each(|entry| {
        let path = entry?.path();
        fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path))
    })
}
