//! Where a package is written: a zip, an XML file or a folder.

use std::fs;
use std::path::Path;

use super::Format;
use super::archive::Unpacked;
use super::content::{Bundle, write_zip};
use super::file_list::FileList;
use super::formats::XML_FILE;
use crate::error::{Error, Result};
use crate::files::{Blob, Draft, Folder, contains_current_dir, is_junk, write_atomically_with};
use crate::text::show_size;

pub(crate) struct Destination<'a> {
    path: &'a Path,
    container: Container,
}

#[derive(Clone, Copy, PartialEq)]
enum Container {
    Zip,
    Xml,
    Folder,
}

impl<'a> Destination<'a> {
    pub(crate) fn new(path: &'a Path, format: &Format) -> Result<Self> {
        let container = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("zip") => Container::Zip,
            Some("xml") if format.is_xml() => Container::Xml,
            Some("xml") => {
                let error = Error::tool(format!("a {} package is not an XML file", format.name));
                return Err(error.help("give --out a name that ends in .zip, or the name of a folder"));
            }
            _ => Container::Folder,
        };
        let destination = Self { path, container };
        match (fs::metadata(path).map(|metadata| metadata.is_dir()), container == Container::Folder) {
            (Ok(true), false) => Err(destination.error("it is a folder")),
            (Ok(false), true) => Err(destination.error("it is a file, but not a .zip or .xml file")),
            _ => Ok(destination),
        }
    }

    fn error(&self, reason: &str) -> Error {
        Error::tool(format!("cannot export to {}: {reason}", self.path.display()))
            .help("choose another --out")
    }

    /// Writes the complete package, or changes nothing. Returns a step if its name must be changed.
    pub(crate) fn write(&self, format: &Format, files: &Bundle) -> Result<Option<String>> {
        let failed = || Error::io("write", self.path);
        match self.container {
            Container::Folder => self.write_folder(files)?,
            Container::Xml => {
                write_atomically_with(self.path, |out| files[XML_FILE].write_to(out).map_err(failed()))?
            }
            Container::Zip => write_atomically_with(self.path, |out| {
                let size = write_zip(files, out).map_err(failed())?;
                if size <= format.max_zip_size {
                    return Ok(());
                }
                let (size, limit) = (show_size(size), show_size(format.max_zip_size));
                let message = format!("the zip would have {size}, but {} allows {limit}", format.judge);
                Err(Error::tool(message).help("use fewer or smaller tests"))
            })?,
        }
        let name =
            if self.container == Container::Folder { self.path.file_name() } else { self.path.file_stem() };
        let is_allowed = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
        let is_id = name.is_some_and(|name| name.as_encoded_bytes().iter().all(is_allowed));
        let rename = "rename the package to use only a-z and 0-9, because its name becomes the problem's id";
        Ok((!is_id && files.contains_key("problem.yaml")).then(|| rename.to_owned()))
    }

    /// Replaces a folder only if an export wrote every file in it, and none was edited.
    fn write_folder(&self, files: &Bundle) -> Result<()> {
        if contains_current_dir(self.path) {
            return Err(self.error("it is the current directory, or contains it"));
        }
        let draft = Draft::beside(self.path)?;
        let (old, mut new) = (FileList::of(draft.target())?, FileList::default());
        for (name, content) in files {
            let name = Path::new(name);
            new.add(name, &draft.write_with(name, |out| content.write_to(out))?)?;
        }
        let known = old.union(&new);
        for name in draft.old_entries()? {
            let path = self.path.join(&name);
            if name.iter().any(|part| is_junk(&part.to_string_lossy())) {
                draft.keep(&name)?;
            } else if path.is_symlink() || !path.is_file() || !known.contains(&name, &Blob::file(&path)?)? {
                let reason =
                    format!("it contains {}, which is not known to come from an export", name.display());
                return Err(self.error(&reason).help("choose another --out, or remove that folder yourself"));
            }
        }
        // Until the folder is replaced, the list names both sets of files, in case the process is killed.
        let folder = draft.target().to_owned();
        known.store(&folder)?;
        draft.commit()?;
        new.store(&folder)
    }

    pub(crate) fn unpack(&self) -> Result<Unpacked> {
        fs::metadata(self.path).map_err(Error::io("read", self.path))?;
        match self.container {
            Container::Xml => {
                Ok(Unpacked { files: [(XML_FILE.into(), Blob::file(self.path)?)].into(), _folder: None })
            }
            Container::Zip => Unpacked::zip(self.path),
            Container::Folder => Unpacked::folder(Folder::Disk(self.path.to_owned())),
        }
    }
}
