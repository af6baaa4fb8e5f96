//! `cairn doctor`: shows the installed languages and the level of confinement.

use clap::Args;
use serde_json::json;

use super::{Exit, terminal};
use crate::error::{Error, Result};
use crate::files::cache_folder;
use crate::run::{Language, Options, Runner, Toolchain, limit_warnings, settings_file};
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
            "warning": runner.confinement_warning().or(confinement.as_ref().err().map(Error::headline_with_help)),
            "low_limits": limit_warnings(),
            "settings": settings.to_string_lossy(),
            "cache": cache_folder().to_string_lossy(),
        }))?;
        return Ok(Exit::Well);
    }
    let mut rows: Vec<(&str, String)> = installations.iter().map(|it| (&*it.0.name, describe(it))).collect();
    let confinement = match confinement.map(|level| level.warning()) {
        Ok(None) => format!("{}: Landlock, a system call filter and limits", Paint::Good.on("full")),
        Ok(Some(warning)) => Paint::Caution.on(warning).to_string(),
        Err(error) => Paint::Bad.on(error.headline_with_help()).to_string(),
    };
    let limits = match limit_warnings().join("\n") {
        none if none.is_empty() => "no inherited limit is too low".to_owned(),
        warnings => Paint::Caution.on(warnings).to_string(),
    };
    let missing = if settings.is_file() { "" } else { " (does not exist, so the defaults apply)" };
    rows.extend([("", String::new()), ("confinement", confinement)]);
    rows.extend(cfg!(unix).then_some(("ulimit", limits)));
    rows.extend([
        ("settings", format!("{}{missing}", printable(settings.as_os_str().as_encoded_bytes()))),
        ("cache", printable(cache_folder().as_os_str().as_encoded_bytes())),
    ]);
    let width = rows.iter().map(|(label, _)| label.len()).max().unwrap_or(0) + 2;
    for (label, text) in rows {
        let text = text.replace('\n', &format!("\n{:width$}", ""));
        terminal::show(&format!("{}\n", format!("{:width$}{text}", printable(label.as_bytes())).trim_end()))?;
    }
    Ok(Exit::Well)
}

/// A language, and its compiler or interpreter on this machine.
type Installation<'a> = (&'a Language, Result<&'a Toolchain>);

fn describe((language, toolchain): &Installation) -> String {
    let found @ Toolchain { tool, version, .. } = match toolchain {
        Err(error) => return Paint::Caution.on(error.headline_with_help()).to_string(),
        Ok(found) if found.tool.is_empty() => return "needs no compiler".to_owned(),
        Ok(found) => found,
    };
    let extensions: Vec<_> = language.extensions.iter().map(|it| format!(".{it}")).collect();
    let mut details =
        format!("{}: {tool} {}", extensions.join(" "), found.supported(&language.flags).join(" "));
    if language.time_factor != 1.0 {
        details = format!("{}, with {} times the time limit", details.trim_end(), language.time_factor);
    }
    format!("{}\n{}", Paint::Good.on(printable(version.as_bytes())), printable(details.as_bytes()))
}

fn as_json((language, toolchain): &Installation) -> serde_json::Value {
    let found = toolchain.as_ref().ok().filter(|found| !found.tool.is_empty());
    json!({
        "name": language.name,
        "extensions": language.extensions,
        "available": toolchain.is_ok(),
        "tool": found.map(|found| &found.tool),
        "version": found.map(|found| &found.version),
        "flags": found.map_or(language.flags.clone(), |found| found.supported(&language.flags)),
        "time_factor": language.time_factor,
        "message": toolchain.as_ref().err().map(Error::headline_with_help),
    })
}
