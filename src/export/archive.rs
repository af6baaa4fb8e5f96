//! Files as a zip, an XML file or a folder, and back. The same files give the same bytes.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::{Files, Format};
use crate::error::{Error, Fault, Result};
use crate::files::{
    Blob, Digest, Draft, Folder, cache_folder, is_litter, is_underfoot, unpack, write_atomically,
};
use crate::text::show_size;

/// The one file of a format that is a single XML document.
pub(super) const XML_FILE: &str = "problems.xml";

pub(crate) struct Destination {
    path: PathBuf,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Zip,
    Xml,
    Folder,
}

impl Destination {
    pub(crate) fn new(path: &Path, format: &Format) -> Result<Self> {
        let ends_in = |ending: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
        let kind = if ends_in("zip") {
            Kind::Zip
        } else if ends_in("xml") {
            Kind::Xml
        } else {
            Kind::Folder
        };
        if kind == Kind::Xml && !format.is_xml() {
            return Err(Error::tool(format!("a {} package is not an XML file", format.name))
                .help("end --out in .zip, or name a folder"));
        }
        let destination = Self { path: path.to_owned(), kind };
        match fs::metadata(path).map(|about| about.is_dir()) {
            Ok(true) if kind != Kind::Folder => Err(destination.refusal("it is a folder")),
            Ok(false) if kind == Kind::Folder => {
                Err(destination.refusal("it is a file, and its name ends in neither .zip nor .xml"))
            }
            _ => Ok(destination),
        }
    }

    fn refusal(&self, reason: &str) -> Error {
        Error::tool(format!("cannot export to {}: {reason}", self.path.display()))
            .help("choose another --out")
    }

    /// Writes the whole package, or leaves all as it was. Returns what there is to do before uploading it.
    pub(crate) fn write(&self, format: &Format, files: &Files) -> Result<Vec<String>> {
        match self.kind {
            Kind::Folder => self.write_folder(files)?,
            Kind::Xml => write_atomically(&self.path, &files[XML_FILE].bytes()?)?,
            Kind::Zip => {
                let zip = zipped(files)?;
                if let Some(limit) = format.largest_zip.filter(|&limit| zip.size() > limit) {
                    let (size, limit) = (show_size(zip.size()), show_size(limit));
                    let large = format!("the zip would hold {size}, and {} takes {limit}", format.judge);
                    return Err(Error::tool(large).help("use fewer or smaller tests"));
                }
                write_atomically(&self.path, &zip.bytes()?)?;
            }
        }
        let stem = if self.kind == Kind::Folder { self.path.file_name() } else { self.path.file_stem() };
        let is_id = stem.is_some_and(|stem| {
            stem.as_encoded_bytes().iter().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
        });
        let misnamed = !is_id && files.contains_key("problem.yaml");
        Ok(Vec::from_iter(misnamed.then(|| {
            "rename the package with a-z and 0-9 only: its name becomes the problem's id".to_owned()
        })))
    }

    /// A folder is replaced only if an export wrote all that it holds. The record of that is kept in
    /// the cache, since judges refuse a package with a stray file in it.
    fn write_folder(&self, files: &Files) -> Result<()> {
        if is_underfoot(&self.path) {
            return Err(self.refusal("you are standing in it"));
        }
        let draft = Draft::beside(&self.path)?;
        let line = |name: &Path, content: &Blob| {
            Ok::<_, Error>(format!("{} {}\n", content.digest()?, name.display()).replace('\\', "/"))
        };
        let record = cache_folder()
            .join("exports")
            .join(Digest::of(draft.target().as_os_str().as_encoded_bytes()).to_string());
        let listing =
            files.iter().map(|(name, content)| line(Path::new(name), content)).collect::<Result<String>>()?;
        let previous = fs::read_to_string(&record).unwrap_or_default();
        let ours: BTreeSet<&str> =
            previous.split_inclusive('\n').chain(listing.split_inclusive('\n')).collect();
        for name in draft.old_entries()? {
            let path = self.path.join(&name);
            if name.iter().any(|part| is_litter(&part.to_string_lossy())) {
                draft.keep(&name)?;
            } else if path.is_symlink()
                || !path.is_file()
                || !ours.contains(line(&name, &Blob::file(&path)?)?.as_str())
            {
                let refused = self.refusal(&format!(
                    "it holds {}, which is not known to come from an export",
                    name.display()
                ));
                return Err(refused.help("choose another --out, or remove that folder yourself"));
            }
        }
        files.iter().try_for_each(|(name, content)| draft.write(Path::new(name), content))?;
        // First, so that a kill cannot leave a folder unrecorded. Without a record the next export
        // asks for a new folder, and no harm is done.
        let _ = write_atomically(&record, String::from_iter(ours).as_bytes());
        draft.commit()
    }

    pub(crate) fn unpack(&self) -> Result<Unpacked> {
        fs::metadata(&self.path).map_err(Error::io("read", &self.path))?;
        match self.kind {
            Kind::Xml => Ok(Unpacked {
                files: Files::from([(XML_FILE.to_owned(), Blob::file(&self.path)?)]),
                _home: None,
            }),
            Kind::Zip => Unpacked::zip(&self.path),
            Kind::Folder => Unpacked::folder(Folder::Disk(self.path.clone())),
        }
    }
}

/// The files of a finished package.
pub(crate) struct Unpacked {
    pub(super) files: Files,
    /// Keeps them on disk.
    _home: Option<Folder>,
}

impl Unpacked {
    pub(super) fn zip(path: &Path) -> Result<Self> {
        let blame_package =
            |error: Error| if error.fault() == Fault::Problem { error.blame(Fault::Invalid) } else { error };
        Self::folder(unpack(path).map_err(blame_package)?)
    }

    fn folder(folder: Folder) -> Result<Self> {
        let mut files = Files::new();
        for name in folder.list("")? {
            files.extend(folder.file(&name)?.map(|content| (name, content)));
        }
        Ok(Self { files, _home: Some(folder) })
    }
}

/// In memory, since a `ZipWriter` whose file fails it complains on stderr by itself.
pub(super) fn zipped(files: &Files) -> Result<Blob> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::DEFAULT)
        .system(System::Unix)
        .unix_permissions(0o644);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name, options.large_file(content.size() >= 1 << 31)).map_err(io::Error::from)?;
        io::copy(&mut content.open()?, &mut zip)?;
    }
    Ok(Blob::new(zip.finish().map_err(io::Error::from)?.into_inner()))
}
