//! A program that is ready to run.

use std::sync::Arc;
use std::time::Duration;

use encoding_rs::Encoding;

use super::access::Withheld;
use super::language::Language;
use super::launch::Role;
use super::pool::ScratchDir;
use super::source::{OUTPUTS, Source};
use crate::error::Result;
use crate::files::{Blob, Digest};
use crate::syntax::Syntax;

#[derive(Clone, Debug)]
pub(crate) enum Compiled {
    Ready(Program),
    /// The source does not compile. This contains the compiler's messages.
    Failed(String),
}

/// Cloning is cheap. It has its own copy of its files, so clearing the cache cannot affect a run.
#[derive(Clone, Debug)]
pub(crate) struct Program(pub(super) Arc<Built>);

#[derive(Clone, Debug)]
pub(super) struct Built {
    pub(super) name: String,
    pub(super) digest: Digest,
    pub(super) code: Digest,
    pub(super) language: Arc<Language>,
    /// All placeholders except `{memory}` and `{heap}` are already replaced.
    pub(super) command: Vec<String>,
    pub(super) environment: Vec<String>,
    pub(super) readable: Vec<String>,
    pub(super) encoding: &'static Encoding,
    pub(super) saved_in: Option<&'static Encoding>,
    pub(super) as_saved: Option<Program>,
    pub(super) withheld: Withheld,
    /// It has the address sanitizer, which reserves far more address space than any limit allows.
    pub(super) is_sanitized: bool,
    pub(super) role: Role,
    /// The files that each run gets in its working folder, or those of a submission of outputs.
    pub(super) data: Vec<(String, Blob)>,
    pub(super) _files: Option<Arc<ScratchDir>>,
}

impl Program {
    /// A submission of outputs, in the form that the jury takes. It cannot be run.
    pub(super) fn of_outputs(source: &Source) -> Result<Self> {
        let files = source
            .extra
            .iter()
            .flat_map(|(name, content)| [Ok(Digest::of(name.as_bytes())), content.digest()]);
        let digest = Digest::of_parts(files.collect::<Result<Vec<_>>>()?);
        let mut language = Language::default();
        (language.name, language.time_factor) = (OUTPUTS.to_owned(), 1.0);
        let (command, environment, readable, saved_in, as_saved, withheld, _files) = Default::default();
        Ok(Self(Arc::new(Built {
            name: source.name.clone(),
            digest,
            code: digest,
            language: Arc::new(language),
            command,
            environment,
            readable,
            encoding: encoding_rs::UTF_8,
            saved_in,
            as_saved,
            withheld,
            is_sanitized: false,
            role: Role::Program,
            data: source.extra.clone(),
            _files,
        })))
    }

    /// The files of a submission that consists of outputs.
    pub(crate) fn outputs(&self) -> Option<&[(String, Blob)]> {
        (self.language() == OUTPUTS).then_some(&self.0.data)
    }

    /// The digest of all that affects its behaviour: its files, language settings and toolchain.
    pub(crate) fn digest(&self) -> Digest {
        self.0.digest
    }

    /// The digest of the files that run. It is equal for two sources that compile to the same code.
    pub(crate) fn code(&self) -> Digest {
        self.0.code
    }

    /// The same program with this variable set in its environment.
    pub(crate) fn with_variable(&self, name: &str, value: &str) -> Self {
        let mut built = Built::clone(&self.0);
        built.environment.retain(|variable| variable.split('=').next() != Some(name));
        built.environment.push(format!("{name}={value}"));
        Self(Arc::new(built))
    }

    /// What its compiler wrote, if that is a single file that is run directly.
    pub(crate) fn compiled_file(&self) -> Option<Blob> {
        let path = self.0.command.first()?;
        let read = |suffix| std::fs::read(format!("{path}{suffix}"));
        read(std::env::consts::EXE_SUFFIX).or_else(|_| read("")).ok().map(Blob::new)
    }

    /// The syntax of its language, if Cairn can read that.
    pub(crate) fn syntax(&self) -> Option<Syntax> {
        self.0.language.imports
    }

    pub(crate) fn is_python2(&self) -> bool {
        self.0.language.is_python2()
    }

    pub(crate) fn language(&self) -> &str {
        &self.0.language.name
    }

    /// The encoding of its strings.
    pub(crate) fn encoding(&self) -> &'static Encoding {
        self.0.encoding
    }

    /// The encoding of its source, if that is not Unicode and has strings that are not ASCII.
    pub(crate) fn saved_in(&self) -> Option<&'static Encoding> {
        self.0.saved_in
    }

    /// A second build of the same source, whose strings have the bytes that they have in the source.
    pub(crate) fn as_saved(&self) -> Option<&Self> {
        self.0.as_saved.as_ref()
    }

    /// Explains an error message that is about a classmate's file, which the program did not get.
    pub(crate) fn explain_missing_file(&self, message: &str) -> Option<String> {
        self.0.withheld.explain(message)
    }

    /// `base` multiplied by the language's time factor. A run applies this factor automatically.
    pub(crate) fn time_limit(&self, base: Duration) -> Duration {
        base.mul_f64(self.0.language.time_factor)
    }
}
