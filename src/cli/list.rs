//! `cairn list`: shows the built-in problems.

use clap::Args;
use serde_json::json;

use super::{Exit, terminal};
use crate::builtin::REGISTRY;
use crate::error::Result;
use crate::problem;
use crate::text::{Paint, show_size, show_time};

#[derive(Args)]
#[command(after_help = "Examples:\n  cairn list\n  cairn list --json")]
pub(super) struct Arguments {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: Arguments) -> Result<Exit> {
    let mut table = Paint::Strong
        .on(format!("{:<13}{:<9}{:<6}{:<9}{:<7}Title\n", "Name", "Alias", "Time", "Memory", "Tests"));
    let mut listed = Vec::new();
    for &builtin in REGISTRY.builtins {
        let problem = problem::open_builtin(builtin, REGISTRY)?;
        let (name, alias, limits, tests) =
            (builtin.name(), builtin.alias(), problem.limits, problem.tests.len());
        table += &format!(
            "{name:<13}{alias:<9}{:<6}{:<9}{tests:<7}{}\n",
            show_time(limits.time),
            show_size(limits.memory),
            problem.title
        );
        listed.push(json!({
            "name": name, "alias": alias, "title": problem.title, "source": problem.source, "tests": tests,
            "time_limit_ms": limits.time.as_millis() as u64, "memory_limit_bytes": limits.memory, "modes": builtin.modes(),
        }));
    }
    if arguments.json {
        terminal::show_json(&json!({ "problems": listed }))
    } else {
        terminal::show(&table)
    }?;
    Ok(Exit::Well)
}
