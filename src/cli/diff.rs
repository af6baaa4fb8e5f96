//! `cairn diff`: how two outputs, or two folders of them, differ.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Exit, terminal};
use crate::check::Standard;
use crate::diff::{Difference, Entry, MAX_SIZE, Options, compare, pair_files, too_large};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::text::{Paint, counted, grouped, printable};

/// Files of a folder whose differences are shown in full, and files that are named at all.
const SHOWN_FILES: usize = 5;
const NAMED_FILES: usize = 50;

/// Show how two outputs, or two folders of them, differ
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cairn diff 1.ans 1.out
  ./solution < 1.in | cairn diff 1.ans - --checker tokens
  cairn diff answers/ outputs/ --checker 'float 1e-6' --side-by-side

Exits with 0 if they are the same, 1 if they differ and 2 on trouble.")]
pub(super) struct Arguments {
    /// The right output: a file, a folder, or - for standard input
    expected: PathBuf,
    /// The output to compare with it
    actual: PathBuf,
    /// Follow this standard checker's idea of equal, such as `tokens`, and not every byte
    #[arg(long, value_name = "NAME")]
    checker: Option<String>,
    /// Show the outputs in two columns
    #[arg(long, short = 'y')]
    side_by_side: bool,
    /// Columns for --side-by-side [default: the terminal's]
    #[arg(long, value_name = "N")]
    width: Option<u16>,
    /// Lines that agree to show around a difference
    #[arg(long, value_name = "N", default_value_t = Options::default().context as u16)]
    context: u16,
    /// The most differing lines to show for a file
    #[arg(long, value_name = "N", default_value_t = Options::default().limit as u16, value_parser = clap::value_parser!(u16).range(1..))]
    limit: u16,
    /// Report in JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Folders {
    same: bool,
    files: Vec<Compared>,
}

/// A file of either folder. One that lacks a partner has only a diagnosis.
#[derive(Serialize)]
struct Compared {
    expected: Option<String>,
    actual: Option<String>,
    #[serde(flatten)]
    difference: Difference,
}

pub(super) fn run(arguments: Arguments) -> Result<Exit> {
    let parse = |name: &str| Standard::parse(&name.split_whitespace().collect::<Vec<_>>());
    let options = Options {
        checker: arguments.checker.as_deref().map(parse).transpose()?,
        labeller: None,
        context: arguments.context.into(),
        limit: arguments.limit.into(),
    };
    let same = match (arguments.expected.is_dir(), arguments.actual.is_dir()) {
        (true, true) => folders(&arguments, &options)?,
        (false, false) => files(&arguments, &options)?,
        (true, false) => return Err(not_a_folder(&arguments.actual, &arguments.expected)),
        (false, true) => return Err(not_a_folder(&arguments.expected, &arguments.actual)),
    };
    Ok(Exit::well_if(same))
}

fn not_a_folder(other: &Path, folder: &Path) -> Error {
    match other.metadata() {
        Err(cause) if other != "-" => Error::io("read", other)(cause),
        _ => Error::tool(format!("{} is a folder, but {} is not", folder.display(), other.display()))
            .help("give two files or two folders"),
    }
}

fn files(arguments: &Arguments, options: &Options) -> Result<bool> {
    let Arguments { expected, actual, .. } = arguments;
    if expected == "-" && actual == "-" {
        return Err(Error::tool("only one of the two outputs can be standard input"));
    }
    let difference = compare(&read(expected)?, &read(actual)?, options)?;
    if arguments.json {
        terminal::show_json(&difference)?;
    } else if difference.same {
        let under = options.checker.as_ref().map_or(String::new(), |checker| format!(" under `{checker}`"));
        terminal::show(&format!("{}{under}\n", Paint::Good.on("no difference")))?;
    } else {
        terminal::show(&view(&difference, expected, actual, arguments))?;
    }
    Ok(difference.same)
}

/// A file, standard input, or a pipe such as a shell's `<(…)`.
fn read(path: &Path) -> Result<Blob> {
    let source: Box<dyn Read> = match path {
        _ if path == "-" => Box::new(io::stdin()),
        _ if path.is_file() => return Blob::file(path),
        _ => Box::new(File::open(path).map_err(Error::io("read", path))?),
    };
    let mut bytes = Vec::new();
    let size = source.take(MAX_SIZE + 1).read_to_end(&mut bytes).map_err(Error::io("read", path))?;
    if size as u64 > MAX_SIZE { Err(too_large(&name(path))) } else { Ok(Blob::new(bytes)) }
}

fn folders(arguments: &Arguments, options: &Options) -> Result<bool> {
    let lone =
        |diagnosis: &str| Difference { diagnosis: Some(diagnosis.to_owned()), ..Difference::default() };
    let (mut files, mut report, mut differing) = (Vec::new(), String::new(), 0);
    for entry in pair_files(&arguments.expected, &arguments.actual)? {
        let (expected, actual, difference) = match entry {
            Entry::OnlyExpected(path) => {
                (Some(arguments.expected.join(path)), None, lone("it has no output"))
            }
            Entry::OnlyActual(path) => (None, Some(arguments.actual.join(path)), lone("it was not expected")),
            Entry::Both { expected, actual } => {
                let (expected, actual) = (arguments.expected.join(expected), arguments.actual.join(actual));
                let difference = compare(&Blob::file(&expected)?, &Blob::file(&actual)?, options)?;
                (Some(expected), Some(actual), difference)
            }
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
        files.push(Compared {
            expected: expected.as_deref().map(name),
            actual: actual.as_deref().map(name),
            difference,
        });
    }
    let total = counted(files.len(), "file");
    report += &match differing {
        0 => format!("{} in {total}\n", Paint::Good.on("no difference")),
        1..=NAMED_FILES => format!("{} in {differing} of {total}\n", Paint::Bad.on("differences")),
        _ => format!(
            "{} in {} of {total}; --json names them all\n",
            Paint::Bad.on("differences"),
            grouped(differing as u64)
        ),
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
    if path == "-" { "standard input".to_owned() } else { printable(path.as_os_str().as_encoded_bytes()) }
}
