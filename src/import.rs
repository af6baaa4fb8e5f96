//! A problem in any format as a problem folder of ours, with the same tests, verdicts and scores.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use toml::Value;

use crate::build::{Bundle, tests_of};
use crate::error::{Error, Result};
use crate::files::{Blob, Draft};
use crate::jury::Jury;
use crate::problem::{
    DEFAULT_LIMITS, DEFAULT_SEED, JuryProgram, Problem, Reference, SETTINGS_FILE, Scoring, TestDefinition,
    TestInput, TestOptions, submission_folder,
};
use crate::run::Runner;
use crate::text::shell_word;

/// Writes the folder, which must not exist, in one step. Returns the package's files that it lacks.
pub(crate) fn import(jury: &Jury, folder: &Path) -> Result<Vec<String>> {
    let refuse_existing = || match folder.symlink_metadata() {
        Ok(_) => Err(Error::tool(format!("{} is there already", folder.display()))
            .help("choose a new folder with --out")),
        Err(_) => Ok(()),
    };
    refuse_existing()?;
    let mut writer = Writer {
        problem: jury.problem,
        runner: jury.runner,
        files: BTreeMap::new(),
        settings: String::new(),
    };
    let (reference, expectations) = writer.submissions()?;
    writer.heading(reference)?;
    writer.groups();
    writer.settings += &expectations;
    writer.tests(jury)?;
    let left_behind = writer.left_behind()?;

    let draft = Draft::beside(folder)?;
    refuse_existing()?;
    writer.files.iter().try_for_each(|(name, content)| draft.write(Path::new(name), content))?;
    draft.write(Path::new(SETTINGS_FILE), &Blob::new(writer.settings.into_bytes()))?;
    draft.commit().map(|()| left_behind)
}

struct Writer<'a> {
    problem: &'a Problem,
    runner: &'a Runner,
    files: BTreeMap<String, Blob>,
    settings: String,
}

fn line(key: &str, value: impl Into<Value>) -> String {
    format!("{key} = {}\n", value.into())
}

/// Whole points are written without a fraction.
fn number(amount: f64) -> Value {
    if amount.fract() == 0.0 { Value::Integer(amount as i64) } else { Value::Float(amount) }
}

fn size(bytes: u64) -> String {
    if bytes.is_multiple_of(1 << 20) { format!("{}MiB", bytes >> 20) } else { format!("{bytes}B") }
}

fn key(name: &str) -> String {
    let is_bare =
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    // A string in JSON is one in TOML, and stays on one line.
    if is_bare { name.to_owned() } else { serde_json::Value::from(name).to_string() }
}

impl Writer<'_> {
    fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.settings += &line(key, value);
    }

    fn heading(&mut self, reference: Option<String>) -> Result<()> {
        let problem = self.problem;
        self.set("format", 1);
        self.set("title", problem.title.as_str());
        for (language, title) in &problem.titles {
            self.set(&format!("titles.{}", key(language)), title.as_str());
        }
        problem.source.iter().for_each(|source| self.set("source", source.as_str()));
        self.set("time_limit", format!("{}ms", problem.limits.time.as_millis()));
        self.set("memory_limit", size(problem.limits.memory));
        if problem.limits.output != DEFAULT_LIMITS.output {
            self.set("output_limit", size(problem.limits.output));
        }
        reference.into_iter().for_each(|reference| self.set("reference", reference));
        self.set("answers_stand", true);
        problem.kind.iter().for_each(|kind| self.set("kind", kind.as_str()));
        if let Some(checker) = &problem.checker {
            match checker.program() {
                Some(program) => self.programs("checker", std::slice::from_ref(program))?,
                None => self.set("checker", checker.text(&problem.folder)),
            }
            self.files.extend(checker.files(&problem.folder)?);
        }
        self.programs("interactor", problem.interactor.as_slice())?;
        self.programs("validator", &problem.validators)?;
        for statement in &problem.statements {
            self.files.insert(
                format!("statement.{}.md", statement.language.replace('/', "-")),
                statement.text.clone(),
            );
        }
        Ok(())
    }

    fn programs(&mut self, role: &str, programs: &[JuryProgram]) -> Result<()> {
        let mut commands = Vec::new();
        for (number, program) in (1..).zip(programs) {
            let folder = if programs.len() == 1 { role.to_owned() } else { format!("{role}{number}") };
            let bundle = Bundle::new(self.runner, &program.source, &folder)?;
            // The `/` sets a checker's folder apart from the name of a standard one.
            let path = if bundle.path == folder { folder + "/" } else { bundle.path };
            commands.push(
                [&path]
                    .into_iter()
                    .chain(&program.flags)
                    .map(|word| shell_word(word))
                    .collect::<Vec<_>>()
                    .join(" "),
            );
            self.files.extend(bundle.files);
        }
        match &commands[..] {
            [] => return Ok(()),
            [only] => self.set(role, only.as_str()),
            _ => self.set(role, commands),
        }
        self.set(&format!("{role}_protocol"), programs[0].protocol.to_string());
        Ok(())
    }

    /// Returns the path of the reference, and the tables of what their folders do not say.
    fn submissions(&mut self) -> Result<(Option<String>, String)> {
        let (mut reference, mut tables, mut taken) = (None, String::new(), BTreeSet::new());
        for submission in &self.problem.submissions {
            let (kind, says_it_all) = submission_folder(&submission.expected);
            let mut source = submission.source.clone();
            // With its headers and modules in a folder of its own, it cannot clash with its neighbours.
            let companions = self.runner.companions(&source)?;
            let stays_inside = companions.iter().all(|(name, _)| !name.starts_with("../"));
            let own = submission.name.rsplit('/').next().unwrap_or_default();
            let is_alone = companions.is_empty();
            let own =
                if is_alone || !source.extra.is_empty() { own } else { own.split('.').next().unwrap_or(own) };
            let mut names = (1..)
                .map(|copy| if copy == 1 { format!("{kind}/{own}") } else { format!("{kind}/{copy}-{own}") });
            let name = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
            let path = format!("submissions/{name}");
            if is_alone {
                self.files.insert(path.clone(), source.content.clone());
            } else if stays_inside {
                if source.extra.is_empty()
                    && companions.iter().any(|(name, _)| name.ends_with(".py") || name.ends_with(".rs"))
                {
                    source.name = format!("main.{}", source.name.rsplit('.').next().unwrap_or_default());
                }
                self.files.extend(Bundle::new(self.runner, &source, &path)?.files);
            } else {
                return Err(Error::problem(format!(
                    "{} includes a file from above its own folder",
                    source.name
                ))
                .help("put that file beside it, and import again"));
            }
            if matches!(&self.problem.reference, Some(Reference::Program(own)) if own.name == submission.source.name)
            {
                reference = Some(path);
            }
            if !says_it_all || submission.score.is_some() {
                tables += &format!("\n[submissions.{}]\n", key(&name));
                tables += &line(
                    "verdicts",
                    submission.expected.iter().map(|verdict| verdict.code()).collect::<Vec<_>>(),
                );
                tables.extend(submission.score.map(|score| line("score", number(score))));
            }
        }
        Ok((reference, tables))
    }

    fn groups(&mut self) {
        let groups = &self.problem.groups;
        for group in groups {
            self.settings += &format!("\n[groups.{}]\n", key(&group.name));
            self.set("points", number(group.points));
            if group.scoring == Scoring::Sum {
                self.set("scoring", "sum");
            }
            if !group.requires.is_empty() {
                self.set(
                    "requires",
                    group.requires.iter().map(|&earlier| groups[earlier].name.as_str()).collect::<Vec<_>>(),
                );
            }
        }
    }

    fn tests(&mut self, jury: &Jury) -> Result<()> {
        let plans = &self.problem.tests;
        let stored = |plan: &TestDefinition| match &plan.input {
            TestInput::Stored { content, .. } => Some((content.clone(), plan.answer.clone()?)),
            TestInput::Generated { .. } => None,
        };
        let data: Vec<(Blob, Blob)> = match plans.iter().map(stored).collect() {
            Some(data) => data,
            None => tests_of(jury, DEFAULT_SEED, &|| ())?
                .into_iter()
                .map(|test| (test.input, test.answer))
                .collect(),
        };
        let is_plain = |plan: &TestDefinition| plan.group.is_none() && plan.options == TestOptions::default();
        let samples_stand_alone =
            plans.iter().all(|plan| !plan.sample || is_plain(plan)) && !plans.iter().all(|plan| plan.sample);
        for (plan, (input, answer)) in plans.iter().zip(data) {
            let own = plan.name.split_once('/').map_or(plan.name.as_str(), |(_, own)| own);
            let label = label(own);
            let is_listed = !(plan.sample && samples_stand_alone);
            let stem = match (is_listed, plan.sample) {
                (false, _) => format!("samples/{own}"),
                (true, true) => format!("tests/sample/{own}"),
                (true, false) => format!("tests/{own}"),
            };
            let (input_file, answer_file) = (format!("{stem}.in"), format!("{stem}.ans"));
            if is_listed {
                self.settings += "\n[[tests]]\n";
                self.set("name", label);
                self.set("file", input_file.as_str());
                self.set("answer", answer_file.as_str());
                self.particulars(plan);
            }
            self.files.extend([(input_file, input), (answer_file, answer)]);
        }
        Ok(())
    }

    fn particulars(&mut self, plan: &TestDefinition) {
        if plan.sample {
            self.set("sample", true);
        }
        if let Some(group) = plan.group {
            self.set("group", self.problem.groups[group].name.as_str());
        }
        if plan.weight != 1.0 {
            self.set("weight", number(plan.weight));
        }
        let TestOptions { checker_flags, validator_flags, checker_points } = &plan.options;
        for (key, flags) in [("checker_flags", checker_flags), ("validator_flags", validator_flags)] {
            if !flags.is_empty() {
                self.set(key, flags.clone());
            }
        }
        checker_points.iter().for_each(|&points| self.set("checker_points", number(points)));
    }

    /// The statements and generators, which are not converted, by their top folder or file.
    fn left_behind(&self) -> Result<Vec<String>> {
        let copied: BTreeSet<&str> = self.files.keys().filter_map(|name| name.rsplit('/').next()).collect();
        let mut left = Vec::new();
        for name in self.problem.folder.list("")? {
            let (top, file) =
                (name.split('/').next().unwrap_or(&name), name.rsplit('/').next().unwrap_or(&name));
            let is_data =
                ["data", "tests", "testdata", "sample", "secret", "submissions", "solutions"].contains(&top);
            let is_content =
                [".tex", ".pdf", ".html", ".png", ".jpg", ".svg"].iter().any(|ending| file.ends_with(ending));
            if !is_data && !copied.contains(file) && (is_content || crate::problem::is_source(file)) {
                left.push(if top == name { top.to_owned() } else { format!("{top}/") });
            }
        }
        left.dedup();
        Ok(left)
    }
}

/// A test's name without its number, which the folder's reader gives it anew.
fn label(name: &str) -> String {
    let bare = name.trim_start_matches(|character: char| character.is_ascii_digit());
    match if bare.is_empty() { bare } else { bare.strip_prefix('-').unwrap_or(name) } {
        "" => "test".to_owned(),
        label => label[..label.floor_char_boundary(100)].replace('/', "-"),
    }
}
