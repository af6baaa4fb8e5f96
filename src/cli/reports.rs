//! The flags that select the reports of `judge` and `merge`, and the command `cairn merge`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::{Exit, problem, terminal};
use crate::error::{Error, Result};
use crate::files::{Blob, OutputPath, check_outputs, write_atomically};
use crate::judge::Report;
use crate::report::terminal::{Matrix, tally};
use crate::report::{csv, html, junit};
use crate::text::decode;
use crate::verdict::Verdict;

#[derive(Args)]
pub(super) struct Forms {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write a table for a spreadsheet to FILE, or to standard output if FILE is omitted
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    csv: Option<PathBuf>,
    /// Write JUnit XML to FILE, or to standard output if FILE is omitted
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    junit: Option<PathBuf>,
    /// Write a self-contained HTML page to FILE, or to standard output if FILE is omitted
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    html: Option<PathBuf>,
}

impl Forms {
    /// In `--html a.cpp`, the path is a submission and not the report's file. This returns such paths
    /// as operands. It fails if two reports would go to standard output.
    pub(super) fn take_operands(&mut self, is_operand: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
        let files = [&mut self.csv, &mut self.junit, &mut self.html].into_iter().flatten();
        let operands = files
            .filter(|file| file.is_dir() || is_operand(file))
            .map(|file| std::mem::replace(file, "-".into()))
            .collect();
        match self.on_stdout() {
            2.. => Err(Error::tool("only one report can go to standard output")
                .help("write the others to files, as in --html page.html")),
            _ => Ok(operands),
        }
    }

    /// The reports that go to files.
    pub(super) fn files(&self) -> Vec<OutputPath<'_>> {
        let all = [("--csv", &self.csv), ("--junit", &self.junit), ("--html", &self.html)];
        let named = all.into_iter().filter_map(|(flag, file)| Some((flag, file.as_deref()?)));
        named.filter(|(_, file)| !problem::is_stdin(file)).collect()
    }

    fn on_stdout(&self) -> usize {
        let files = [&self.csv, &self.junit, &self.html].into_iter().flatten();
        usize::from(self.json) + files.filter(|file| problem::is_stdin(file)).count()
    }

    /// Whether standard output is free for the report that people read.
    pub(super) fn for_people(&self) -> bool {
        self.on_stdout() == 0
    }

    pub(super) fn show_peaks(&self) -> bool {
        self.json || self.csv.is_some() || self.html.is_some()
    }

    pub(super) fn show_failures(&self) -> bool {
        self.json || self.junit.is_some() || self.html.is_some()
    }

    /// Writes every report that was requested.
    pub(super) fn deliver(&self, report: &Report) -> Result<Exit> {
        if self.json {
            terminal::show_json(report)?;
        }
        type Render = fn(&Report) -> String;
        let forms: [(_, Render); 3] =
            [(&self.csv, csv::table), (&self.junit, junit::document), (&self.html, html::judging)];
        for (file, render) in forms {
            file.as_deref().map(|file| deliver(file, &render(report))).transpose()?;
        }
        let exits = report.submissions.iter().map(|judged| {
            judged.fault.map_or(Exit::well_if(judged.verdict == Verdict::Accepted), Exit::from)
        });
        Ok(exits.max().unwrap_or(Exit::Well))
    }
}

/// Writes to a file, or to standard output if the file is `-`.
pub(super) fn deliver(file: &Path, content: &str) -> Result<()> {
    if problem::is_stdin(file) {
        terminal::stream(|out| Ok(out.write_all(content.as_bytes())?))
    } else {
        write_atomically(file, content.as_bytes())
    }
}

#[derive(Args)]
#[command(after_help = "Examples:
  cairn merge shard-*.json
  cairn merge shard-*.json --html class.html --csv marks.csv")]
pub(super) struct Arguments {
    /// A file with the output of `cairn judge --json`
    #[arg(value_name = "REPORT")]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    forms: Forms,
}

/// No report that `merge` writes to a file starts with a brace.
fn is_json(file: &Path) -> bool {
    let starts_with_brace =
        |content: Blob| Ok::<_, Error>(decode(&content.load()?).trim_start().starts_with('{'));
    file.extension().is_some_and(|it| it == "json")
        || Blob::file(file).and_then(starts_with_brace).unwrap_or(false)
}

pub(super) fn merge(Arguments { mut reports, mut forms }: Arguments) -> Result<Exit> {
    reports.extend(forms.take_operands(is_json)?);
    let on_disk = |file: &PathBuf| if problem::is_stdin(file) { "/dev/stdin".into() } else { file.clone() };
    check_outputs(&forms.files(), reports.iter().map(on_disk))?;
    let read = |file: &PathBuf| {
        let invalid = |cause| {
            let error = Error::tool(format!("this is not a complete report: {cause}"));
            error.in_file(problem::shown(file)).help("use the output of `cairn judge --json`")
        };
        let text = decode(&problem::content(file)?.load()?);
        Ok((problem::shown(file), serde_json::from_str(&text).map_err(invalid)?))
    };
    let report = Report::merge(reports.iter().map(read).collect::<Result<_>>()?)?;
    if forms.for_people() {
        let matrix = Matrix::new(&report, report.submissions.iter().map(|judged| judged.path.as_str()));
        let rows: String = report.submissions.iter().map(|judged| matrix.row(judged)).collect();
        terminal::show(&(matrix.heading() + &rows + &tally(&report.submissions)))?;
    }
    forms.deliver(&report)
}
