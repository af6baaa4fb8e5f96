//! Builds a problem's tests (generates, validates, solves and checks each), and writes them as a package.

mod lock;
mod manifest;
mod package;
mod program_files;
mod repeats;
mod steps;

pub(crate) use lock::{LOCK_FILE, lock_differences, lock_text};
pub(crate) use package::write_package;
pub(crate) use program_files::ProgramFiles;
pub(crate) use repeats::{IgnoredSeed, duplicate_tests, ignored_seeds, repeat_warnings};
use steps::Steps;

use crate::error::{Error, Fault, Result};
use crate::files::Blob;
use crate::jury::{Jury, Test};
use crate::parallel;
use crate::problem::{Problem, TestDefinition, TestInput};
use crate::text::shell_word;

/// A test, and what is known about it from building it.
#[derive(Clone)]
pub(crate) struct BuiltTest {
    pub(crate) test: Test,
    /// The number of cases, if the problem has a spec.
    pub(crate) cases: Option<usize>,
}

/// Every test of the problem, in order. The first test that fails stops the build.
pub(crate) fn make_tests(jury: &Jury, seed: &str, tick: &(dyn Fn() + Sync)) -> Result<Vec<BuiltTest>> {
    let steps = Steps::new(jury);
    parallel::try_map(parallel::default_jobs(), &jury.problem.tests, |definition| {
        let built = make_test(&steps, definition, seed);
        tick();
        built
    })
}

/// [`make_tests`] for callers that only judge.
pub(crate) fn tests_of(jury: &Jury, seed: &str, tick: &(dyn Fn() + Sync)) -> Result<Vec<Test>> {
    Ok(make_tests(jury, seed, tick)?.into_iter().map(|built| built.test).collect())
}

fn make_test(steps: &Steps, definition: &TestDefinition, seed: &str) -> Result<BuiltTest> {
    let problem = steps.jury.problem;
    // Every error names the test and the stage, and says how to repeat it.
    let during = |stage: &'static str, next: Option<&'static str>| {
        move |error: Error| {
            let repeat = repeat_command(problem, definition, seed, next);
            error
                .replace_fault(Fault::Invalid, Fault::Problem)
                .note(format!("while {stage} {}{}", definition.name, origin(definition)))
                .note(format!("to repeat it: {repeat}"))
        }
    };
    let (input, file) = match &definition.input {
        TestInput::Stored { file, content } => (content.clone(), problem.folder.shown(file)),
        TestInput::Inline(content) => (content.clone(), format!("{}.in", definition.name)),
        TestInput::Generated { recipe, index } => {
            let input =
                steps.generate(recipe.draw(seed, *index, definition.group).with_options(&definition.options));
            (input.map_err(during("generating", None))?, format!("{}.in", definition.name))
        }
    };
    let name_file = |error: Error| {
        let error = error.in_file_if_invalid(&file);
        if problem.trust_answers && problem.spec.is_none() && error.remedy().is_none() {
            error.help("fix the package, or use its tests as they are with --skip-validators")
        } else if has_only_wrong_layout(steps, definition, &input) {
            error.help(
                "only its white space is wrong; fix the generator, or write normalize = true in problem.toml",
            )
        } else {
            error
        }
    };
    let cases = steps
        .validate(&input, definition)
        .map_err(name_file)
        .map_err(during("validating", Some("validate")))?;
    let solved = match &definition.answer {
        // Stored answers of secret tests are used as they are. `verify` runs the solutions on them.
        Some(_) if !definition.sample || problem.trust_answers => None,
        _ if !steps.jury.can_solve() => None,
        _ => Some(steps.solve(&input).map_err(during("solving", Some("solve")))?),
    };
    let stored = definition.answer.as_ref().map(plain_text).transpose()?;
    let Some(answer) = stored.or(solved.clone()) else {
        return Err(Error::problem(format!(
            "{file} has no answer, and there is no reference solution to write one"
        )));
    };
    let test = Test {
        name: definition.name.clone(),
        input: steps.keep(input),
        answer: steps.keep(answer),
        group: definition.group,
        options: definition.options.clone(),
    };
    if let Some(solved) = solved {
        check_reference(steps, definition, &test, &solved).map_err(during("checking", Some("solve")))?;
    }
    Ok(BuiltTest { test, cases })
}

/// Whether a generated input would be valid with `normalize`.
fn has_only_wrong_layout(steps: &Steps, definition: &TestDefinition, input: &Blob) -> bool {
    let normalized = || steps.jury.normalized(input.clone(), definition.group);
    matches!(definition.input, TestInput::Generated { .. })
        && normalized().and_then(|input| steps.validate(&input, definition)).is_ok()
}

/// The reference solution must be accepted on its own test.
fn check_reference(steps: &Steps, definition: &TestDefinition, test: &Test, solved: &Blob) -> Result<()> {
    let jury = steps.jury;
    steps.check(test, solved, || {
        let Some(reason) = jury.reference_rejection(test, solved)? else { return Ok(()) };
        let role = jury.kind.programs(jury.problem).first().map_or("checker", |&(role, _)| role);
        let stored = definition.answer.as_ref().filter(|_| jury.kind.has_output()).and_then(Blob::path);
        let stored = stored.map_or(String::new(), |path| format!("the stored answer {}, ", path.display()));
        Err(Error::problem(format!("the output of the reference solution is rejected: {reason}"))
            .help(format!("fix {stored}the reference solution or the {role}")))
    })
}

/// A stored answer without the encoding and line ends that an editor or a shell gave it. They would
/// make the checker reject every contestant.
fn plain_text(answer: &Blob) -> Result<Blob> {
    Ok(answer.normalized()?.unwrap_or_else(|| answer.clone()))
}

fn origin(definition: &TestDefinition) -> String {
    match &definition.input {
        TestInput::Generated { recipe, .. } => format!(" (generator = \"{}\")", recipe.text()),
        TestInput::Stored { .. } => String::new(),
        TestInput::Inline(_) => " (its `input` is in problem.toml or in the plan)".to_owned(),
    }
}

/// The command that prints a test's input.
pub(crate) fn input_command(problem: &Problem, test: &str, seed: &str) -> String {
    problem.command_with(
        "gen",
        ["--test".to_owned(), test.to_owned()].into_iter().chain(problem.seed_flag(seed)),
    )
}

fn repeat_command(problem: &Problem, definition: &TestDefinition, seed: &str, next: Option<&str>) -> String {
    let input = input_command(problem, &definition.name, seed);
    match (next, definition.group) {
        (None, _) => input,
        (Some("validate"), Some(group)) => {
            format!(
                "{input} | {} - --group {}",
                problem.command("validate"),
                shell_word(&problem.groups[group].name)
            )
        }
        (Some(next), _) => format!("{input} | {} -", problem.command(next)),
    }
}
