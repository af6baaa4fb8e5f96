//! `cairn completions`.

use clap::{Args, Command};
use clap_complete::Shell;

use super::{Exit, terminal};
use crate::error::Result;

#[derive(Args)]
#[command(after_help = "Examples:
  cairn completions bash > ~/.local/share/bash-completion/completions/cairn
  cairn completions fish > ~/.config/fish/completions/cairn.fish
  cairn completions powershell >> $PROFILE")]
pub(super) struct Arguments {
    shell: Shell,
}

pub(super) fn run(arguments: Arguments, mut cairn: Command) -> Result<Exit> {
    // The generator would panic on a closed pipe, so it does not write to stdout directly.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut cairn, "cairn", &mut script);
    terminal::stream(|out| Ok(out.write_all(&script)?))?;
    Ok(Exit::Well)
}
