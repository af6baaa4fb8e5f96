//! The reader of Cairn's own problem folder.

mod groups;
mod plans;
mod submissions;

use std::sync::Arc;

pub(crate) use groups::find_group;
pub(crate) use submissions::submission_folder;

use super::program::stored;
use super::settings::{self, Table, Value};
use super::{
    Checker, DEFAULT_LIMITS, JuryProgram, Problem, Reference, Registry, SETTINGS_FILE, SPEC_FILE, Statement,
    checker, program,
};
use crate::check::{Protocol, Standard};
use crate::error::{Error, Fault, Result};
use crate::files::Folder;
use crate::run::Limits;
use crate::spec::Spec;
use crate::text::split_words;
use crate::units::{parse_memory, parse_memory_limit, parse_time_limit};

const FORMAT: i64 = 1;

pub(super) fn read(name: &str, address: &str, folder: Folder, registry: Registry) -> Result<Problem> {
    let in_file = |name: &str| {
        let shown = folder.shown(name);
        move |error: Error| error.blame(Fault::Problem).in_file(shown)
    };
    let spec = folder.file(SPEC_FILE)?.map(|file| Spec::parse(&file.text()?).map_err(in_file(SPEC_FILE)));
    let spec = spec.transpose()?.map(Arc::new);
    let text = stored(&folder, SETTINGS_FILE)?.text()?;
    let reader = Reader { folder: &folder, registry, spec };
    let read =
        settings::parse(&text).and_then(|root| reader.problem(name, address, Table::root(&text, &root)));
    read.map_err(in_file(SETTINGS_FILE))
}

struct Reader<'a> {
    folder: &'a Folder,
    registry: Registry,
    spec: Option<Arc<Spec>>,
}

impl Reader<'_> {
    fn problem(&self, name: &str, address: &str, root: Table) -> Result<Problem> {
        let format = root.required("format", "1")?;
        if format.integer()? != FORMAT {
            return Err(format
                .error(format!("this Cairn reads format {FORMAT}"))
                .help("install a newer Cairn"));
        }
        let root = root.only(settings::TOP_KEYS)?;
        let titles = root.optional("titles", Value::table)?.map(Table::values).unwrap_or_default();
        let interactor = root.optional("interactor", |value| self.jury_program(root, value))?;
        let checker = match root.optional("checker", |value| self.checker(root, value))? {
            None if interactor.is_none() => Some(Arc::new(Standard::Tokens) as _),
            checker => checker,
        };
        let validators = root.get("validator").map(Value::items).unwrap_or_default();
        let groups = self.groups(root)?;
        let mut warnings = Vec::new();
        let problem = Problem {
            name: name.to_owned(),
            address: address.to_owned(),
            folder: self.folder.clone(),
            title: root.required("title", "\"Longest Path\"")?.text()?.to_owned(),
            titles: titles
                .iter()
                .map(|title| Ok((title.key().to_owned(), title.text()?.to_owned())))
                .collect::<Result<_>>()?,
            source: root.optional("source", Value::text)?.map(str::to_owned),
            statements: self.statements()?,
            kind: root.optional("kind", Value::text)?.map(str::to_owned),
            limits: limits(root)?,
            spec: self.spec.clone(),
            validators: validators
                .iter()
                .map(|&value| value.within(|| self.jury_program(root, value)))
                .collect::<Result<_>>()?,
            reference: root.optional("reference", |value| self.reference(value.text()?))?,
            trust_answers: root.optional("answers_stand", Value::boolean)?.unwrap_or(false),
            checker,
            interactor,
            tests: self.plans(root, &groups)?,
            groups,
            submissions: self.submissions(root, &mut warnings)?,
            warnings,
        };
        root.optional("kind", |_| (self.registry.check_kind)(&problem))?;
        // A folder of stored tests with their answers, as `cairn import` makes, needs no programs.
        if problem.tests.iter().any(|test| test.answer.is_none()) {
            root.required("reference", "\"submissions/accepted/solution.cpp\"")?;
            if problem.spec.is_none() && problem.validators.is_empty() {
                return Err(Error::problem("nothing says what a valid input is")
                    .help(format!("write {SPEC_FILE} beside this file, or name a program as `validator`")));
            }
        }
        Ok(problem)
    }

    fn needs_spec(&self, user: &str) -> Result<()> {
        self.spec
            .as_ref()
            .map(drop)
            .ok_or_else(|| Error::problem(format!("{user} needs an {SPEC_FILE} beside this file")))
    }

    fn reference(&self, text: &str) -> Result<Reference> {
        let Some(name) = text.strip_prefix("builtin:") else {
            return program::read(self.folder, text).map(Reference::Program);
        };
        self.needs_spec("a built-in solver")?;
        self.registry.find(name).map(Reference::Builtin)
    }

    fn checker(&self, root: Table, value: Value) -> Result<Arc<dyn Checker>> {
        let parsed = checker::parse(&self.words(value.text()?)?, self.folder, self.registry)?;
        if parsed.default_spec().is_some() {
            self.needs_spec("a built-in checker")?;
        }
        let protocol = root.optional("checker_protocol", |named| match parsed.program() {
            Some(_) => Ok(checker::with_protocol(&*parsed, named.text()?.parse()?)),
            None => Ok(None),
        })?;
        Ok(protocol.flatten().unwrap_or(parsed))
    }

    fn jury_program(&self, root: Table, value: Value) -> Result<JuryProgram> {
        let words = self.words(value.text()?)?;
        let (name, flags) =
            words.split_first().ok_or_else(|| Error::problem("expected the name of a program"))?;
        let protocol =
            root.optional(&format!("{}_protocol", value.key()), |named| match named.text()?.parse()? {
                protocol @ (Protocol::Testlib | Protocol::Kattis) => Ok(protocol),
                _ => Err(Error::problem("only a checker may use this protocol")
                    .help("write \"testlib\" or \"kattis\"")),
            })?;
        Ok(JuryProgram {
            source: program::read(self.folder, name)?,
            protocol: protocol.unwrap_or(Protocol::Testlib),
            flags: flags.to_vec(),
        })
    }

    /// A program and its arguments. A file's whole name needs no quotes, even with spaces in it.
    fn words(&self, text: &str) -> Result<Vec<String>> {
        if text.contains(' ') && self.folder.file(text)?.is_some() {
            return Ok(vec![text.to_owned()]);
        }
        split_words(text).ok_or_else(|| Error::problem("a quote is opened and not closed"))
    }

    fn statements(&self) -> Result<Vec<Statement>> {
        let mut statements = Vec::new();
        for name in self.folder.top_files()? {
            let language = name.strip_prefix("statement").and_then(|rest| rest.strip_suffix(".md"));
            if let Some(language) =
                language.and_then(
                    |language| if language.is_empty() { Some("en") } else { language.strip_prefix('.') },
                )
            {
                statements
                    .push(Statement { language: language.to_owned(), text: stored(self.folder, &name)? });
            }
        }
        Ok(statements)
    }
}

fn limits(root: Table) -> Result<Limits> {
    let time = root.optional("time_limit", |value| parse_time_limit(value.amount()?))?;
    let memory = root.optional("memory_limit", |value| parse_memory_limit(value.amount()?))?;
    let output = root.optional("output_limit", |value| parse_memory(value.amount()?))?;
    Ok(Limits {
        time: time.unwrap_or(DEFAULT_LIMITS.time),
        memory: memory.unwrap_or(DEFAULT_LIMITS.memory),
        output: output.unwrap_or(DEFAULT_LIMITS.output),
    })
}
