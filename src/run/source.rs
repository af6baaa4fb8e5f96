//! A program as its author wrote it.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::Result;
use crate::files::Blob;
use crate::syntax::{Syntax, source_encoding};
use crate::text::decode_as;

#[derive(Clone, Debug)]
pub(crate) struct Source {
    /// The name that is shown to the user. Its extension selects the language.
    pub(crate) name: String,
    pub(crate) content: Blob,
    /// Where its quoted includes and sibling modules are searched for.
    pub(crate) folder: Option<PathBuf>,
    /// The other files of the program, with their names relative to this one.
    pub(crate) extra: Vec<(String, Blob)>,
    pub(crate) include_path: Vec<PathBuf>,
    /// The real path of the package that contains it. It cannot use files outside the package,
    /// except those on the user's own include path.
    pub(crate) package: Option<PathBuf>,
    /// It cannot use the files of the other submissions of its class.
    pub(crate) class: Option<Class>,
    /// The name of a language, or one of its extensions. It overrides the extension of `name`.
    pub(crate) language: Option<String>,
    /// Compiler flags, which are added after those of the language.
    pub(crate) flags: Vec<String>,
    /// It is a problem's own `run` script. It may start other programs, which a `build` script beside it makes.
    pub(crate) is_script: bool,
    /// The problem's graders, if it is compiled with them.
    pub(crate) supplied: Option<Arc<Supplied>>,
}

/// The language of a submission that consists of output files.
pub(super) const OUTPUTS: &str = "outputs";

/// The graders of one solution.
#[derive(Debug)]
pub(crate) struct Supplied {
    /// They replace the solution's own files of the same names.
    pub(super) files: Vec<(String, Blob)>,
    /// The one that is the main file, if any, and the name that the solution's file then gets.
    pub(super) entry: Option<(String, String)>,
    /// Those that are put in the working folder.
    pub(super) data: Vec<(String, Blob)>,
}

impl Source {
    pub(crate) fn file(path: &Path) -> Result<Self> {
        let source = Self::in_memory(path.to_string_lossy(), Blob::file(path)?);
        Ok(Self { folder: std::path::absolute(path)?.parent().map(Path::to_owned), ..source })
    }

    pub(crate) fn in_memory(name: impl Into<String>, content: Blob) -> Self {
        Self {
            name: name.into(),
            content,
            folder: None,
            extra: vec![],
            include_path: vec![],
            package: None,
            class: None,
            language: None,
            flags: vec![],
            is_script: false,
            supplied: None,
        }
    }

    /// A submission to an output-only problem. It has files with their names, and no code.
    pub(crate) fn outputs(name: impl Into<String>, files: Vec<(String, Blob)>) -> Self {
        let empty = Self::in_memory(name, Blob::new(&[][..]));
        Self { extra: files, language: Some(OUTPUTS.to_owned()), ..empty }
    }

    pub(crate) fn is_outputs(&self) -> bool {
        self.language.as_deref() == Some(OUTPUTS)
    }

    /// Whether it starts like an executable of Unix or a script, or, on Windows, like one of that system.
    pub(crate) fn is_executable(&self) -> bool {
        let mut start = [0; 4];
        let read = self.content.open().is_ok_and(|mut content| content.read_exact(&mut start).is_ok());
        let is_for_unix =
            matches!(&start, b"\x7fELF" | b"\xcf\xfa\xed\xfe" | b"\xca\xfe\xba\xbe" | [b'#', b'!', ..]);
        read && (is_for_unix || (cfg!(windows) && start.starts_with(b"MZ")))
    }
}

/// A source in UTF-8, with LF line ends.
pub(crate) fn source_text(content: &Blob, syntax: Option<Syntax>) -> Result<String> {
    let bytes = content.text_bytes()?;
    Ok(decode_as(&bytes, source_encoding(&bytes, syntax)))
}

pub(super) fn extension(file_name: &str) -> Option<&str> {
    Path::new(file_name).extension()?.to_str()
}

/// The place of a submission among those that are judged together. All paths are real paths.
#[derive(Clone, Debug)]
pub(crate) struct Class {
    /// The file or the folder of this contestant.
    own: PathBuf,
    /// Those of all contestants.
    all: Arc<BTreeSet<PathBuf>>,
}

impl Class {
    /// Returns a function that gives the place of one of these files or folders.
    pub(crate) fn of(all: &[PathBuf]) -> impl Fn(&Path) -> Option<Self> + use<> {
        let all = Arc::new(all.iter().filter_map(|path| path.canonicalize().ok()).collect());
        move |own| Some(Self { own: own.canonicalize().ok()?, all: Arc::clone(&all) })
    }

    pub(super) fn belongs_to_another(&self, file: &Path) -> bool {
        !file.starts_with(&self.own) && file.ancestors().any(|path| self.all.contains(path))
    }
}
