//! `cairn --help`, which groups the commands by the job that they serve. clap has headings only for flags.

use std::fmt::Write;

use clap::Command;

/// The headings and their commands. docs/commands.md has the same groups.
const GROUPS: [(&str, &[&str]); 6] = [
    ("Set a problem", &["list", "new", "import", "plan", "build"]),
    ("Check that it is ready", &["verify", "harden"]),
    ("Publish it", &["statement", "export"]),
    ("Judge and mark", &["judge", "merge", "stress"]),
    ("Work with one file or program", &["gen", "validate", "solve", "run", "check", "diff"]),
    ("Set up this machine", &["doctor", "cache", "completions"]),
];

/// Replaces the list of commands in the help. Each summary is the one that the command itself has.
pub(super) fn grouped(cairn: Command) -> Command {
    // A command has its own help, so it need not spend start-up time on this one.
    if std::env::args_os().nth(1).is_some_and(|first| cairn.find_subcommand(first).is_some()) {
        return cairn;
    }
    let (header, literal) = (cairn.get_styles().get_header(), cairn.get_styles().get_literal());
    let width = cairn.get_subcommands().map(|command| command.get_name().len()).max().unwrap_or(0);
    let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n");
    for (heading, names) in GROUPS {
        let _ = writeln!(template, "\n{header}{heading}:{header:#}");
        for name in names {
            let summary =
                cairn.find_subcommand(name).and_then(Command::get_about).cloned().unwrap_or_default();
            let _ = writeln!(template, "  {literal}{name:width$}{literal:#}  {summary}");
        }
    }
    let _ = write!(template, "\n{header}Options:{header:#}\n{{options}}{{after-help}}");
    cairn.help_template(template)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_is_in_exactly_one_group() {
        let cairn = crate::cli::Call::command();
        let mut commands: Vec<&str> = cairn.get_subcommands().map(Command::get_name).collect();
        let mut listed = GROUPS.map(|(_, names)| names).concat();
        commands.sort_unstable();
        listed.sort_unstable();
        assert_eq!(listed, commands);
    }
}
