//! `cairn statement`: writes the statement of a problem, or the booklet of a contest.

use std::path::PathBuf;

use clap::Args;

use super::flags::{PackageFlags, RunnerFlags, Seed};
use super::targets::Targets;
use super::{Exit, terminal};
use crate::build::tests_of;
use crate::error::Result;
use crate::files::write_atomically;
use crate::jury::Jury;
use crate::problem::Problem;
use crate::run::Runner;
use crate::statement::lint::{Flaw, lint};
use crate::statement::{self, Booklet, Cover, FullStatement, require_typst};
use crate::text::{counted, printable};

#[derive(Args)]
#[command(after_help = "Examples:
  cairn statement my-problem --out my-problem.html
  cairn statement round --out booklet.pdf           a booklet with a cover; a PDF needs Typst
  cairn statement --language zh --out paper.pdf     the problem or the contest in the current directory")]
pub(super) struct Arguments {
    /// The name of a built-in problem, or the path of a problem or of a contest [default: .]
    #[arg(value_name = "PROBLEM_OR_CONTEST")]
    target: Option<String>,
    /// The file to write: .html, or .pdf if Typst is installed
    #[arg(long, value_name = "FILE", default_value = "statement.html")]
    out: PathBuf,
    /// The language of the statements, such as zh [default: `language` in contest.toml, or en]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    package: PackageFlags,
    #[command(flatten)]
    runner: RunnerFlags,
}

pub(super) fn run(arguments: Arguments) -> Result<Exit> {
    let name = arguments.out.to_string_lossy();
    let render = statement::renderer(&name)?;
    name.to_lowercase().ends_with(".pdf").then(require_typst).transpose()?;
    let targets = Targets::named_or_here(arguments.target.as_slice(), &arguments.package)?;
    let (mut statements, mut notes, outputs) = (Vec::new(), Vec::new(), [("--out", &*arguments.out)]);
    targets.check_outputs(&outputs)?;
    for (index, problem) in targets.open(&arguments.package)?.into_iter().enumerate() {
        let problem = super::problem::with_time_limit(problem, &arguments.runner)?;
        let runner = arguments.runner.runner_for(&problem)?;
        problem.check_outputs(&runner, &outputs)?;
        let language = targets.language_for(&problem, arguments.language.as_deref());
        let mut full = load(&problem, &runner, language, arguments.seed.of(&problem))?;
        full.label = targets.contest.as_ref().map(|contest| contest.entries[index].label.clone());
        statements.push(full);
    }
    let cover = targets.contest.as_ref().map(|it| Cover::new(it, &statements[0], &mut notes)).transpose()?;
    let rendered = render(Booklet { cover: cover.as_ref(), statements: &statements })?;
    write_atomically(&arguments.out, &rendered.content.bytes()?)?;
    notes.extend(rendered.notes);
    notes.extend(
        rendered.files.iter().map(|(name, _)| format!("the file needs the picture {name} beside it")),
    );
    notes.iter().for_each(|note| terminal::warn(note));
    terminal::show(&format!(
        "Wrote {} with {}.\n",
        printable(name.as_bytes()),
        counted(statements.len(), "problem")
    ))?;
    Ok(Exit::Well)
}

/// It builds only the samples, and warns about what will look wrong.
fn load(problem: &Problem, runner: &Runner, language: Option<&str>, seed: &str) -> Result<FullStatement> {
    let mut of_samples = problem.clone();
    of_samples.tests.retain(|test| test.sample);
    let jury = Jury::new(&of_samples, runner)?;
    let tests = if jury.kind.has_output() { tests_of(&jury, seed, &|| ())? } else { Vec::new() };
    let mut loaded = statement::load(problem, &tests, language)?;
    let full = loaded.list.swap_remove(0);
    let mut own = statement::in_markdown(problem, &mut Vec::new());
    own.retain(|it| it.language == full.language);
    let is_its_note =
        |note: &&String| own.iter().any(|it| it.file.ends_with(".tex") && note.contains(&it.file));
    loaded.notes.iter().filter(is_its_note).for_each(|note| terminal::warn(note));
    for (flaw, message) in lint(&problem.folder, &own)?.flaws {
        let result =
            if flaw == Flaw::ForeignPicture { "; save it in the problem's folder to include it" } else { "" };
        terminal::warn(&format!("{message}{result}"));
    }
    loaded.steps.iter().for_each(|step| terminal::warn(&format!("{}: {step}", problem.name)));
    Ok(full)
}
