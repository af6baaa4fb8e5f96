//! The stages of a build, with what outside programs gave remembered by the content of all that
//! went into it. Only success is remembered. Stages that run in this process are simply run again.
//!
//! The cache may be missing, read-only or damaged: an entry counts only if its content has the
//! digest that names it.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::{Error, Fault, Result};
use crate::files::{Blob, Digest, cache_folder, write_atomically, write_atomically_with};
use crate::jury::{Jury, Test};
use crate::problem::{Checker, JuryProgram, Maker, Plan, Recipe, Reference};

/// Test data beyond this much waits on disk and not in memory.
const MEMORY_BUDGET: u64 = 128 << 20;

pub(super) struct Steps<'a> {
    pub(super) jury: &'a Jury<'a>,
    folder: PathBuf,
    in_memory: AtomicU64,
}

impl<'a> Steps<'a> {
    pub(super) fn new(jury: &'a Jury<'a>) -> Self {
        Self { jury, folder: cache_folder().join("steps"), in_memory: AtomicU64::new(0) }
    }

    pub(super) fn generate(&self, recipe: &Recipe, seed: Digest, group: Option<usize>) -> Result<Blob> {
        let generate = || self.jury.generate(recipe, seed, group);
        let Maker::Program(source) = &recipe.maker else {
            // A request that cannot be met is a wrong call of `gen`, but here it is the problem's own.
            return generate().map_err(|error| error.blame(Fault::Problem));
        };
        let arguments = Digest::of_parts(recipe.seeded_arguments(seed));
        self.remembered("generate", &[self.jury.program("generator", source)?.digest(), arguments], generate)
    }

    pub(super) fn validate(&self, input: &Blob, plan: &Plan) -> Result<Option<usize>> {
        let (group, flags) = (plan.group, &plan.terms.validator_flags);
        let (problem, cases) = (self.jury.problem, self.jury.validate_by_spec(input, group)?);
        if !problem.validators.is_empty() {
            let group_name = group.map_or("", |group| &problem.groups[group].name);
            let mut causes =
                vec![input.digest()?, Digest::of(group_name.as_bytes()), Digest::of_parts(flags)];
            for validator in &problem.validators {
                causes.push(self.digest("validator", validator)?);
            }
            self.passed("validate", &causes, || self.jury.validate_by_programs(input, group, flags))?;
        }
        Ok(cases)
    }

    pub(super) fn solve(&self, input: &Blob) -> Result<Blob> {
        match (&self.jury.problem.reference, &self.jury.problem.interactor) {
            (Some(Reference::Program(source)), None) => {
                let causes = [self.jury.program("reference", source)?.digest(), input.digest()?];
                self.remembered("solve", &causes, || self.jury.solve(input))
            }
            _ => self.jury.solve(input),
        }
    }

    /// Runs `check` on the reference's output, unless the same programs have passed the same files.
    pub(super) fn checked(
        &self,
        test: &Test,
        output: &Blob,
        check: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let problem = self.jury.problem;
        let mut causes = Vec::new();
        match &problem.checker {
            Some(Checker::Program(checker)) => causes.push(self.digest("checker", checker)?),
            Some(Checker::Standard(standard)) if problem.interactor.is_some() => {
                causes.push(Digest::of(standard.to_string().as_bytes()))
            }
            None => {}
            Some(_) => return check(),
        }
        if let (Some(interactor), Some(Reference::Program(source))) =
            (&problem.interactor, &problem.reference)
        {
            causes.extend([
                self.digest("interactor", interactor)?,
                self.jury.program("reference", source)?.digest(),
            ]);
        }
        causes.extend([
            test.input.digest()?,
            output.digest()?,
            test.answer.digest()?,
            Digest::of_parts(&test.terms.checker_flags),
        ]);
        self.passed("check", &causes, check)
    }

    /// The same content, moved to disk if memory is getting full.
    pub(super) fn park(&self, content: Blob) -> Result<Blob> {
        if content.path().is_some()
            || self.in_memory.fetch_add(content.size(), Ordering::Relaxed) + content.size() <= MEMORY_BUDGET
        {
            return Ok(content);
        }
        Ok(self.store(&content).unwrap_or(content))
    }

    fn digest(&self, role: &str, JuryProgram { source, protocol, flags }: &JuryProgram) -> Result<Digest> {
        let own = [self.jury.program(role, source)?.digest().to_string(), protocol.to_string()];
        Ok(Digest::of_parts(own.iter().chain(flags)))
    }

    fn passed(&self, stage: &str, causes: &[Digest], pass: impl FnOnce() -> Result<()>) -> Result<()> {
        self.remembered(stage, causes, || pass().map(|()| Blob::new(&[][..]))).map(drop)
    }

    fn remembered(
        &self,
        stage: &str,
        causes: &[Digest],
        make: impl FnOnce() -> Result<Blob>,
    ) -> Result<Blob> {
        let about = [env!("CARGO_PKG_VERSION").as_bytes(), stage.as_bytes()];
        let entry = self
            .folder
            .join(Digest::of_parts(about.into_iter().chain(causes.iter().map(AsRef::as_ref))).to_string());
        if let Some(known) = fs::read_to_string(&entry).ok().and_then(|name| self.fetch(&name)) {
            return Ok(known);
        }
        let made = make()?;
        let Ok(stored) = self.store(&made) else { return Ok(made) };
        let _ = write_atomically(&entry, stored.digest()?.to_string().as_bytes());
        Ok(stored)
    }

    fn fetch(&self, name: &str) -> Option<Blob> {
        let content = Blob::file(self.folder.join("data").join(name)).ok()?;
        (content.digest().ok()?.to_string() == name).then_some(content)
    }

    fn store(&self, content: &Blob) -> Result<Blob> {
        let name = content.digest()?.to_string();
        if let Some(known) = self.fetch(&name) {
            return Ok(known);
        }
        let path = self.folder.join("data").join(&name);
        write_atomically_with(&path, |out| {
            std::io::copy(&mut content.open()?, out).map(drop).map_err(Error::io("write", &path))
        })?;
        Blob::file(path)
    }
}
