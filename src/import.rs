//! Converts a problem in any format to a Cairn problem folder, with the same tests, verdicts and scores.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use toml::Spanned;

use crate::build::{ProgramFiles, tests_of};
use crate::error::{Error, Result};
use crate::files::{Blob, Draft};
use crate::jury::Jury;
use crate::problem::outputs::output_name;
use crate::problem::settings::{
    AnyText, GroupTable, NEWEST_FORMAT, Number, ProtocolKey, Settings, SubmissionTable, TestTable,
    size_amount, spanned, time_amount, to_toml, unless_empty,
};
use crate::problem::{
    DEFAULT_LIMITS, Group, JuryProgram, Problem, SETTINGS_FILE, TestDefinition, TestInput, TestOptions,
    is_source, submission_folder,
};
use crate::run::Runner;
use crate::text::shell_word;

/// Writes the folder, which must not exist, in one step. Returns the package's files that were not copied.
pub(crate) fn import(jury: &Jury, folder: &Path) -> Result<Vec<String>> {
    let reject_existing = || match folder.symlink_metadata() {
        Ok(_) => Err(Error::tool(format!("{} already exists", folder.display()))
            .help("choose a new folder with --out")),
        Err(_) => Ok(()),
    };
    reject_existing()?;
    let mut writer = Writer { problem: jury.problem, runner: jury.runner, files: BTreeMap::new() };
    let mut settings = writer.settings()?;
    writer.add_submissions(&mut settings)?;
    settings.tests = unless_empty(writer.tests(jury)?.into_iter().map(spanned));
    for case in &jury.problem.validation_cases {
        writer.files.extend(case.files(&format!("{}/{}", case.expected.folder(), case.name)));
    }
    let not_copied = writer.not_copied()?;

    let draft = Draft::beside(folder)?;
    reject_existing()?;
    writer.files.iter().try_for_each(|(name, content)| draft.write(Path::new(name), content))?;
    draft.write(Path::new(SETTINGS_FILE), &Blob::new(to_toml(&settings)?.into_bytes()))?;
    draft.commit().map(|()| not_copied)
}

struct Writer<'a> {
    problem: &'a Problem,
    runner: &'a Runner,
    files: BTreeMap<String, Blob>,
}

fn protocol(program: Option<&JuryProgram>) -> ProtocolKey {
    program.map(|program| spanned(AnyText(program.protocol.to_string())))
}

impl Writer<'_> {
    /// All settings except the submissions and the tests. It adds the files that they refer to.
    fn settings(&mut self) -> Result<Settings> {
        let problem = self.problem;
        for statement in &problem.statements {
            let name = format!("statement.{}.md", statement.language.replace('/', "-"));
            self.files.insert(name, statement.text.clone());
            self.files.extend(crate::statement::picture_files(&problem.folder, statement)?);
        }
        self.files.extend(problem.graders.files("graders"));
        let mut checker = None;
        if let Some(own) = &problem.checker {
            checker = match own.program() {
                Some(program) => self.programs("checker", std::slice::from_ref(program))?.pop(),
                None => Some(spanned(own.text(&problem.folder))),
            };
            self.files.extend(own.files(&problem.folder)?);
        }
        Ok(Settings {
            format: NEWEST_FORMAT,
            title: Some(problem.title.clone()),
            titles: unless_empty(problem.titles.clone()),
            source: problem.source.clone(),
            kind: problem.kind.as_ref().map(spanned),
            passes: problem.passes.map(spanned),
            input_file: problem.files.input_file.as_ref().map(spanned),
            output_file: problem.files.output_file.as_ref().map(spanned),
            standard_streams: problem.files.standard_streams.then_some(true),
            scoring: problem.scoring.stated().map(spanned),
            time_limit: Some(time_amount(problem.limits.time)),
            memory_limit: Some(size_amount(problem.limits.memory)),
            output_limit: (problem.limits.output != DEFAULT_LIMITS.output)
                .then(|| size_amount(problem.limits.output)),
            solution_name: problem.graders.solution_name.as_ref().map(spanned),
            graders: unless_empty(problem.graders.languages.iter().map(|(language, files)| {
                let folder = (!files.is_empty()).then(|| spanned(format!("graders/{language}/")));
                (language.clone(), Vec::from_iter(folder))
            })),
            trust_answers: Some(true),
            checker,
            checker_protocol: protocol(problem.checker_program()),
            checker_dialect: (problem.interactor.as_ref().or(problem.checker_program()))
                .map(|program| program.dialect)
                .filter(|dialect| !dialect.is_standard()),
            interactor: self.programs("interactor", problem.interactor.as_slice())?.pop(),
            interactor_protocol: protocol(problem.interactor.as_ref()),
            validator: unless_empty(self.programs("validator", &problem.validators)?),
            validator_protocol: protocol(problem.validators.first()),
            groups: unless_empty(self.groups()?),
            ..Settings::default()
        })
    }

    /// Adds the files of these programs, and returns their commands.
    fn programs(&mut self, role: &str, programs: &[JuryProgram]) -> Result<Vec<Spanned<String>>> {
        let mut commands = Vec::new();
        for (number, program) in (1..).zip(programs) {
            let folder = if programs.len() == 1 { role.to_owned() } else { format!("{role}{number}") };
            let placed = ProgramFiles::new(self.runner, &program.source, &folder)?;
            // The `/` shows that this is a checker's folder, and not the name of a standard checker.
            let path = if placed.path == folder { folder + "/" } else { placed.path };
            let words = [&path].into_iter().chain(&program.flags).map(|word| shell_word(word));
            commands.push(spanned(words.collect::<Vec<_>>().join(" ")));
            self.files.extend(placed.files);
        }
        Ok(commands)
    }

    /// Adds their files and sets the reference solution. A submission gets a table if it has an expected
    /// score, or other verdicts than its folder.
    fn add_submissions(&mut self, settings: &mut Settings) -> Result<()> {
        let mut taken = BTreeSet::new();
        for submission in &self.problem.submissions {
            let (folder, is_exact) = submission_folder(&submission.expected);
            let mut source = submission.source.clone();
            // A submission with headers or modules gets its own folder, so that their names cannot conflict.
            let companions = self.runner.companions(&source)?;
            if companions.iter().any(|(name, _)| name.starts_with("../")) {
                return Err(Error::problem(format!(
                    "{} includes a file from outside its folder",
                    source.name
                ))
                .help("put that file next to it, and import again"));
            }
            let own = submission.name.rsplit('/').next().unwrap_or_default();
            let becomes_folder = !companions.is_empty() && source.extra.is_empty();
            let own = if becomes_folder { own.split('.').next().unwrap_or(own) } else { own };
            let numbered = (2..).map(|copy| format!("{folder}/{copy}-{own}"));
            let mut names = [format!("{folder}/{own}")].into_iter().chain(numbered);
            let name = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
            let path = format!("submissions/{name}");
            if becomes_folder && companions.iter().any(|(name, _)| is_source(name)) {
                let is_taken = companions.iter().any(|(name, _)| name.to_lowercase().starts_with("main."));
                let stem = if is_taken { "__main__" } else { "main" };
                source.name = format!("{stem}.{}", source.name.rsplit('.').next().unwrap_or_default());
            }
            if companions.is_empty() {
                self.files.insert(path.clone(), source.content);
            } else {
                self.files.extend(ProgramFiles::new(self.runner, &source, &path)?.files);
            }
            if self.problem.is_reference(&submission.source) {
                settings.reference = Some(spanned(path));
            }
            if !is_exact || submission.score.is_some() {
                let verdicts = submission.expected.iter().map(|verdict| verdict.code().to_owned());
                let verdicts = Some(spanned(verdicts.collect::<Vec<_>>()));
                let table = SubmissionTable { verdicts, score: submission.score.map(Number) };
                settings.submissions.get_or_insert_default().insert(name, spanned(table));
            }
        }
        Ok(())
    }

    fn groups(&self) -> Result<Vec<(String, Spanned<GroupTable>)>> {
        let (groups, mut tables) = (&self.problem.groups, Vec::new());
        for Group { name, points, scoring, requires, limits, descriptions, .. } in groups {
            if tables.iter().any(|(earlier, _)| earlier == name) {
                return Err(
                    Error::problem(format!("two groups are called `{name}`")).help("rename one of them")
                );
            }
            let table = GroupTable {
                points: Some(Number(*points)),
                scoring: scoring.stated(),
                time_limit: limits.time().map(time_amount),
                memory_limit: limits.memory_limit_bytes.map(size_amount),
                requires: unless_empty(requires.iter().map(|&earlier| spanned(&groups[earlier].name))),
                description: descriptions.get("").cloned(),
                descriptions: unless_empty(descriptions.clone().into_iter().filter(|it| !it.0.is_empty())),
                ..GroupTable::default()
            };
            tables.push((name.clone(), spanned(table)));
        }
        Ok(tables)
    }

    /// Adds the files of all tests. Returns the tables of the tests that are not in samples/.
    fn tests(&mut self, jury: &Jury) -> Result<Vec<TestTable>> {
        let mut tables = Vec::new();
        let tests = &self.problem.tests;
        let stored = |test: &TestDefinition| match &test.input {
            TestInput::Stored { content, .. } | TestInput::Inline(content) => {
                Some((content.clone(), test.answer.clone()?))
            }
            TestInput::Generated { .. } => None,
        };
        let data: Vec<(Blob, Blob)> = match tests.iter().map(stored).collect() {
            Some(data) => data,
            None => tests_of(jury, &self.problem.seed, &|| ())?
                .into_iter()
                .map(|it| (it.input, it.answer))
                .collect(),
        };
        let is_plain = |test: &TestDefinition| test.group.is_none() && test.options == TestOptions::default();
        let use_samples_folder =
            tests.iter().all(|test| !test.sample || is_plain(test)) && !tests.iter().all(|test| test.sample);
        for (test, (input, answer)) in tests.iter().zip(data) {
            let own = test.name.split_once('/').map_or(test.name.as_str(), |(_, own)| own);
            let is_listed = !(test.sample && use_samples_folder);
            let stem = match (is_listed, test.sample) {
                (false, _) => format!("samples/{own}"),
                (true, true) => format!("tests/sample/{own}"),
                (true, false) => format!("tests/{own}"),
            };
            let (input_file, answer_file) = (format!("{stem}.in"), format!("{stem}.ans"));
            if is_listed {
                let group = test.group.map(|group| &*self.problem.groups[group].name);
                // The tests get new names, but contestants know the old ones.
                let output_name =
                    self.problem.is_output_only().then(|| output_name(&test.name, &test.options));
                let options = TestOptions { output_name, ..test.options.clone() };
                let mut table = TestTable::stored(&label(own), &input_file, group, &options);
                table.answer = Some(spanned(&answer_file));
                table.sample = test.sample.then_some(true);
                table.weight = (test.weight != 1.0).then_some(Number(test.weight));
                tables.push(table);
            }
            self.files.extend([(input_file, input), (answer_file, answer)]);
        }
        Ok(tables)
    }

    /// The statements and generators that are not converted. Each is given by its top-level folder or file.
    fn not_copied(&self) -> Result<Vec<String>> {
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

/// A test's name without its number, because the reader of the new folder adds a number.
fn label(name: &str) -> String {
    let bare = name.trim_start_matches(|character: char| character.is_ascii_digit());
    match if bare.is_empty() { bare } else { bare.strip_prefix('-').unwrap_or(name) } {
        "" => "test".to_owned(),
        label => label[..label.floor_char_boundary(100)].replace('/', "-"),
    }
}
