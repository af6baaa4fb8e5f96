//! The report of `plan` for a terminal.

use super::profile;
use super::stress::input_lines;
use super::terminal::fact;
use crate::audit::flaws::{Flaw, FlawKind};
use crate::audit::plan::Plan;
use crate::error::Result;
use crate::text::{Paint, counted, printable, show_size};

/// A finding about a solution, with its input.
pub(crate) fn flaw(flaw: &Flaw) -> Result<String> {
    let word = if flaw.casts_doubt() { Paint::Bad.on("finding:") } else { Paint::Caution.on("finding:") };
    let mut text = format!("{word} {}\n{}", flaw.summary(), fact("input", &input_lines(&flaw.test.input)?));
    if flaw.kind == FlawKind::Disagrees {
        text += &fact("answer", &input_lines(&flaw.test.answer)?);
    }
    Ok(text + "\n")
}

pub(crate) fn terminal(plan: &Plan, file: &str, next: &str) -> String {
    let kind = |(name, count): (&&str, &usize)| match *name {
        "cases" => format!("{count} with many small cases"),
        "bound" => format!("{count} for a bound"),
        "random" => format!("{count} plain random"),
        name => format!("{count} {name}"),
    };
    let (tests, size) = (counted(plan.len(), "test"), show_size(plan.bytes));
    let mut text =
        format!("{} {tests} ({size}) to {}\n", Paint::Good.on("Wrote"), printable(file.as_bytes()));
    let mut add = |label, content: String| text.extend((!content.is_empty()).then(|| fact(label, &content)));
    add("tests", Vec::from_iter(plan.kinds.iter().rev().map(kind)).join(", "));
    add(
        "search",
        match plan.runs {
            0 => format!("{} from the spec alone", counted(plan.inputs, "input")),
            runs if plan.mutants == 0 => {
                format!("{}, with {} of the solution", counted(plan.inputs, "input"), counted(runs, "run"))
            }
            runs => format!(
                "{}, with {} of the solution and of {}",
                counted(plan.inputs, "input"),
                counted(runs, "run"),
                counted(plan.mutants, "mutant")
            ),
        },
    );
    let missed = String::from_iter(
        plan.bounds_missed
            .iter()
            .take(5)
            .map(|bound| format!("\nno test has {}", printable(bound.as_bytes()))),
    );
    add(
        "bounds",
        format!("{} of {} are reached{missed}", plan.bounds - plan.bounds_missed.len(), plan.bounds),
    );
    add("shapes", Vec::from_iter(plan.shapes.chunks(6).map(|line| line.join(", "))).join(",\n"));
    profile::facts(&plan.profile).into_iter().for_each(|(label, content)| add(label, content));
    if !plan.wrong_submissions.is_empty() {
        let weak = plan.wrong_submissions.iter().filter(|(_, failures)| **failures < 2);
        let line = |(name, &failures): (&String, &usize)| {
            format!(
                "\n{} catches {}",
                if failures == 0 { "no test" } else { "only one test" },
                printable(name.as_bytes())
            )
        };
        let (all, lines) = (plan.wrong_submissions.len(), String::from_iter(weak.clone().map(line)));
        add(
            "catches",
            format!("two tests catch {} of {}{lines}", all - weak.count(), counted(all, "wrong submission")),
        );
    }
    plan.notes.iter().for_each(|note| add("note", printable(note.as_bytes())));
    if plan.flaws.is_empty() {
        return text + &format!("Now run: {}\n", printable(next.as_bytes()));
    }
    let findings = Paint::Bad.on(counted(plan.flaws.len(), "finding"));
    text + &format!(
        "{findings}, shown above. The plan has no test on which an accepted solution fails, so it is weaker than it\n\
         should be. Fix the solution, or the spec if that input cannot occur, and run `cairn plan` again.\n"
    )
}
