//! The reader of Cairn's own problem folder. It turns the [`Settings`] and the files into a [`Problem`].

mod groups;
mod solutions;
mod submissions;
mod test_entries;

use std::sync::Arc;

use toml::Spanned;

pub(crate) use submissions::submission_folder;

use super::program::{self, stored};
use super::settings::{Amount, ProtocolKey, Settings, missing};
use super::{
    Checker, DEFAULT_LIMITS, DEFAULT_SEED, Defaults, JuryProgram, OwnLimits, Problem, Reference, Registry,
    SETTINGS_FILE, SPEC_FILE, Statement, checked_passes, checker, validation_cases,
};
use crate::check::{Protocol, Standard};
use crate::error::{Error, Fault, Result};
use crate::files::Folder;
use crate::run::Limits;
use crate::spec::{SamplerVersion, Spec};
use crate::units::{parse_memory, parse_memory_limit, parse_time_limit};

/// How complete a problem must be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Finished,
    /// It may still lack its tests and its reference solution.
    Draft,
    /// A draft whose plan is not read, because it is about to be replaced.
    Planning,
}

pub(super) fn read(
    name: &str,
    address: &str,
    folder: Folder,
    registry: Registry,
    stage: Stage,
    defaults: &Defaults,
) -> Result<Problem> {
    let text = stored(&folder, SETTINGS_FILE)?.text()?;
    let settings = Settings::parse(&text).map_err(in_file(&folder, SETTINGS_FILE))?;
    let spec = folder.file(SPEC_FILE)?.map(|_| read_spec(&folder, SPEC_FILE, settings.sampler()));
    let (spec, warnings) = spec.transpose()?.unzip();
    let reader =
        Reader { text: &text, settings: &settings, folder: &folder, registry, spec, stage, defaults };
    let mut problem = reader.problem(name, address).map_err(in_file(&folder, SETTINGS_FILE))?;
    problem.warnings.extend(warnings.unwrap_or_default());
    Ok(problem)
}

/// A problem that has nothing but a spec.
pub(super) fn read_bare_spec(address: &str, folder: &Folder, file: &str) -> Result<Problem> {
    let (spec, warnings) = read_spec(folder, file, SamplerVersion::default())?;
    Ok(Problem { spec: Some(spec), warnings, ..Problem::empty(&folder.shown(file), address, folder) })
}

/// A spec and its warnings.
fn read_spec(folder: &Folder, file: &str, sampler: SamplerVersion) -> Result<(Arc<Spec>, Vec<String>)> {
    let spec =
        Spec::parse(&stored(folder, file)?.text()?).map_err(in_file(folder, file))?.with_sampler(sampler);
    let warnings = spec
        .warnings()
        .into_iter()
        .map(|(line, text)| format!("{}, line {line}: {text}", folder.shown(file)));
    Ok((Arc::new(spec.clone()), warnings.collect()))
}

fn in_file(folder: &Folder, name: &str) -> impl FnOnce(Error) -> Error + use<> {
    let shown = folder.shown(name);
    move |error| error.with_fault(Fault::Problem).in_file(shown)
}

struct Reader<'a> {
    /// The text of `problem.toml`, or of the plan that is being read.
    text: &'a str,
    settings: &'a Settings,
    folder: &'a Folder,
    registry: Registry,
    spec: Option<Arc<Spec>>,
    stage: Stage,
    defaults: &'a Defaults,
}

impl Reader<'_> {
    fn problem(&self, name: &str, address: &str) -> Result<Problem> {
        let settings = self.settings;
        let required = |key, example| missing(key, example).at_offset(self.text, 0);
        let interactor = self
            .optional(&settings.interactor, |text| self.jury_program(text, &settings.interactor_protocol))?;
        let checker = match self.optional(&settings.checker, |text| self.checker(text))? {
            None if interactor.is_none() => Some(Arc::new(Standard::Tokens) as _),
            checker => checker,
        };
        let validator = |text: &String| self.jury_program(text, &settings.validator_protocol);
        let validators = settings.validator.iter().flatten().map(|text| self.read(text, validator));
        let groups = self.groups()?;
        let mut warnings = Vec::new();
        let (tests, left_out) = self.tests(&groups)?;
        let mut cases = Vec::new();
        for prefix in ["", "data/"] {
            cases.extend(validation_cases::read(
                self.folder,
                prefix,
                &|file| stored(self.folder, file),
                &mut warnings,
            )?);
        }
        let seed = settings.seed.as_ref().map(|seed| &seed.0).or(self.defaults.seed.as_ref());
        let mut problem = Problem {
            title: settings.title.clone().ok_or_else(|| required("title", "\"Longest Path\""))?,
            titles: settings.titles.clone().unwrap_or_default(),
            source: settings.source.clone().or(self.defaults.source.clone()),
            statements: Statement::all_in(self.folder, "statement")?,
            kind: settings.kind.clone().map(Spanned::into_inner),
            passes: self.optional(&settings.passes, |&passes| checked_passes(passes as f64))?,
            files: self.named_files()?,
            graders: self.graders()?,
            limits: self.limits()?,
            spec: self.spec.clone(),
            validators: validators.collect::<Result<_>>()?,
            reference: self.optional(&settings.reference, |text| self.reference(text))?,
            trust_answers: settings.trust_answers.unwrap_or(false),
            second_checker: self.program_beside(checker.as_deref())?,
            checker,
            interactor,
            seed: seed.map_or(DEFAULT_SEED, |seed| seed).to_owned(),
            normalizes: settings.normalize.unwrap_or(false),
            tests,
            left_out,
            validation_cases: cases,
            scoring: self.scoring()?,
            groups,
            submissions: self.submissions(&mut warnings)?,
            warnings,
            ..Problem::empty(name, address, self.folder)
        };
        if settings.input_file.is_none() && settings.output_file.is_none() {
            problem.files = self.defaults.files_of(&problem)?;
        }
        problem.files.standard_streams = settings.standard_streams.unwrap_or(problem.files.standard_streams);
        self.optional(&settings.kind, |_| (self.registry.check_kind)(&problem))?;
        (self.registry.check_kind)(&problem)?;
        // If every test has a stored answer, as after `cairn import`, the problem needs no programs.
        if problem.tests.iter().any(|test| test.answer.is_none()) {
            if problem.reference.is_none() && self.stage == Stage::Finished {
                return Err(required("reference", "\"submissions/accepted/solution.cpp\""));
            }
            if problem.spec.is_none() && problem.validators.is_empty() {
                return Err(Error::problem("the problem has no input spec and no validator")
                    .help(format!("write {SPEC_FILE} next to this file, or set `validator` to a program")));
            }
        }
        Ok(problem)
    }

    /// Points the error at this value in the file, unless it has a position already.
    fn at<T>(&self, value: &Spanned<T>, error: Error) -> Error {
        if error.position().is_some() { error } else { error.at_offset(self.text, value.span().start) }
    }

    /// Converts a value of the file. An error points at that value.
    fn read<T, U>(&self, value: &Spanned<T>, read: impl FnOnce(&T) -> Result<U>) -> Result<U> {
        read(value.get_ref()).map_err(|error| self.at(value, error))
    }

    fn optional<T, U>(
        &self,
        value: &Option<Spanned<T>>,
        read: impl FnOnce(&T) -> Result<U>,
    ) -> Result<Option<U>> {
        value.as_ref().map(|value| self.read(value, read)).transpose()
    }

    fn require_spec(&self, user: &str) -> Result<&Spec> {
        let no_spec = || Error::problem(format!("{user} needs an {SPEC_FILE} next to this file"));
        self.spec.as_deref().ok_or_else(no_spec)
    }

    fn limits(&self) -> Result<Limits> {
        let own = self.own_limits(&self.settings.time_limit, &self.settings.memory_limit)?;
        let output = self.optional(&self.settings.output_limit, |amount| parse_memory(&amount.0))?;
        let output = output.or(self.defaults.output_limit).unwrap_or(DEFAULT_LIMITS.output);
        Ok(own.over(self.defaults.limits.over(Limits { output, ..DEFAULT_LIMITS })))
    }

    fn own_limits(
        &self,
        time: &Option<Spanned<Amount>>,
        memory: &Option<Spanned<Amount>>,
    ) -> Result<OwnLimits> {
        let time = self.optional(time, |amount| parse_time_limit(&amount.0))?;
        Ok(OwnLimits::new(time, self.optional(memory, |amount| parse_memory_limit(&amount.0))?))
    }

    fn reference(&self, text: &str) -> Result<Reference> {
        let Some(name) = text.strip_prefix("builtin:") else {
            return program::read(self.folder, text).map(Reference::Program);
        };
        self.require_spec("a built-in solver")?;
        self.registry.find(name).map(Reference::Builtin)
    }

    fn checker(&self, text: &str) -> Result<Arc<dyn Checker>> {
        let context =
            checker::Context { folder: self.folder, registry: self.registry, spec: self.spec.as_deref() };
        let parsed = checker::parse(&program::words(self.folder, text)?, context)?;
        if parsed.default_spec().is_some() {
            self.require_spec("this checker")?;
        }
        let key = if parsed.program().is_some() { &self.settings.checker_protocol } else { &None };
        let protocol = self.optional(key, |name| name.0.parse())?;
        let Some(program) = parsed.program() else { return Ok(parsed) };
        let dialect = self.settings.checker_dialect.unwrap_or_default();
        Ok(Arc::new(JuryProgram { protocol: protocol.unwrap_or_default(), dialect, ..program.clone() }))
    }

    /// The checker program in the folder of a problem whose checker is an output spec.
    fn program_beside(&self, checker: Option<&dyn Checker>) -> Result<Option<Result<Arc<dyn Checker>>>> {
        if checker.and_then(Checker::output_spec).is_none() {
            return Ok(None);
        }
        let is_checker = |file: &String| {
            program::is_source(file) && ["check.", "checker."].iter().any(|it| file.starts_with(it))
        };
        Ok(self.folder.top_files()?.into_iter().find(is_checker).map(|file| self.checker(&file)))
    }

    fn jury_program(&self, text: &str, protocol: &ProtocolKey) -> Result<JuryProgram> {
        let words = program::words(self.folder, text)?;
        let (name, flags) =
            words.split_first().ok_or_else(|| Error::problem("expected the name of a program"))?;
        let protocol = self.optional(protocol, |name| match name.0.parse()? {
            protocol @ (Protocol::Testlib | Protocol::Kattis) => Ok(protocol),
            _ => Err(Error::problem("only a checker may use this protocol")
                .help("write \"testlib\" or \"kattis\"")),
        })?;
        let source = program::read(self.folder, name)?;
        let dialect = self.settings.checker_dialect.unwrap_or_default();
        Ok(JuryProgram { source, protocol: protocol.unwrap_or_default(), dialect, flags: flags.to_vec() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_format_chooses_the_sampler_of_the_problem_and_of_its_groups() {
        let (folder, spec) = (tempfile::tempdir().unwrap(), "const N = 9\nn: 1..N\n");
        let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
        write(SPEC_FILE, spec);
        let test = |group| {
            format!("{{ name = 't', file = 'input.spec', answer = 'input.spec', group = '{group}' }}")
        };
        let groups = "groups = { a.points = 1, b = { points = 1, constants.N = 9 } }";
        for (format, version) in [(1, SamplerVersion::One), (2, SamplerVersion::Two)] {
            write(
                SETTINGS_FILE,
                &format!("format = {format}\ntitle = ''\n{groups}\ntests = [{}, {}]", test('a'), test('b')),
            );
            let problem = read(
                "",
                "",
                Folder::Disk(folder.path().into()),
                crate::builtin::REGISTRY,
                Stage::Finished,
                &Defaults::default(),
            )
            .unwrap();
            let expected = Spec::parse(spec).unwrap().with_sampler(version).digest();
            assert_eq!(
                [None, Some(0), Some(1)].map(|group| problem.spec_of(group).unwrap().digest()),
                [expected; 3]
            );
        }
    }
}
