//! `cairn run`: compiles and runs one program in the same way as the judge.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use serde_json::{Value, json};

use super::flags::RunnerFlags;
use super::{Exit, problem, terminal};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::run::{Compiled, End, Interaction, Job, Limits, Outcome, Program, Runner, Source, Speaker, Stall};
use crate::text::{Paint, printable, printable_lines, show_size, show_time};
use crate::units::{parse_memory, parse_memory_limit, parse_time_limit};

#[derive(Args)]
#[command(after_help = "\
The program's output is printed to stdout. How it ended is printed to stderr.

Examples:
  cairn run sol.cpp --input 1.in
  cairn gen public-sale | cairn run sol.py --input - --time-limit 2s
  cairn run gen.cpp --include ~/testlib -- 1000 42
  cairn run sol.cpp --interactor interactor.cpp --input 1.in")]
pub(super) struct Arguments {
    /// A source file or an executable
    source: PathBuf,
    /// The program's input, or - for standard input [default: empty input]
    #[arg(long, short, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The limit on CPU time
    #[arg(long, value_name = "T", default_value = "10s", value_parser = parse_time_limit)]
    time_limit: Duration,
    /// The limit on resident memory
    #[arg(long, value_name = "M", default_value = "256MiB", value_parser = parse_memory_limit)]
    memory_limit: u64,
    /// The limit on the size of the output
    #[arg(long, value_name = "M", default_value = "256MiB", value_parser = parse_memory)]
    output_limit: u64,
    /// Use this language, whatever the extension is (`cairn doctor` lists the languages)
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// Run with this interactor, called as `interactor INPUT OUTPUT`, and print the interaction
    #[arg(long, value_name = "SOURCE")]
    interactor: Option<PathBuf>,
    /// Print one JSON object, which includes the output
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    runner: RunnerFlags,
    /// Arguments for the program
    #[arg(last = true, value_name = "ARG")]
    arguments: Vec<String>,
}

pub(super) fn run(arguments: Arguments) -> Result<Exit> {
    let runner = arguments.runner.runner(arguments.input.iter().cloned().collect())?;
    let source = Source { language: arguments.language.clone(), ..Source::file(&arguments.source)? };
    let input = arguments.input.as_deref().map(problem::content).transpose()?;
    if input.as_ref().map(|input| input.has_bom_or_utf16()).transpose()? == Some(true) {
        terminal::warn(
            "the input is UTF-16 or starts with a byte-order mark, and is passed to the program unchanged",
        );
    }
    let program = match runner.compile(&source)? {
        Compiled::Ready(program) => program,
        Compiled::Failed(messages) if arguments.json => {
            terminal::show_json(&json!({"end": "compile_error", "message": messages}))?;
            return Ok(Exit::Wrong);
        }
        Compiled::Failed(messages) => {
            terminal::remark(printable_lines(messages.as_bytes()).trim_end());
            terminal::remark(&format!(
                "{} {}",
                printable(source.name.as_bytes()),
                Paint::Bad.on("does not compile")
            ));
            return Ok(Exit::Wrong);
        }
    };
    let limits =
        Limits { time: arguments.time_limit, memory: arguments.memory_limit, output: arguments.output_limit };
    let job = Job { arguments: arguments.arguments, stdin: input, ..Job::new(limits) };
    if let Some(interactor) = &arguments.interactor {
        let interaction = interact(&runner, &program, &job, interactor)?;
        show_interaction(&interaction, [&arguments.source, interactor], arguments.json)?;
        return Ok(Exit::well_if(
            [interaction.solution.end, interaction.interactor.end] == [End::Exited(0); 2],
        ));
    }
    let outcome = runner.run(&program, &job)?;
    if arguments.json {
        let mut report = as_json(&outcome)?;
        report["language"] = program.language().into();
        terminal::show_json(&report)?;
    } else {
        terminal::written(io::stdout().write_all(&outcome.stdout.bytes()?))?;
        show_outcome(&arguments.source, &outcome);
    }
    Ok(Exit::well_if(outcome.end == End::Exited(0)))
}

fn interact(runner: &Runner, solution: &Program, job: &Job, interactor: &Path) -> Result<Interaction> {
    let interactor = match runner.compile(&Source::file(interactor)?)? {
        Compiled::Ready(program) => program,
        Compiled::Failed(messages) => {
            return Err(Error::problem("the interactor does not compile")
                .in_file(interactor.display())
                .note(messages));
        }
    };
    let interactor_job = Job {
        arguments: vec!["input".into(), "output".into()],
        files: vec![("input".into(), job.stdin.clone().unwrap_or_else(|| Blob::new(vec![])))],
        collect: vec!["output".into()],
        ..Job::new(Limits::JURY)
    };
    runner.run_interaction((solution, job), (&interactor, &interactor_job))
}

fn show_outcome(path: &Path, outcome: &Outcome) {
    if !outcome.stderr.is_empty() {
        terminal::remark(printable_lines(&outcome.stderr).trim_end());
    }
    let paint = if outcome.end == End::Exited(0) { Paint::Good } else { Paint::Bad };
    terminal::remark(&format!(
        "{} {}: {} CPU, {} wall, {}",
        printable(path.as_os_str().as_encoded_bytes()),
        paint.on(outcome.end),
        show_time(outcome.cpu),
        show_time(outcome.wall),
        show_size(outcome.memory),
    ));
    outcome.low_limit.iter().for_each(|limit| terminal::warn(limit));
}

fn show_interaction(interaction: &Interaction, paths: [&Path; 2], json: bool) -> Result<()> {
    let stall = interaction.stall.map(|stall| match stall {
        Stall::SolutionNotReading => "the solution stopped reading its input, but did not exit",
        Stall::SolutionSilent => "the solution stopped printing; check that it flushes its output",
        Stall::InteractorUnflushed => "the interactor did not flush its reply",
    });
    let name = |speaker| if speaker == Speaker::Solution { "solution" } else { "interactor" };
    if json {
        let turns = interaction.transcript.iter();
        let turns =
            turns.map(|(who, text)| json!({"speaker": name(*who), "text": String::from_utf8_lossy(text)}));
        let mut report = as_json(&interaction.solution)?;
        report["interactor"] = as_json(&interaction.interactor)?;
        report["interactor_ended_first"] = interaction.interactor_ended_first.into();
        report["transcript"] = turns.collect();
        report["stall"] = stall.into();
        return terminal::show_json(&report);
    }
    for (speaker, text) in &interaction.transcript {
        for line in printable_lines(text).lines() {
            terminal::show(&format!("{:>10}: {line}\n", name(*speaker)))?;
        }
    }
    show_outcome(paths[0], &interaction.solution);
    show_outcome(paths[1], &interaction.interactor);
    stall.into_iter().for_each(terminal::remark);
    Ok(())
}

fn as_json(outcome: &Outcome) -> Result<Value> {
    let (end, code, signal) = match outcome.end {
        End::Exited(code) => ("exited", Some(code), None),
        End::Signalled(signal) => ("signalled", None, Some(signal)),
        End::CpuLimit => ("cpu_limit", None, None),
        End::WallLimit => ("wall_limit", None, None),
        End::MemoryLimit => ("memory_limit", None, None),
        End::OutputLimit => ("output_limit", None, None),
    };
    let mut report = json!({
        "end": end,
        "exit_code": code,
        "signal": signal,
        "message": outcome.end.to_string(),
        "low_limit": outcome.low_limit,
        "cpu_ms": outcome.cpu.as_millis() as u64,
        "wall_ms": outcome.wall.as_millis() as u64,
        "memory_kib": outcome.memory >> 10,
        "stdout": String::from_utf8_lossy(&outcome.stdout.bytes()?),
        "stderr": String::from_utf8_lossy(&outcome.stderr),
    });
    for (name, content) in &outcome.collected {
        report["files"][name] = String::from_utf8_lossy(&content.bytes()?).into();
    }
    Ok(report)
}
