//! The settings that say how a solution is built and run: its named files and its graders.

use super::{Reader, stored};
use crate::error::Result;
use crate::files::Blob;
use crate::problem::NamedFiles;
use crate::problem::named_files::file_name;
use crate::run::Graders;

impl Reader<'_> {
    pub(super) fn named_files(&self) -> Result<NamedFiles> {
        let settings = self.settings;
        let input = self.optional(&settings.input_file, |name| NamedFiles::new(Some(name), None))?;
        let input = input.unwrap_or_default();
        let both = self.optional(&settings.output_file, |name| {
            NamedFiles::new(input.input_file.as_deref(), Some(name))
        })?;
        Ok(NamedFiles { standard_streams: self.defaults.standard_streams, ..both.unwrap_or(input) })
    }

    pub(super) fn graders(&self) -> Result<Graders> {
        let solution_name = self.optional(&self.settings.solution_name, |name| file_name(name))?;
        let mut graders = Graders { solution_name, ..Graders::default() };
        for (language, paths) in self.settings.graders.iter().flatten() {
            let files = paths.iter().map(|path| self.read(path, |path| self.files_at(path)));
            graders.add(&file_name(language)?, files.collect::<Result<Vec<_>>>()?.concat());
        }
        Ok(graders)
    }

    /// A file by its own name, or the files of a folder by their names within it.
    fn files_at(&self, path: &str) -> Result<Vec<(String, Blob)>> {
        let path = path.replace('\\', "/");
        let path = path.trim_end_matches('/');
        let inside = if path.is_empty() { Vec::new() } else { self.folder.list(path)? };
        if inside.is_empty() {
            return Ok(vec![(
                path.rsplit('/').next().unwrap_or(path).to_owned(),
                stored(self.folder, path)?,
            )]);
        }
        inside
            .iter()
            .map(|file| Ok((file[path.len() + 1..].to_owned(), stored(self.folder, file)?)))
            .collect()
    }
}
