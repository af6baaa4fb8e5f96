//! `cairn solve`.

use std::io;
use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::flags::{Mode, RunnerFlags};
use super::{Exit, problem, terminal};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::jury::{Jury, kind_of};

#[derive(Args)]
#[command(after_help = "Examples:
  cairn solve public-sale 1.in
  echo '3  2 1 3  0' | cairn solve stone-game --explain")]
pub(super) struct Arguments {
    /// The name of a built-in problem, or the path of a problem
    problem: String,
    /// The input; `-` is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Describe a winning move, or say why there is none
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    mode: Mode,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    runner: RunnerFlags,
}

pub(super) fn run(arguments: Arguments) -> Result<Exit> {
    let problem = arguments.mode.open(&arguments.problem)?;
    let kind = kind_of(&problem)?;
    if !kind.has_output() {
        return Err(Error::tool(format!(
            "{} is {}, so an input has no single answer",
            problem.name,
            kind.name()
        ))
        .help("use `cairn judge`"));
    }
    if arguments.explain && problem.builtin_solver().is_none() {
        return Err(
            Error::tool("--explain works only with a built-in reference solution").help("remove --explain")
        );
    }
    let runner = arguments.runner.runner_for(&problem)?;
    let jury = Jury::new(&problem, &runner)?;
    let input = problem::input(&arguments.file)?;
    let solved = if arguments.explain {
        explain(&jury, &input, arguments.json)
    } else {
        answer(&jury, &input, arguments.json)
    };
    solved.map_err(|error| error.in_file_if_invalid(problem::shown(&arguments.file)))?;
    Ok(Exit::Well)
}

fn answer(jury: &Jury, input: &Blob, as_json: bool) -> Result<()> {
    let answer = jury.solve_leniently(input)?;
    if as_json {
        return terminal::show_json(&json!({ "answer": String::from_utf8_lossy(&answer.bytes()?) }));
    }
    terminal::stream(|out| Ok(io::copy(&mut answer.open()?, out).map(drop)?))
}

fn explain(jury: &Jury, input: &Blob, as_json: bool) -> Result<()> {
    let Some(builtin) = jury.problem.builtin_solver() else { return Ok(()) };
    let (mode, mut cases, mut text) = (jury.mode_of(builtin)?, Vec::new(), String::new());
    jury.each_case(input.open()?, |case| {
        let (number, answer, reason) = (case.number(), builtin.answer(mode, case)?, builtin.explain(case)?);
        if as_json {
            cases.push(
                json!({ "case": number, "input": case.to_string(), "answer": answer, "reason": reason }),
            );
        } else {
            text += &format!("case {number} ({case}): {answer}\n  {reason}\n");
        }
        Ok(())
    })?;
    if as_json { terminal::show_json(&json!({ "cases": cases })) } else { terminal::show(&text) }
}
