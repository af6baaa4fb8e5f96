//! An ICPC problem package: legacy, 2023-07-draft or 2025-09, in the form that Kattis or DOMjudge uses.

mod data;
mod generators;
mod included;
mod legacy_scoring;
mod limits;
mod scoring;
mod submissions;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::yaml::Yaml;
use super::{Format, Package, name_tests};
use crate::check::{Dialect, Protocol, Standard};
use crate::error::{Error, Fault, Result};
use crate::files::Blob;
use crate::problem::grading::{CheckerScore, Grading};
use crate::problem::outputs::OUTPUT_ONLY;
use crate::problem::{
    DEFAULT_PASSES, Expectation, JuryProgram, Problem, Reference, Statement, checked_passes, program,
};
use crate::run::Source;
use data::{CHECKER_KEYS, Case, VALIDATOR_KEYS, name_outputs};
use generators::Listed;

pub(super) const FORMAT: Format =
    Format { is_settings_file: |file| [YAML, INI].contains(&file), matches: None, read };

const YAML: &str = "problem.yaml";
const INI: &str = "domjudge-problem.ini";
/// The names of a group's settings file, in the current format and in older ones.
const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
const GENERATORS: &str = "generators/generators.yaml";
const VERSIONS: [&str; 5] = ["legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09"];

struct Reader<'a> {
    package: &'a Package<'a>,
    settings: Yaml,
    ini: BTreeMap<String, String>,
    is_legacy: bool,
    /// The words of `type` and of `validation`.
    kinds: Vec<String>,
    /// `{{name}}` and its value.
    constants: Vec<(String, String)>,
    listed: Listed,
}

fn read(package: &Package) -> Result<Problem> {
    let settings = Yaml::read(package, YAML)?;
    let version = settings.get("problem_format_version").text()?.unwrap_or("legacy".to_owned());
    if !VERSIONS.contains(&version.as_str()) {
        return Err(package
            .unsupported(format!("its format version is `{version}`"))
            .note(format!("the supported versions are {}", VERSIONS.join(", "))));
    }
    let ini = if package.has(INI) { package.text(INI)? } else { String::new() };
    let reader = Reader {
        package,
        ini: ini.split(['\n', '\r']).filter_map(ini_setting).collect(),
        is_legacy: version.starts_with("legacy"),
        kinds: [settings.get("type").words()?, settings.get("validation").words()?].concat(),
        constants: constants(&settings.get("constants"))?,
        settings,
        listed: Listed::default(),
    };
    match generators::complete(&reader)? {
        Some((package, listed)) => Reader { package: &package, listed, ..reader }.problem(),
        None => reader.problem(),
    }
}

/// A line `key = value`, whose value may be in quotes or have a comment after it.
fn ini_setting(line: &str) -> Option<(String, String)> {
    let (key, value) = line.split_once('=')?;
    let value = value.trim();
    let value = match value.chars().next()? {
        quote @ ('"' | '\'') => value[1..].split(quote).next()?,
        _ => value.split(';').next()?.split(" #").next()?.trim(),
    };
    (!value.is_empty()).then(|| (key.trim().to_lowercase(), value.to_owned()))
}

fn constants(table: &Yaml) -> Result<Vec<(String, String)>> {
    let mut constants = Vec::new();
    for constant in table.entries() {
        let plain = if constant.is_map() { constant.get("value") } else { constant.clone() };
        let forms = constant.entries().into_iter().map(|form| (format!(".{}", form.key()), form));
        for (suffix, form) in forms.chain([(String::new(), plain.clone()), (".value".to_owned(), plain)]) {
            constants.push((format!("{{{{{}{suffix}}}}}", constant.key()), form.text()?.unwrap_or_default()));
        }
    }
    Ok(constants)
}

impl Reader<'_> {
    fn is(&self, kind: &str) -> bool {
        self.kinds.iter().any(|own| own == kind)
    }

    fn problem(&self) -> Result<Problem> {
        self.reject_unsupported()?;
        let mut problem = self.package.problem(self.limits()?);
        self.describe(&mut problem)?;
        problem.graders = self.graders()?;
        if self.is("submit-answer") {
            problem.kind = Some(OUTPUT_ONLY.to_owned());
        } else if self.is("multi-pass") {
            let stated = self.settings.get("limits").get("validation_passes");
            let passes = checked_passes(stated.number()?.unwrap_or(DEFAULT_PASSES.into()));
            problem.passes = Some(passes.map_err(|error| stated.placed(error))?);
        }
        let mut cases = self.cases()?;
        self.add_output_validator(&mut cases, &mut problem)?;
        self.add_input_validators(&mut cases, &mut problem)?;
        problem.validation_cases = cases.last().map_or(Ok(Vec::new()), |last| self.validation_cases(last))?;
        // A validator that is skipped may be the only one that rejects an input.
        if problem.validators.len() < self.input_validators().count() {
            problem.validation_cases.retain(|case| case.expected != Expectation::InvalidInput);
        }
        let grading = self.grading(&mut cases, problem.interactor.as_ref().or(problem.checker_program()))?;
        problem.tests = cases.into_iter().map(|case| case.test).collect();
        if let Some(grading) = grading {
            problem.set_grading(grading);
        }
        if problem.is_output_only() {
            name_outputs(&mut problem.tests);
        }
        name_tests(&mut problem.tests);
        problem.submissions = self.submissions()?;
        problem.choose_reference();
        if let Some(path) =
            self.listed.solution.as_ref().and_then(|command| command.split_whitespace().next())
        {
            problem.reference = Some(Reference::Program(self.source(path.trim_start_matches('/'))?));
        }
        self.set_time_limit_rule(&mut problem)?;
        Ok(problem)
    }

    /// The package's rules, unless it simply requires every test to pass.
    fn grading(&self, cases: &mut [Case], validator: Option<&JuryProgram>) -> Result<Option<Grading>> {
        let has_grader = legacy_scoring::uses_custom_grader(cases);
        let is_scored = self.is("scoring") || has_grader || legacy_scoring::forgives_failures(cases);
        if !is_scored || cases.iter().all(|case| case.test.sample) {
            return Ok(None);
        }
        let read = if self.is_legacy || cases.iter().any(|it| it.setting(&legacy_scoring::KEYS).is_present())
        {
            // DOMjudge reads score.txt even without `validation: custom score`.
            let gives_scores = validator.is_some_and(|it| self.is("score") || it.mentions(&["score.txt"]));
            legacy_scoring::grading(self, cases, gives_scores)
        } else {
            scoring::grading(self, cases).inspect(|grading| {
                // Only this version forbids a score above the test's own.
                for (test, score) in grading.root.all_tests().into_iter().filter(|_| validator.is_some()) {
                    let full = score.full.filter(|_| score.from_checker == CheckerScore::Used);
                    cases[test].test.options.checker_points = full;
                }
            })
        };
        // Without a custom grader, each test still gets the right verdict.
        if has_grader { read.map(Some) } else { Ok(self.package.or_warn("the scoring", read)) }
    }

    /// A static validator examines a submission's source, but only in a group that asks for it.
    fn reject_static_validator(&self) -> Result<()> {
        let package = self.package;
        if package.under("static_validator").next().is_none() {
            return Ok(());
        }
        for file in package.under("data").filter(|file| GROUP_FILES.iter().any(|name| file.ends_with(name))) {
            let settings = Yaml::read(package, file)?;
            if settings.entries().iter().any(|entry| entry.key().starts_with("static_validation")) {
                return Err(package
                    .unsupported(format!("{file} uses a static validator, which can reject a submission")));
            }
        }
        package
            .warn("static_validator/ is not run, because no group has `static_validation_score`".to_owned());
        Ok(())
    }

    fn reject_unsupported(&self) -> Result<()> {
        let package = self.package;
        let known = [
            "pass-fail",
            "scoring",
            "interactive",
            "default",
            "custom",
            "score",
            "multi-pass",
            "submit-answer",
        ];
        if let Some(kind) = self.kinds.iter().find(|kind| !known.contains(&kind.as_str())) {
            return Err(package.unsupported(format!("it is a `{kind}` problem")));
        }
        let script = self.ini.get("special_run").filter(|script| *script != "run" && !self.is("interactive"));
        if let Some(script) = script {
            return Err(package.unsupported(format!("it needs its DOMjudge server's run script `{script}`")));
        }
        let is_applied =
            |code: &String| code == "all" || package.under(&format!("include/{code}")).next().is_some();
        if !self.settings.get("languages").words()?.iter().all(is_applied) {
            package.warn(format!("`languages` in {YAML} is not supported, and is ignored"));
        }
        self.reject_static_validator()
    }

    fn describe(&self, problem: &mut Problem) -> Result<()> {
        let name = self.settings.get("name");
        for title in name.entries() {
            problem.titles.insert(title.key().to_owned(), title.text()?.unwrap_or_default());
        }
        let title = if name.is_map() { problem.titles.remove("en") } else { name.text()? };
        let other = self.ini.get("name").or(problem.titles.values().next()).cloned();
        problem.title = title.or(other).unwrap_or_else(|| problem.name.clone());
        let source = self.settings.get("source").items().into_iter().next().unwrap_or_default();
        problem.source = if source.is_map() { source.get("name") } else { source }.text()?;
        for file in self.package.under("statement").chain(self.package.under("problem_statement")) {
            let as_markdown = file.strip_suffix(".tex").map(|stem| format!("{stem}.md"));
            let name = as_markdown.as_deref().unwrap_or(file);
            let language =
                name.find("/problem").and_then(|at| Statement::language_of(&name[at..], "/problem"));
            if let Some(mut statement) = language.and_then(|language| self.package.statement(language, file))
            {
                statement.text = self.filled_file(&statement.text);
                if as_markdown.is_some() { &mut problem.tex_statements } else { &mut problem.statements }
                    .push(statement);
            }
        }
        Ok(())
    }

    fn filled(&self, text: &str) -> String {
        self.constants.iter().fold(text.to_owned(), |text, (name, value)| text.replace(name, value))
    }

    fn filled_file(&self, content: &Blob) -> Blob {
        let text = if self.constants.is_empty() { None } else { content.text().ok() };
        let text = text.filter(|text| self.constants.iter().any(|(name, _)| text.contains(name)));
        text.map_or_else(|| content.clone(), |text| Blob::new(self.filled(&text).into_bytes()))
    }

    /// A program with the problem's constants filled in.
    fn source(&self, path: &str) -> Result<Source> {
        let mut source = self.package.source(path)?;
        for content in source.extra.iter_mut().map(|(_, content)| content).chain([&mut source.content]) {
            *content = self.filled_file(content);
        }
        Ok(source)
    }

    fn jury_program(&self, path: &str, flags: Vec<String>) -> Result<JuryProgram> {
        Ok(JuryProgram {
            source: self.source(path)?,
            protocol: Protocol::Kattis,
            dialect: Dialect::Points,
            flags,
        })
    }

    fn flags(&self, value: &Yaml) -> Result<Vec<String>> {
        Ok(value.words()?.iter().map(|word| self.filled(word)).collect())
    }

    /// The path of the package's own output validator, if it has one.
    fn output_validator(&self) -> Result<Option<&str>> {
        let package = self.package;
        for folder in ["output_validator", "output_validators"] {
            let mut entries = program::entries(folder, package.names());
            // The format's own tools skip a file that is not a program.
            entries.retain(|entry| {
                !package.has(entry)
                    || program::is_source(entry)
                    || package.source(entry).is_ok_and(|it| it.is_executable())
            });
            let is_file = |entry: &&str| package.has(entry);
            match entries[..] {
                [] => {}
                _ if entries.iter().any(is_file)
                    && (folder == "output_validator" || entries.iter().all(is_file)) =>
                {
                    return Ok(Some(folder));
                }
                [only] => return Ok(Some(only)),
                _ => return Err(package.unsupported("it has several output validators")),
            }
        }
        if ["custom", "interactive", "multi-pass"].iter().any(|kind| self.is(kind)) {
            return Err(package.unsupported(format!("{YAML} requires an output validator, which is missing")));
        }
        self.ini.get("special_compare").filter(|script| *script != "compare").map_or(Ok(None), |script| {
            Err(package.unsupported(format!("it needs its DOMjudge server's compare script `{script}`")))
        })
    }

    fn add_output_validator(&self, cases: &mut [Case], problem: &mut Problem) -> Result<()> {
        let general = self.flags(&self.settings.get("validator_flags"))?;
        let own = cases.iter().map(|case| self.flags(&case.setting(&CHECKER_KEYS)));
        let own = own.collect::<Result<Vec<_>>>()?;
        let flags = match common(&own) {
            Some(shared) => [general, shared.clone()].concat(),
            None => {
                cases.iter_mut().zip(own).for_each(|(case, own)| case.test.options.checker_flags = own);
                general
            }
        };
        if self.is("interactive") {
            problem.interactor =
                self.output_validator()?.map(|path| self.jury_program(path, flags)).transpose()?;
            return Ok(());
        }
        problem.checker = Some(self.package.checker(|| {
            // Such a package often still has the validator of the template that it was made from.
            let wants_default = self.is_legacy && self.is("default");
            if wants_default && self.package.under("output_validators").next().is_some() {
                self.package.warn(format!(
                    "output_validators/ is not used, because {YAML} has `validation: default`"
                ));
            }
            let own = self.output_validator()?.filter(|_| !wants_default);
            let Some(path) = own else {
                let in_package =
                    |error: Error| error.with_fault(Fault::Problem).in_file(self.package.address);
                let standard = Standard::parse(&["kattis"])?.with_flags(&flags).map_err(in_package)?;
                for case in cases.iter() {
                    standard.with_flags(&case.test.options.checker_flags).map_err(in_package)?;
                }
                return Ok(Arc::new(standard));
            };
            if self.is_legacy && !self.is("custom") {
                self.package.warn(format!(
                    "{path} is used as the checker, as on DOMjudge; Kattis would need `validation: custom`"
                ));
            }
            self.jury_program(path, flags).map(|checker| Arc::new(checker) as _)
        })?);
        Ok(())
    }

    fn input_validators(&self) -> impl Iterator<Item = &str> {
        let folders = ["input_validators", "input_format_validators"];
        folders.into_iter().flat_map(|folder| program::entries(folder, self.package.names()))
    }

    fn add_input_validators(&self, cases: &mut [Case], problem: &mut Problem) -> Result<()> {
        let package = self.package;
        // `flags[v][t]` are the flags of validator v on test t.
        let (mut validators, mut flags) = (Vec::new(), Vec::<Vec<Vec<String>>>::new());
        for path in self.input_validators() {
            if package.has(path) && !program::is_source(path) {
                package.warn(format!("the validator {path} is skipped: Cairn does not run its language"));
            } else if let Some(validator) = package.or_warn("a validator", self.jury_program(path, vec![])) {
                let name = path.rsplit('/').next().unwrap_or(path);
                let own_flags = cases.iter().map(|case| {
                    let given = case.setting(&VALIDATOR_KEYS);
                    let own = || given.get(name).or(|| given.get(name.split('.').next().unwrap_or(name)));
                    self.flags(&if given.is_map() { own() } else { given.clone() })
                });
                flags.push(own_flags.collect::<Result<_>>()?);
                validators.push(validator);
            }
        }
        // A test has only one list of flags, which all validators get.
        if let Some(by_test) = common(&flags).filter(|by_test| common(by_test).is_none()) {
            for (case, flags) in cases.iter_mut().zip(by_test) {
                case.test.options.validator_flags.clone_from(flags);
            }
            problem.validators = validators;
            return Ok(());
        }
        for (validator, by_test) in validators.into_iter().zip(&flags) {
            match common(by_test) {
                Some(flags) => problem.validators.push(JuryProgram { flags: flags.clone(), ..validator }),
                None => package.warn(format!(
                    "the validator {} is skipped: only its arguments differ between tests",
                    validator.source.name
                )),
            }
        }
        Ok(())
    }
}

/// The value of the items, if they are all equal.
fn common<T: PartialEq>(all: &[T]) -> Option<&T> {
    all.first().filter(|first| all.iter().all(|other| other == *first))
}
