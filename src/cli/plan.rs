//! `cairn plan`: chooses strong tests, and writes them to the problem's plan.

use std::time::Duration;

use clap::Args;
use serde_json::{Value, json};

use super::flags::{PackageFlags, RunnerFlags, Seed};
use super::stress::{input_json, lock_reminder};
use super::{Exit, terminal};
use crate::audit::plan::file::Destination;
use crate::audit::plan::{Options, Progress, plan};
use crate::builtin::REGISTRY;
use crate::error::{Error, Fault, Result};
use crate::jury::Jury;
use crate::problem::contest::Contest;
use crate::problem::{Problem, open_for_planning};
use crate::report;
use crate::text::{Paint, printable};
use crate::units::parse_time;

#[derive(Args)]
#[command(after_help = "Examples:
  cairn plan my-problem
  cairn plan my-problem --time 5min --tests 60
  cairn plan my-problem --time 0            from the spec alone

Exit codes: 0 if a plan was written, 1 if it was written but the answers are in doubt, 3 if the problem has an error.")]
#[command(mut_arg("seed", |seed| seed.help("Where the search starts [default: `seed` in problem.toml, or cairn]")))]
pub(super) struct Arguments {
    /// The path of a problem folder, or of a contest
    #[arg(default_value = ".")]
    problem: String,
    /// How long to search for each problem; compiling and checking the chosen tests take time in addition
    #[arg(long, value_name = "T", default_value = "30s", value_parser = parse_search_time)]
    time: Duration,
    /// The most tests in the plan
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=2000))]
    tests: u32,
    #[command(flatten)]
    seed: Seed,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    runner: RunnerFlags,
}

fn parse_search_time(text: &str) -> Result<Duration> {
    let is_zero = text.trim_end_matches(char::is_alphabetic).parse() == Ok(0.0);
    if is_zero { Ok(Duration::ZERO) } else { parse_time(text) }
}

pub(super) fn run(arguments: Arguments) -> Result<Exit> {
    let open = |address: &str| PackageFlags::default().open_with(open_for_planning, address);
    let (exit, json) = match Contest::open(&arguments.problem, REGISTRY)? {
        None => plan_one(&arguments, &open(&arguments.problem)?)?,
        Some(contest) => {
            let (mut exit, mut planned, mut skipped) = (Exit::Well, Vec::new(), Vec::new());
            for entry in &contest.entries {
                if !arguments.json {
                    let heading = printable(format!("{}  {}", entry.label, entry.name).as_bytes());
                    terminal::show(&format!("{}\n", Paint::Strong.on(heading)))?;
                }
                let result = open(&entry.address).and_then(|problem| match Destination::of(&problem) {
                    // A contest may have problems whose tests are finished, such as built-in ones.
                    Err(error) if error.fault() == Fault::Tool => Ok(Err(error.headline())),
                    _ => plan_one(&arguments, &problem).map(Ok),
                });
                let reason = match result {
                    Ok(Ok((own, json))) => {
                        exit = exit.max(own);
                        planned.push(json);
                        continue;
                    }
                    Ok(Err(reason)) => {
                        terminal::warn(&format!("{} is skipped: {reason}", entry.name));
                        reason
                    }
                    Err(error) => {
                        terminal::show_error(&error);
                        exit = exit.max(error.fault().into());
                        error.headline()
                    }
                };
                skipped.push(json!({"problem": entry.name, "reason": reason}));
            }
            if planned.is_empty() && exit == Exit::Well {
                return Err(Error::tool(format!("no problem of {} can be planned", contest.address)));
            }
            (exit, json!({"problems": planned, "skipped": skipped}))
        }
    };
    arguments.json.then(|| terminal::show_json(&json)).transpose().map(|_| exit)
}

/// It prints the report for people, and returns the one in JSON.
fn plan_one(arguments: &Arguments, problem: &Problem) -> Result<(Exit, Value)> {
    let destination = Destination::of(problem)?;
    let runner = arguments.runner.runner_for(problem)?.with_approximate_peaks(true);
    let jury = Jury::new(problem, &runner)?;
    let options =
        Options { seed: arguments.seed.of(problem), time: arguments.time, tests: arguments.tests as usize };

    let bar = terminal::progress("seconds searched", options.time.as_secs().max(1) as usize);
    let planned = plan(&jury, &options, &|progress| match progress {
        Progress::Doing(what, used) => {
            bar.set_position(used.as_secs());
            bar.set_message(what);
        }
        Progress::Found(flaw) if !arguments.json => {
            // The final report fails too if this cannot be shown.
            let _ = bar.suspend(|| terminal::show(&report::plan::flaw(flaw)?));
        }
        Progress::Found(_) => {}
    })?;
    drop(bar);
    destination.write(&planned)?;

    let next = lock_reminder(problem)?.unwrap_or_else(|| problem.command("build"));
    let mut json = Value::Null;
    if arguments.json {
        json = serde_json::to_value(&planned).map_err(std::io::Error::from)?;
        (json["problem"], json["seed"]) = (json!(problem.name), json!(options.seed));
        (json["plan"], json["tests"]) = (json!(destination.shown()), json!(planned.len()));
        json["findings"] = json!(Vec::from_iter(planned.flaws.iter().map(|(flaw, _)| flaw)));
        for (index, (flaw, _)) in planned.flaws.iter().enumerate() {
            json["findings"][index]["input"] = input_json(&flaw.test.input)?;
        }
    } else {
        terminal::show(&report::plan::terminal(&planned, &destination.shown(), &next))?;
    }
    Ok((Exit::well_if(planned.flaws.iter().all(|(flaw, _)| !flaw.casts_doubt())), json))
}
