//! `cairn validate`.

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;
use serde_json::json;

use super::flags::RunnerFlags;
use super::{Exit, problem, terminal};
use crate::error::{Error, Fault, Result};
use crate::files::{Blob, write_atomically};
use crate::jury::Jury;
use crate::problem::TestInput;
use crate::text::{Paint, counted, decode, printable};

#[derive(Args)]
#[command(after_help = "Examples:
  cairn validate stone-game manual/*.in
  cairn validate stone-game saved-on-windows.in --fix
  cairn validate polygon-package.zip
  cairn validate input.spec 1.in 2.in
  cairn gen brave-game | cairn validate brave-game -")]
pub(super) struct Arguments {
    /// The name of a built-in problem, or the path of a problem or of a .spec file
    problem: String,
    /// Inputs; `-` is standard input. By default, the problem's own tests are validated
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Fix encoding, line ends and spaces in place, but never a value; standard input is fixed to standard output
    #[arg(long)]
    fix: bool,
    /// Use the limits of this group
    #[arg(long, value_name = "NAME", requires = "files")]
    group: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    runner: RunnerFlags,
}

#[derive(Default, Serialize)]
struct FileResult {
    path: String,
    valid: bool,
    fixed: bool,
    cases: Option<usize>,
    message: Option<String>,
    line: Option<u64>,
    column: Option<u64>,
}

pub(super) fn run(arguments: Arguments) -> Result<Exit> {
    let problem = problem::open_draft(&arguments.problem)?;
    if problem.spec.is_none() && problem.validators.is_empty() {
        return Err(Error::tool(format!("{} has neither an input.spec nor a validator", problem.name)));
    }
    let filters = arguments.fix && arguments.files.iter().any(|file| problem::is_stdin(file));
    if filters && (arguments.json || arguments.files.len() > 1) {
        return Err(Error::tool("with `- --fix` only the fixed input can be printed")
            .help("remove --json and the other files"));
    }
    let runner = arguments.runner.runner_for(&problem)?;
    let (jury, group) =
        (Jury::new(&problem, &runner)?, problem::group(&problem, arguments.group.as_deref())?);
    let (mut exit, mut results) = (Exit::Well, Vec::new());
    let named = arguments.files.iter().map(|file| {
        let examined = if arguments.fix {
            fix(&jury, file, group)
        } else {
            validate(&jury, file, group).map(|cases| (cases, false))
        };
        (problem::shown(file), examined)
    });
    let own = problem.tests.iter().filter(|_| arguments.files.is_empty()).map(|test| {
        let path = match &test.input {
            TestInput::Stored { file, .. } => problem.folder.shown(file),
            TestInput::Generated { .. } | TestInput::Inline(_) => test.name.clone(),
        };
        let examined = match (&test.input, problem.folder.on_disk()) {
            (TestInput::Stored { file, .. }, Some(folder)) if arguments.fix => {
                fix(&jury, &folder.join(file), test.group)
            }
            _ => jury
                .input_of(test, &problem.seed)
                .and_then(|input| jury.validate_with(&input, test.group, &test.options))
                .map(|cases| (cases, false)),
        };
        (path, examined)
    });
    if arguments.files.is_empty() {
        // A validator that does not compile is reported once, and not for every test.
        problem
            .validators
            .iter()
            .try_for_each(|validator| jury.program("validator", &validator.source).map(drop))?;
    }
    for (path, examined) in named.chain(own) {
        results.push(match examined {
            Ok((cases, fixed)) => {
                let state = Paint::Good.on(if fixed { "fixed" } else { "valid" });
                let count = cases
                    .filter(|&cases| cases > 1)
                    .map_or(String::new(), |cases| format!(", {}", counted(cases, "case")));
                if !arguments.json && !filters {
                    terminal::show(&format!("{}: {state}{count}\n", printable(path.as_bytes())))?;
                }
                FileResult { path, valid: true, fixed, cases, ..FileResult::default() }
            }
            Err(error) => {
                exit = exit.max(error.fault().into());
                let error = error.in_file_if_invalid(&path);
                if !arguments.json {
                    terminal::show_error(&error);
                }
                let (line, column) = error.position().map(|at| (at.line, at.column)).unzip();
                FileResult {
                    path,
                    message: Some(error.message().to_owned()),
                    line,
                    column,
                    ..FileResult::default()
                }
            }
        });
    }
    if arguments.json {
        terminal::show_json(&json!({ "files": results }))?;
    } else if results.is_empty() {
        terminal::show(&format!(
            "{}: no error found, and no input to validate\n",
            printable(problem.name.as_bytes())
        ))?;
    }
    Ok(exit)
}

fn validate(jury: &Jury, file: &Path, group: Option<usize>) -> Result<Option<usize>> {
    match jury.problem.spec_of(group) {
        Some(spec) if jury.problem.validators.is_empty() => {
            spec.validate(problem::stream(file)?, None).map(Some)
        }
        _ => jury.validate(&problem::content(file)?, group),
    }
}

/// The number of cases, and whether the file had to change. It changes only if it is then valid.
fn fix(jury: &Jury, file: &Path, group: Option<usize>) -> Result<(Option<usize>, bool)> {
    let original = problem::content(file)?;
    let (input, cases, fixed) = match jury.validate(&original, group) {
        Err(error) if error.fault() == Fault::Invalid => {
            let tidy = tidy_lines(&decode(&original.load()?));
            let corrected = match jury.problem.spec_of(group) {
                Some(spec) => spec.document(tidy.as_bytes())?.to_bytes(),
                None => tidy.into_bytes(),
            };
            let corrected = Blob::new(corrected);
            let cases = jury.validate(&corrected, group)?;
            (corrected, cases, true)
        }
        valid => (original, valid?, false),
    };
    if problem::is_stdin(file) {
        terminal::stream(|out| Ok(out.write_all(&input.bytes()?)?))?;
    } else if fixed {
        write_atomically(file, &input.bytes()?)?;
    }
    Ok((cases, fixed))
}

/// Single plain spaces between tokens, and one LF at the end of every line. Lines keep their numbers.
fn tidy_lines(text: &str) -> String {
    let lines =
        text.trim_end_matches(|character: char| character.is_whitespace() || character == '\x1a').split('\n');
    lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
}
