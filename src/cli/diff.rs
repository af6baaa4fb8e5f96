//! `cairn diff` shows how two outputs, or two folders of outputs, differ.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::flags::{Mode, RunnerFlags};
use super::{Exit, problem, terminal};
use crate::check::{LargeTolerance, Standard};
use crate::diff::{Difference, Options, compare, explain_ruling, pair_files};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::judge::Cases;
use crate::jury::{Jury, Test};
use crate::problem::{OUTPUT_SPEC_FILE, Problem};
use crate::text::{Paint, counted, grouped, printable};

/// How many differing files of a folder are shown in full, and how many are listed.
const SHOWN_FILES: usize = 5;
const NAMED_FILES: usize = 50;

#[derive(clap::Args)]
#[command(mut_arg("mode", |mode| mode.requires("problem").conflicts_with("checker")))]
#[command(after_help = "\
Examples:
  cairn diff 1.ans 1.out
  ./solution < 1.in | cairn diff 1.ans - --checker tokens
  cairn diff 1.ans 1.out --problem public-sale --input 1.in
  cairn diff answers/ outputs/ --checker 'float 1e-6' --side-by-side

The exit code is 0 if the outputs are the same, 1 if they differ, and 2 or 3 if there is an error.")]
pub(super) struct Arguments {
    /// The correct output: a file, a folder, or - for standard input
    expected: PathBuf,
    /// The output to compare with it
    actual: PathBuf,
    /// Compare as this standard checker does, such as `tokens`, instead of byte for byte
    #[arg(long, value_name = "NAME")]
    checker: Option<String>,
    /// Compare as this problem's checker does; P is the name of a built-in problem or a path
    #[arg(long, value_name = "P", conflicts_with = "checker")]
    problem: Option<String>,
    #[command(flatten)]
    mode: Mode,
    /// The test's input, to label each difference with its case, or to check by an output spec
    #[arg(long, value_name = "FILE", requires = "problem")]
    input: Option<PathBuf>,
    /// Show the outputs in two columns
    #[arg(long, short = 'y')]
    side_by_side: bool,
    /// The total width of --side-by-side [default: the width of the terminal]
    #[arg(long, value_name = "N")]
    width: Option<u16>,
    /// The number of equal lines to show before and after a difference
    #[arg(long, value_name = "N", default_value_t = Options::default().context as u16)]
    context: u16,
    /// The maximum number of differing lines to show for a file
    #[arg(long, value_name = "N", default_value_t = Options::default().limit as u16, value_parser = clap::value_parser!(u16).range(1..))]
    limit: u16,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    runner: RunnerFlags,
}

#[derive(Serialize)]
struct Folders {
    same: bool,
    files: Vec<Compared>,
}

/// A file of either folder. A file without a partner has only a diagnosis.
#[derive(Serialize)]
struct Compared {
    expected: Option<String>,
    actual: Option<String>,
    #[serde(flatten)]
    difference: Difference,
}

pub(super) fn run(arguments: Arguments) -> Result<Exit> {
    let parse = |name: &str| Standard::parse(&name.split_whitespace().collect::<Vec<_>>());
    let problem = arguments.problem.as_deref().map(|address| arguments.mode.open(address)).transpose()?;
    let named = arguments.checker.as_deref().map(parse).transpose()?;
    if let Some(large) = named.as_ref().and_then(LargeTolerance::of) {
        terminal::warn(&large.warning());
    }
    let options = Options {
        checker: named.or(problem.as_ref().map(|problem| checker_of(problem, arguments.input.is_some()))),
        labeller: None,
        context: arguments.context.into(),
        limit: arguments.limit.into(),
    };
    let same = match (arguments.expected.is_dir(), arguments.actual.is_dir()) {
        (true, true) if arguments.input.is_some() => {
            return Err(Error::tool("--input does not work with folders").help("give two files, or omit it"));
        }
        (true, true) => folders(&arguments, &options)?,
        (false, false) => files(&arguments, problem.as_ref(), &options)?,
        (true, false) => return Err(not_a_folder(&arguments.actual, &arguments.expected)),
        (false, true) => return Err(not_a_folder(&arguments.expected, &arguments.actual)),
    };
    Ok(Exit::well_if(same))
}

fn checker_of(problem: &Problem, has_input: bool) -> Standard {
    problem.comparison().unwrap_or_else(|| {
        let warning =
            "this problem's checker may accept outputs other than the answer; the diff compares tokens";
        match problem.output_spec() {
            None => terminal::warn(warning),
            Some(_) if has_input => {}
            Some(_) => terminal::warn(&format!("{warning}, unless you give the test's input with --input")),
        }
        Standard::Tokens
    })
}

fn not_a_folder(other: &Path, folder: &Path) -> Error {
    match other.metadata() {
        Err(cause) if other != "-" => Error::io("read", other)(cause),
        _ => Error::tool(format!("{} is a folder, but {} is not", folder.display(), other.display()))
            .help("give two files or two folders"),
    }
}

fn files(arguments: &Arguments, problem: Option<&Problem>, options: &Options) -> Result<bool> {
    let Arguments { expected, actual, input, .. } = arguments;
    if [expected, actual].into_iter().chain(input).filter(|file| problem::is_stdin(file)).count() > 1 {
        return Err(Error::tool("only one of the files can be standard input"));
    }
    let (answer, output) = (problem::content(expected)?, problem::content(actual)?);
    let difference = match problem.zip(input.as_deref()) {
        None => compare(&answer, &output, options)?,
        Some((problem, input)) => {
            let test = Test {
                name: name(input),
                input: problem::input(input)?,
                answer,
                group: None,
                options: Default::default(),
            };
            compare_by_case(problem, &test, &output, options, &arguments.runner)?
        }
    };
    if arguments.json {
        terminal::show_json(&difference)?;
    } else if difference.same {
        let spec =
            problem.and_then(Problem::output_spec).and(input.as_ref()).map(|_| OUTPUT_SPEC_FILE.to_owned());
        let checker = spec.or(options.checker.as_ref().map(Standard::to_string));
        let under = checker.map_or(String::new(), |checker| format!(" under `{checker}`"));
        terminal::show(&format!("{}{under}\n", Paint::Good.on("no difference")))?;
    } else {
        terminal::show(&view(&difference, expected, actual, arguments))?;
    }
    Ok(difference.same)
}

fn compare_by_case(
    problem: &Problem,
    test: &Test,
    output: &Blob,
    options: &Options,
    flags: &RunnerFlags,
) -> Result<Difference> {
    let runner = flags.runner_for(problem)?;
    let jury = Jury::new(problem, &runner)?;
    if problem.output_spec().is_some() {
        return explain_ruling(&test.answer, output, &jury.check_test(test, output)?, options);
    }
    let cases = Cases::of(&jury, test)?;
    if cases.is_none() {
        terminal::warn(&format!(
            "the differences have no labels, because labels need an input spec, small files and a valid \
             input (try `{} {}`)",
            problem.command("validate"),
            test.name
        ));
    }
    let labeller = |line| {
        let cases = cases.as_ref()?;
        let case = cases.at_line(line).filter(|&case| case < cases.count())?;
        Some(format!("case {} ({})", case + 1, cases.document.describe_case(case)))
    };
    compare(&test.answer, output, &Options { labeller: Some(&labeller), ..options.clone() })
}

fn folders(arguments: &Arguments, options: &Options) -> Result<bool> {
    let unpaired =
        |diagnosis: &str| Difference { diagnosis: Some(diagnosis.to_owned()), ..Difference::default() };
    let (mut files, mut report, mut differing) = (Vec::new(), String::new(), 0);
    for [expected, actual] in pair_files(&arguments.expected, &arguments.actual)? {
        let difference = match (&expected, &actual) {
            (Some(expected), Some(actual)) => compare(&Blob::file(expected)?, &Blob::file(actual)?, options)?,
            (Some(_), None) => unpaired("the actual folder has no such file"),
            (None, _) => unpaired("the expected folder has no such file"),
        };
        differing += usize::from(!difference.same);
        match (&expected, &actual) {
            _ if difference.same || differing > NAMED_FILES => {}
            (Some(expected), Some(actual)) if differing <= SHOWN_FILES => {
                report += &(view(&difference, expected, actual, arguments) + "\n");
            }
            (_, Some(path)) | (Some(path), _) => {
                let diagnosis = difference.diagnosis.as_deref().unwrap_or("it differs");
                report += &format!("{}: {diagnosis}\n", Paint::Strong.on(name(path)));
            }
            (None, None) => {}
        }
        let [expected, actual] = [expected, actual].map(|path| path.as_deref().map(name));
        files.push(Compared { expected, actual, difference });
    }
    let total = counted(files.len(), "file");
    let hint = if differing > NAMED_FILES { "; --json lists all of them" } else { "" };
    report += &match differing {
        0 => format!("{} in {total}\n", Paint::Good.on("no difference")),
        _ => format!("{} in {} of {total}{hint}\n", Paint::Bad.on("differences"), grouped(differing as u64)),
    };
    let same = differing == 0;
    if arguments.json { terminal::show_json(&Folders { same, files }) } else { terminal::show(&report) }?;
    Ok(same)
}

fn view(difference: &Difference, expected: &Path, actual: &Path, arguments: &Arguments) -> String {
    let rows = match arguments.side_by_side {
        true => difference.side_by_side(arguments.width.map_or_else(terminal_width, usize::from)),
        false => difference.unified(),
    };
    let diagnosis =
        difference.diagnosis.iter().map(|line| format!("{} {line}\n", Paint::Caution.on("diagnosis:")));
    let (from, to) = (Paint::Good.on("--- expected"), Paint::Bad.on("+++ actual  "));
    format!("{from}  {}\n{to}  {}\n{rows}{}", name(expected), name(actual), diagnosis.collect::<String>())
}

fn terminal_width() -> usize {
    console::Term::stdout().size_checked().map_or(120, |(_, columns)| columns.into())
}

fn name(path: &Path) -> String {
    printable(problem::shown(path).as_bytes())
}
