//! `cairn doctor`: the languages found and the confinement in force.

use clap::Args;
use serde_json::json;

use super::{Exit, terminal};
use crate::error::{Error, Result};
use crate::files::cache_folder;
use crate::run::{Installation, Options, Runner, settings_file};
use crate::text::{Paint, printable};

#[derive(Args)]
#[command(after_help = "Examples:\n  cairn doctor\n  cairn doctor --json")]
pub(super) struct Arguments {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: Arguments) -> Result<Exit> {
    let runner = Runner::new(Options::default())?;
    let (installations, confinement) = (runner.installations(), runner.confinement());
    let settings = settings_file().unwrap_or_default();
    if arguments.json {
        terminal::show_json(&json!({
            "languages": installations.iter().map(as_json).collect::<Vec<_>>(),
            "confinement": confinement.as_ref().ok(),
            "warning": runner.confinement_warning().or(confinement.as_ref().err().map(trouble)),
            "settings": settings.to_string_lossy(),
            "cache": cache_folder().to_string_lossy(),
        }))?;
        return Ok(Exit::Well);
    }
    let mut rows: Vec<(&str, String)> =
        installations.iter().map(|it| (&*it.language, describe(it))).collect();
    let confinement = match confinement.map(|level| level.warning()) {
        Ok(None) => format!("{}: Landlock, a system call filter and limits", Paint::Good.on("full")),
        Ok(Some(warning)) => Paint::Caution.on(warning).to_string(),
        Err(error) => Paint::Bad.on(trouble(&error)).to_string(),
    };
    let absent = if settings.is_file() { "" } else { " (not there; the defaults apply)" };
    rows.extend([
        ("", String::new()),
        ("confinement", confinement),
        ("settings", format!("{}{absent}", printable(settings.as_os_str().as_encoded_bytes()))),
        ("cache", printable(cache_folder().as_os_str().as_encoded_bytes())),
    ]);
    let width = rows.iter().map(|(label, _)| label.len()).max().unwrap_or(0) + 2;
    for (label, text) in rows {
        let text = text.replace('\n', &format!("\n{:width$}", ""));
        terminal::show(&format!("{}\n", format!("{:width$}{text}", printable(label.as_bytes())).trim_end()))?;
    }
    Ok(Exit::Well)
}

fn trouble(error: &Error) -> String {
    format!("{}{}", error.headline(), error.remedy().map(|help| format!("; {help}")).unwrap_or_default())
}

fn describe(installation: &Installation) -> String {
    let (tool, version) = match &installation.tool {
        Err(error) => return Paint::Caution.on(trouble(error)).to_string(),
        Ok((tool, _)) if tool.is_empty() => return "needs no compiler".to_owned(),
        Ok(found) => found,
    };
    let extensions: Vec<_> = installation.extensions.iter().map(|it| format!(".{it}")).collect();
    let mut details = format!("{}: {tool} {}", extensions.join(" "), installation.flags.join(" "));
    if installation.time_factor != 1.0 {
        details = format!("{}, with {} times the time limit", details.trim_end(), installation.time_factor);
    }
    format!("{}\n{}", Paint::Good.on(printable(version.as_bytes())), printable(details.as_bytes()))
}

fn as_json(installation: &Installation) -> serde_json::Value {
    let found = installation.tool.as_ref().ok().filter(|(tool, _)| !tool.is_empty());
    json!({
        "name": installation.language,
        "extensions": installation.extensions,
        "available": installation.tool.is_ok(),
        "tool": found.map(|(tool, _)| tool),
        "version": found.map(|(_, version)| version),
        "flags": installation.flags,
        "time_factor": installation.time_factor,
        "message": installation.tool.as_ref().err().map(trouble),
    })
}
