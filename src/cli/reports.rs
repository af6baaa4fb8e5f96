//! The flags that select the reports of `judge` and `merge`, and the command `cairn merge`.

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::terminal::deliver;
use super::{Exit, problem, result_pages, terminal};
use crate::error::{Error, Result};
use crate::files::{Blob, OutputPath, check_outputs};
use crate::judge::Report;
use crate::marking::{Cell, Mark, Ranking};
use crate::report::terminal::{Matrix, tally};
use crate::report::{self, csv, html, junit};
use crate::text::{Wording, decode};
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
    /// Write a self-contained HTML page to FILE, or to standard output if FILE is omitted. For a contest, a folder gets
    /// the ranking and a page for each contestant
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
        self.check_stdout().map(|()| operands)
    }

    fn check_stdout(&self) -> Result<()> {
        match self.on_stdout() {
            2.. => Err(Error::tool("only one report can go to standard output")
                .help("write the others to files, as in --html page.html")),
            _ => Ok(()),
        }
    }

    /// [`Forms::files`] for a contest. It fails unless all the reports can be written.
    pub(super) fn for_ranking(&self) -> Result<Vec<OutputPath<'_>>> {
        self.check_stdout()?;
        if self.junit.is_some() {
            return Err(
                Error::tool("--junit is for one problem, not for a contest").help("use --json or --csv")
            );
        } else if let Some(folder) = self.csv.as_ref().filter(|path| path.is_dir()) {
            return Err(Error::tool(format!("--csv needs a file, but {} is a folder", folder.display()))
                .help("write it as in --csv marks.csv"));
        }
        self.html.as_deref().map(result_pages::check).transpose()?;
        Ok(self.files())
    }

    /// Writes every report of a contest that was requested. `wording` overrides the ranking's own language.
    pub(super) fn deliver_ranking(&self, ranking: &Ranking, wording: Option<Wording>) -> Result<Exit> {
        if self.for_people() {
            terminal::show(&report::ranking::terminal(ranking)?)?;
        } else if self.json {
            terminal::show_json(ranking)?;
        }
        self.csv.as_deref().map(|file| deliver(file, &report::ranking::csv(ranking))).transpose()?;
        let wording = wording.or(Wording::of(&ranking.language)).unwrap_or_default();
        self.html.as_deref().map(|path| result_pages::write(path, ranking, wording)).transpose()?;
        let exit = |cell: &Cell| {
            cell.fault.map_or(Exit::well_if(cell.verdict == Mark::Judged(Verdict::Accepted)), Exit::from)
        };
        Ok(ranking.ranking.iter().flat_map(|row| row.problems.values()).map(exit).max().unwrap_or(Exit::Well))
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

#[derive(Args)]
#[command(after_help = "Examples:
  cairn merge shard-*.json
  cairn merge shard-*.json --html class.html --csv marks.csv
  cairn merge shard-*.json --html results/ --language zh      the shards of a contest")]
pub(super) struct Arguments {
    /// A file with the output of `cairn judge --json`
    #[arg(value_name = "REPORT")]
    reports: Vec<PathBuf>,
    /// The language of a contest's pages [default: the one that `judge` used]
    #[arg(long, value_name = "CODE", value_parser = |code: &str| Wording::of(code).ok_or("expected en or zh"))]
    language: Option<Wording>,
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

/// Only the report of a contest has this key.
#[derive(Deserialize)]
struct AnyReport {
    ranking: Option<IgnoredAny>,
}

fn read<T: DeserializeOwned>(file: &Path, content: &Blob) -> Result<(String, T)> {
    let invalid = |cause| {
        let error = Error::tool(format!("this is not a complete report: {cause}"));
        error.in_file(problem::shown(file)).help("use the output of `cairn judge --json`")
    };
    Ok((problem::shown(file), serde_json::from_str(&decode(&content.load()?)).map_err(invalid)?))
}

pub(super) fn merge(Arguments { mut reports, language, mut forms }: Arguments) -> Result<Exit> {
    // The pages of a contest go into a folder.
    let folder = forms.html.take_if(|path| path.is_dir());
    reports.extend(forms.take_operands(is_json)?);
    forms.html = forms.html.or(folder);
    let on_disk = |file: &PathBuf| if problem::is_stdin(file) { "/dev/stdin".into() } else { file.clone() };
    let contents = reports.iter().map(|file| problem::content(file)).collect::<Result<Vec<_>>>()?;
    let parts = || reports.iter().zip(&contents);
    let first = parts().next().map(|(file, content)| read::<AnyReport>(file, content)).transpose()?;
    if first.is_some_and(|(_, report)| report.ranking.is_some()) {
        let files = forms.for_ranking()?.into_iter().filter(|(_, path)| !path.is_dir());
        check_outputs(&Vec::from_iter(files), reports.iter().map(on_disk))?;
        return forms
            .deliver_ranking(&Ranking::merge(parts().map(|(file, content)| read(file, content)))?, language);
    }
    check_outputs(&forms.files(), reports.iter().map(on_disk))?;
    let report = Report::merge(parts().map(|(file, content)| read(file, content)).collect::<Result<_>>()?)?;
    if forms.for_people() {
        let matrix = Matrix::new(&report, report.submissions.iter().map(|judged| judged.path.as_str()));
        let rows: String = report.submissions.iter().map(|judged| matrix.row(judged)).collect();
        terminal::show(&(matrix.heading() + &rows + &tally(&report.submissions)))?;
    }
    forms.deliver(&report)
}
