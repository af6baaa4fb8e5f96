//! The manual is true: its examples are run, its commands exist, and its links lead to files.

use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::support::{CAIRN, Desk, Ran, have, repository, snapshot};

fn pages() -> Vec<(PathBuf, String)> {
    let names = snapshot(&repository("docs")).into_keys().map(|name| format!("docs/{name}"));
    let paths = names.chain(["README.md", "README.zh.md"].map(String::from)).map(|name| repository(&name));
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

/// Each fenced block, with the words after its opening fence.
fn blocks(page: &str) -> Vec<(String, String)> {
    let (mut blocks, mut events) = (Vec::new(), Parser::new(page));
    while let Some(event) = events.next() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(about))) = event {
            let parts = events
                .by_ref()
                .map_while(|event| if let Event::Text(text) = event { Some(text.to_string()) } else { None });
            blocks.push((about.to_string(), parts.collect()));
        }
    }
    blocks
}

/// Whether `line` reads as `pattern`, in which `…` stands for anything.
fn reads_as(line: &str, pattern: &str) -> bool {
    match pattern.split_once('…') {
        None => line == pattern,
        Some((start, rest)) => line.strip_prefix(start).is_some_and(|line| {
            (0..=line.len()).filter(|&at| line.is_char_boundary(at)).any(|at| reads_as(&line[at..], rest))
        }),
    }
}

/// Writes the page's `file=` and `append=` blocks and runs its `console` blocks, in order. The lines
/// shown after a command must be among those that it prints; and it must exit with 0, or with
/// the code in its comment, as in `# exit code 1`.
fn follow(desk: &Desk, page: &str) {
    let mut folder = String::new();
    let path = std::env::join_paths(
        [Path::new(CAIRN).parent().unwrap().to_owned()]
            .into_iter()
            .chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())),
    );
    for (about, text) in blocks(&std::fs::read_to_string(repository(page)).unwrap()) {
        if let Some((_, name)) = about.split_once(" file=") {
            desk.write(&format!("{folder}{name}"), &text);
        } else if let Some((_, name)) = about.split_once(" append=") {
            desk.write(&format!("{folder}{name}"), desk.read(&format!("{folder}{name}")) + &text);
        }
        for step in format!("\n{text}").split("\n$ ").skip(1).filter(|_| about == "console") {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            if let Some(inner) = command.strip_prefix("cd ") {
                folder += &format!("{inner}/");
                continue;
            }
            let ran = Ran::of(
                desk.command("sh")
                    .current_dir(desk.path(&folder))
                    .env("PATH", path.as_ref().unwrap())
                    .args(["-c", command]),
                "",
            );
            let mut printed = ran.stdout.lines();
            let code = command.split_once("# exit code ").map_or(0, |(_, code)| code.parse().unwrap());
            assert_eq!(ran.code, Some(code), "{command}: {ran:?}");
            for pattern in shown.lines() {
                assert!(
                    printed.any(|line| reads_as(line, pattern)),
                    "{command}: no {pattern:?} in\n{}{}",
                    ran.stdout,
                    ran.stderr
                );
            }
        }
    }
}

#[test]
fn the_tutorial_works_as_written() {
    if have(&["python3", "sh"]) {
        follow(&Desk::new(), "docs/tutorial.md");
    }
}

#[test]
fn the_examples_in_the_reference_pages_work_as_written() {
    if have(&["sh"]) {
        for page in ["docs/checkers.md", "docs/diff.md", "docs/games.md", "docs/shapes.md"] {
            follow(&Desk::new(), page);
        }
    }
}

#[test]
fn the_pages_for_setters_and_coaches_work_as_written() {
    if have(&["g++", "python3", "sh"]) {
        let desk = Desk::new();
        desk.copy("examples/mock-exam", "exam");
        ["docs/contests.md", "docs/exam.md", "docs/exam.zh.md"].iter().for_each(|page| follow(&desk, page));
    }
}

#[test]
fn the_readmes_failure_report_is_real() {
    if have(&["gcc", "sh"]) {
        let (desk, wrong) = (Desk::new(), "data/stone-game/submissions/wrong_answer");
        snapshot(&repository(wrong))
            .iter()
            .for_each(|(name, code)| _ = desk.write(&format!("{wrong}/{name}"), code));
        follow(&desk, "README.md");
    }
}

/// The headings of `cairn --help`, and the commands under each.
fn groups(desk: &Desk) -> Vec<(String, Vec<String>)> {
    let help = desk.cairn(&["--help"]).exits(0).stdout;
    let parts = help.split("\n\n").filter_map(|part| part.split_once(":\n"));
    let groups = parts.take_while(|(heading, _)| *heading != "Options").map(|(heading, lines)| {
        // A command without a summary has no second part.
        let names = lines.lines().map(|line| line.trim().split_once("  ").unwrap().0.to_owned());
        (heading.to_owned(), names.collect())
    });
    groups.collect()
}

#[test]
fn the_help_and_the_manual_group_the_commands_in_the_same_way() {
    let (desk, page) = (Desk::new(), std::fs::read_to_string(repository("docs/commands.md")).unwrap());
    let sections = page.split("\n## ").filter(|section| section.contains("| Command |")).map(|section| {
        let rows = section.lines().filter_map(|line| line.strip_prefix("| `")?.split([' ', '`']).next());
        let mut names: Vec<String> = rows.map(String::from).collect();
        names.dedup();
        (section.lines().next().unwrap().to_owned(), names)
    });
    assert_eq!(groups(&desk), sections.collect::<Vec<_>>());
    let help = desk.cairn(&["--help"]).stdout;
    assert_eq!(desk.cairn(&["-h"]).exits(0).stdout, help);
    assert_eq!(desk.cairn(&["help"]).exits(0).stdout, help);
    assert_eq!(desk.cairn(&[]).exits(2).stderr, help);
}

#[test]
fn every_command_has_examples_and_every_flag_shown_exists() {
    let desk = Desk::new();
    let helps: Vec<_> = groups(&desk)
        .into_iter()
        .flat_map(|(_, names)| names)
        .map(|name| (desk.cairn(&[&name, "--help"]).exits(0).stdout, name))
        .collect();
    for (help, name) in &helps {
        assert!(help.contains("Examples:"), "{name}");
    }
    let shown = pages()
        .into_iter()
        .flat_map(|(_, page)| blocks(&page))
        .map(|(_, text)| text)
        .chain(helps.iter().map(|(help, _)| help.clone()));
    for text in shown {
        for call in text
            .split(['\n', '|'])
            .filter_map(|line| line.trim_start_matches([' ', '$']).strip_prefix("cairn "))
        {
            let mut words = call.split("  ").next().unwrap().split(' ');
            let name = words.next().unwrap();
            let (help, _) =
                helps.iter().find(|(_, known)| known == name).unwrap_or_else(|| panic!("cairn {call}"));
            let options = help.split("Examples:").next().unwrap();
            assert!(
                words
                    .take_while(|word| *word != "--")
                    .all(|word| !word.starts_with("--") || options.contains(word)),
                "cairn {call}"
            );
        }
    }
}

#[test]
fn links_lead_to_files_and_headings() {
    let anchor = |heading: &str| {
        heading
            .trim_start_matches(['#', ' '])
            .to_lowercase()
            .replace(' ', "-")
            .replace(['`', ',', ':', '\'', '.'], "")
    };
    for (path, page) in pages() {
        for event in Parser::new(&page) {
            let Event::Start(Tag::Link { dest_url, .. }) = event else { continue };
            let (file, heading) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name("").join(file) };
            let has_heading = || {
                let text = std::fs::read_to_string(&target).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            assert!(
                file.starts_with("https:") || target.exists() && (heading.is_empty() || has_heading()),
                "{}: {dest_url}",
                path.display()
            );
        }
    }
}

#[test]
fn completions_know_the_commands() {
    Desk::new().cairn(&["completions", "bash"]).exits(0).says("--require-confinement").says("harden");
}
