//! Where a package is written: a zip, an XML file or a folder.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::archive::{Unpacked, zipped};
use super::formats::XML_FILE;
use super::{FileMap, Format};
use crate::cache::Key;
use crate::error::{Error, Result};
use crate::files::{
    Blob, Digest, Draft, Folder, cache_folder, contains_current_dir, is_junk, write_atomically,
};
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

    /// Writes the complete package, or changes nothing. Returns the steps to upload it.
    pub(crate) fn write(&self, format: &Format, files: &FileMap) -> Result<Vec<String>> {
        match self.container {
            Container::Folder => self.write_folder(files)?,
            Container::Xml => write_atomically(self.path, &files[XML_FILE].bytes()?)?,
            Container::Zip => {
                let zip = zipped(files)?;
                if zip.size() > format.max_zip_size {
                    let (size, limit) = (show_size(zip.size()), show_size(format.max_zip_size));
                    let message = format!("the zip would have {size}, but {} allows {limit}", format.judge);
                    return Err(Error::tool(message).help("use fewer or smaller tests"));
                }
                write_atomically(self.path, &zip.bytes()?)?;
            }
        }
        let name =
            if self.container == Container::Folder { self.path.file_name() } else { self.path.file_stem() };
        let is_allowed = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
        let is_id = name.is_some_and(|name| name.as_encoded_bytes().iter().all(is_allowed));
        let rename = (!is_id && files.contains_key("problem.yaml")).then_some(
            "rename the package to use only a-z and 0-9, because its name becomes the problem's id",
        );
        Ok(rename.into_iter().chain([format.upload]).map(str::to_owned).collect())
    }

    /// Replaces a folder only if an export wrote every file in it. The list of those files is in the
    /// cache, because judges reject a package with an extra file. If the list is lost, the next export
    /// asks for another folder.
    fn write_folder(&self, files: &FileMap) -> Result<()> {
        if contains_current_dir(self.path) {
            return Err(self.error("it is the current directory, or contains it"));
        }
        let draft = Draft::beside(self.path)?;
        let entry = |name: &Path, content: &Blob| {
            Ok::<_, Error>(format!("{} {}", content.digest()?, name.display()).replace('\\', "/"))
        };
        let target = draft.target().as_os_str().as_encoded_bytes();
        let key = Key::unversioned("exports").with(target);
        let mut exported = key.load_value().unwrap_or_else(|| list_of_first_release(target));
        for (name, content) in files {
            exported.insert(entry(Path::new(name), content)?);
        }
        for name in draft.old_entries()? {
            let path = self.path.join(&name);
            if name.iter().any(|part| is_junk(&part.to_string_lossy())) {
                draft.keep(&name)?;
            } else if path.is_symlink()
                || !path.is_file()
                || !exported.contains(&entry(&name, &Blob::file(&path)?)?)
            {
                let reason =
                    format!("it contains {}, which is not known to come from an export", name.display());
                return Err(self.error(&reason).help("choose another --out, or remove that folder yourself"));
            }
        }
        files.iter().try_for_each(|(name, content)| draft.write(Path::new(name), content))?;
        // The list is stored first, so that it is complete even if the process is killed.
        key.store_value(&exported);
        draft.commit()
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

/// The first release stored the list of exported files as plain text, under another name.
fn list_of_first_release(target: &[u8]) -> BTreeSet<String> {
    let path = cache_folder().join("exports").join(Digest::of(target).to_string());
    fs::read_to_string(path).unwrap_or_default().lines().map(str::to_owned).collect()
}
