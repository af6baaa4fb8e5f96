//! The files on disk that belong to a problem, which no report or package may replace.

use std::path::{Path, PathBuf};

use super::{Problem, SETTINGS_FILE, TestInput, foreign};
use crate::error::Result;
use crate::files::{Blob, OutputPath, check_outputs, real_path};
use crate::run::{Runner, Source};

/// A file with such an extension in a problem's folder may be the report or the package of an earlier command.
const OUTPUT_EXTENSIONS: [&str; 5] = ["csv", "htm", "html", "xml", "zip"];
/// These may be an input that `stress` saved. In another judge's package, they may also be test data.
const SAVED_EXTENSIONS: [&str; 3] = ["in", "txt", ""];

impl Problem {
    /// Fails if one of the outputs would replace the problem or one of its files.
    pub(crate) fn check_outputs(&self, runner: &Runner, outputs: &[OutputPath]) -> Result<()> {
        let existing = || outputs.iter().map(|(_, path)| real_path(path)).filter(|path| path.exists());
        let mut files = if existing().next().is_some() { self.used_files(runner) } else { Vec::new() };
        // A folder is replaced only if Cairn wrote it, and then it may contain files of any kind.
        if existing().any(|path| path.is_file()) {
            files.extend(self.other_files());
        }
        check_outputs(outputs, files)
    }

    /// Its folder or archive, and the tests and programs that it names, even those outside its folder.
    fn used_files(&self, runner: &Runner) -> Vec<PathBuf> {
        let on_disk = |content: &Blob| content.path().map(Path::to_owned);
        let mut files = Vec::from_iter(self.folder.path().map(|_| PathBuf::from(&self.address)));
        files.extend(self.folder.on_disk().map(Path::to_owned));
        files.extend(
            self.statements
                .iter()
                .chain(&self.tex_statements)
                .filter_map(|statement| on_disk(&statement.text)),
        );
        for test in &self.tests {
            if let (TestInput::Stored { file, .. }, Some(folder)) = (&test.input, self.folder.on_disk()) {
                files.push(folder.join(file));
            }
            files.extend(test.answer.as_ref().and_then(on_disk));
        }
        let cases = self.validation_cases.iter().flat_map(|case| case.files(&case.path));
        files.extend(cases.filter_map(|(name, _)| Some(self.folder.on_disk()?.join(name))));
        files.extend(self.graders.files("").iter().filter_map(|(_, content)| on_disk(content)));
        files.extend(self.sources().flat_map(|source| source_files(runner, source)));
        files
    }

    fn sources(&self) -> impl Iterator<Item = &Source> {
        let jury = self.validators.iter().chain(&self.interactor).chain(self.checker_program());
        let generators = self.recipes().flat_map(|(recipe, _)| recipe.programs());
        let reference = self.reference_program();
        let submissions = self.submissions.iter().map(|submission| &submission.source);
        jury.map(|program| &program.source)
            .chain(self.grader())
            .chain(generators)
            .chain(reference)
            .chain(submissions)
    }

    /// The files in its folder, except those that an earlier command may have written.
    fn other_files(&self) -> Vec<PathBuf> {
        let Some(folder) = self.folder.on_disk() else { return Vec::new() };
        let is_native = folder.join(SETTINGS_FILE).is_file();
        let may_be_output = |name: &str| {
            let extension = Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase();
            OUTPUT_EXTENSIONS.contains(&&*extension) || is_native && SAVED_EXTENSIONS.contains(&&*extension)
        };
        let names = self.folder.list("").or_else(|_| self.folder.top_files()).unwrap_or_default();
        let own = names.into_iter().filter(|name| foreign::is_settings_file(name) || !may_be_output(name));
        own.map(|name| folder.join(name)).collect()
    }
}

/// The file of a source, and the headers and modules that it uses.
pub(crate) fn source_files(runner: &Runner, source: &Source) -> Vec<PathBuf> {
    // If they cannot be read, compiling the source reports that.
    let companions = runner.companions(source).unwrap_or_default();
    let folders = source.folder.iter().chain(&source.include_path);
    let places = folders.flat_map(|folder| companions.iter().map(|(name, _)| folder.join(name)));
    let contents = source.extra.iter().map(|(_, content)| content).chain([&source.content]);
    let archive = source.is_outputs().then(|| PathBuf::from(&source.name)).filter(|path| path.is_file());
    places.chain(contents.filter_map(Blob::path).map(Path::to_owned)).chain(archive).collect()
}
