//! A program with all the files that it needs, so that it still compiles in another folder.

use std::path::Path;

use crate::error::Result;
use crate::files::{Blob, inner_name};
use crate::run::{Runner, Source};

pub(crate) struct ProgramFiles {
    /// The path of the program: its file, or its folder if it has several files.
    pub(crate) path: String,
    pub(crate) files: Vec<(String, Blob)>,
}

impl ProgramFiles {
    /// Places the program in `folder`, or in a subfolder if it includes files from parent folders.
    pub(crate) fn new(runner: &Runner, source: &Source, folder: &str) -> Result<Self> {
        let companions = runner.companions(source)?;
        let depth = companions.iter().map(|(name, _)| name.matches("../").count()).max().unwrap_or(0);
        let folder = format!("{folder}{}", "/src".repeat(depth));
        let mut main =
            format!("{folder}/{}", Path::new(&source.name).file_name().unwrap_or_default().display());
        // In the new place, only its name can give its language.
        main.extend(source.language.as_ref().map(|extension| format!(".{extension}")));
        let placed = companions
            .into_iter()
            .filter_map(|(name, content)| Some((inner_name(&format!("{folder}/{name}"))?, content)));
        let mut files: Vec<_> = placed.filter(|(name, _)| *name != main).collect();
        files.push((main.clone(), source.content.clone()));
        Ok(Self { path: if source.extra.is_empty() || source.is_script { main } else { folder }, files })
    }
}
