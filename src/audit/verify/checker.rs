//! Checks that the checker accepts harmless changes of whitespace, rejects damaged answers, and never fails.

use super::damage::{BINARY_JUNK, Damage, Text, tests_to_damage, tokens};
use super::damaged_answers::{self, Results};
use super::no_solution::Words;
use super::small_tests::{show, small_tests};
use super::{Audit, Check, Finding, Severity, disagreement, stored, tolerance, worse_jury};
use crate::check::{Layout, Ruling, Status};
use crate::error::Result;
use crate::jury::Test;
use crate::parallel;
use crate::text::counted;

/// The number of small inputs that are generated for a checker that the author wrote.
const NEW_INPUTS: usize = 24;

/// How an answer was changed before it was given to the checker.
#[derive(Clone, Copy, PartialEq)]
enum Edit {
    /// Every judge accepts it.
    Harmless,
    /// Most judges accept it, but not those that compare whole lines.
    TrailingSpace,
    /// Wrong only if line breaks have a meaning.
    Moved,
    /// Wrong for every problem.
    Junk,
    /// An extreme value that may make the checker crash, or make its arithmetic wrong.
    Extreme,
}

struct CheckedDamage {
    edit: Edit,
    /// The test, and what was done to its answer.
    place: String,
    ruling: Ruling,
}

pub(super) fn check(audit: &Audit) -> Result<Check> {
    let jury = audit.jury;
    if !jury.kind.has_output() {
        return Ok(Check::skipped(format!("the problem is {}", jury.kind.name())));
    }
    let own_answer = |test: &Test| jury.check_test(test, &test.answer);
    let rulings = parallel::try_map(parallel::default_jobs(), &audit.tests, own_answer)?;
    let rejected = audit.tests.iter().zip(rulings).filter(|(_, ruling)| ruling.status() != Status::Accepted);
    let rejected: Vec<String> = rejected.map(|(test, ruling)| format!("{}: {ruling}", test.name)).collect();
    if !rejected.is_empty() {
        let finding = Finding::broken("checker-refuses-answer", "the checker rejects the jury's own answers")
            .remedy("fix the answers or the checker")
            .listing(&rejected);
        let summary = format!("the checker rejects {}", counted(rejected.len(), "answer"));
        return Ok(Check::new(summary).with(finding));
    }

    let mut check = Check::default();
    let small = if audit.has_own_checker() { sound_tests(audit, &mut check)? } else { Vec::new() };
    let words = Words::of(audit, &small)?;
    let (trials, damaged) = (trials(audit)?, damaged_answers::try_all(audit, &small, &words)?);
    let count = |edits: &[Edit], accepted: bool| {
        let tried = trials.iter().filter(|trial| edits.contains(&trial.edit));
        format!("{} of {}", tried.clone().filter(|trial| trial.accepted() == accepted).count(), tried.count())
    };
    if trials.is_empty() {
        check.skipped.push("every answer is empty, so there is nothing to damage".to_owned());
    } else {
        check.summary = format!(
            "the checker accepts every answer and {} answers with other whitespace; it rejects {} of {} damaged answers and {} invalid outputs",
            count(&[Edit::Harmless, Edit::TrailingSpace], true),
            damaged.rejected,
            damaged.tried,
            count(&[Edit::Junk, Edit::Extreme], false),
        );
    }
    add_findings(audit, &trials, damaged, &mut check)?;
    stored::add_outputs(audit, &mut check)?;
    disagreement::search(audit, &small, &words, &mut check)?;
    if jury.problem.checker_program().is_some() {
        check.findings.extend(worse_jury::finding(audit, &small, &words)?);
    }
    Ok(check.with(tolerance::findings(audit)?))
}

/// The small tests whose own answer the checker accepts. Any other is a new input, and gives a finding.
fn sound_tests(audit: &Audit, check: &mut Check) -> Result<Vec<Test>> {
    let tests = small_tests(audit, NEW_INPUTS)?;
    let rulings = parallel::try_map(parallel::default_jobs(), &tests, |test| {
        audit.jury.check_test(test, &test.answer)
    })?;
    let (sound, others): (Vec<_>, Vec<_>) =
        tests.into_iter().zip(rulings).partition(|(_, it)| it.status() == Status::Accepted);
    if let Some((test, ruling)) = others.first() {
        let finding = Finding::warning("reference-rejected", "the checker rejects the reference solution on a valid input")
            .remedy("fix the reference solution or the checker; if the statement excludes this input, the validator should too");
        check.findings.extend(finding.listing(&[show(
            &format!("{}: {ruling}", test.name),
            test,
            &test.answer,
        )?]));
    }
    Ok(sound.into_iter().map(|(test, _)| test).collect())
}

impl CheckedDamage {
    fn accepted(&self) -> bool {
        self.ruling.status() == Status::Accepted
    }

    fn crashed(&self) -> bool {
        self.ruling.status() == Status::JuryFailure
    }

    fn with_ruling(&self) -> String {
        format!("{}: {}", self.place, self.ruling)
    }
}

fn trials(audit: &Audit) -> Result<Vec<CheckedDamage>> {
    let mut trials = Vec::new();
    for (number, test) in tests_to_damage(&audit.tests, |test| &test.answer).into_iter().enumerate() {
        let text = Text::new(test.answer.bytes()?);
        let mut outputs = variations(&text);
        if number < 2 {
            outputs.extend(junk(&text));
        }
        trials.extend(parallel::try_map(parallel::default_jobs(), &outputs, |(edit, damage)| {
            let (edit, place) = (*edit, format!("{}: {}", test.name, damage.what));
            audit.jury.check_test(test, &text.damaged(damage)).map(|ruling| CheckedDamage {
                edit,
                place,
                ruling,
            })
        })?);
    }
    Ok(trials)
}

fn variations(text: &Text) -> Vec<(Edit, Damage)> {
    let mut outputs = vec![
        (Edit::Harmless, text.with_line_ends("CRLF line breaks", b"\r\n")),
        (Edit::Harmless, text.appended("a blank line at the end", b"\n")),
        (Edit::TrailingSpace, text.with_line_ends("a space at the end of each line", b" \n")),
    ];
    outputs.extend(text.without_last_line_end().map(|damage| (Edit::Harmless, damage)));
    outputs.extend(text.moved().into_iter().map(|damage| (Edit::Moved, damage)));
    outputs
}

fn junk(text: &Text) -> Vec<(Edit, Damage)> {
    let mut outputs = vec![
        (Edit::Junk, text.replaced_all("binary junk", BINARY_JUNK)),
        (Edit::Junk, text.replaced_all("one token of a million letters", &vec![b'z'; 1_000_000])),
    ];
    let mut targets = text.targets();
    outputs.extend(targets.first().map(|_| (Edit::Extreme, text.replaced_all("an empty output", b""))));
    if targets.len() == 3 {
        targets.remove(1);
    }
    for token in &targets {
        let values = ["-1", "2147483647", "-99999999999999999999", "nan"];
        let values = values.into_iter().filter(|value| !text.has_value(token, value));
        outputs.extend(values.map(|value| (Edit::Extreme, text.replaced(token, value.as_bytes()))));
    }
    outputs
}

/// Turns the trials that got an unexpected ruling into findings and notes.
fn add_findings(
    audit: &Audit,
    trials: &[CheckedDamage],
    mut damaged: Results,
    check: &mut Check,
) -> Result<()> {
    let problem = audit.jury.problem;
    let accepted = |edit| -> Vec<String> {
        let accepted = trials.iter().filter(|trial| trial.edit == edit && trial.accepted());
        accepted.map(|trial| trial.place.clone()).collect()
    };
    damaged.failed.extend(trials.iter().filter(|trial| trial.crashed()).map(CheckedDamage::with_ruling));
    let crashes = Finding::checker_crashes(&damaged.failed);

    let is_layout = |trial: &&CheckedDamage| matches!(trial.edit, Edit::Harmless | Edit::TrailingSpace);
    let rejected = trials.iter().filter(is_layout).filter(|trial| !trial.accepted() && !trial.crashed());
    let is_error = rejected.clone().any(|trial| trial.edit == Edit::Harmless);
    let severity = if is_error { Severity::Error } else { Severity::Warning };
    let mut layout = Finding::new(severity, "checker-refuses-layout", "the checker rejects correct answers")
        .remedy("read the output token by token, and skip whitespace at the end of each line and of the file")
        .listing(&Vec::from_iter(rejected.map(CheckedDamage::with_ruling)));
    let is_exact = problem.comparison().is_some_and(|standard| standard.sequence().layout == Layout::Exact);
    if layout.take_if(|_| is_exact).is_some() {
        check.notes.push("this checker is designed to be strict about whitespace".to_owned());
    }

    let junk = Finding::error("checker-accepts-junk", "the checker accepts these invalid outputs")
        .remedy("make the checker read the contestant's output, and reject anything that is not an answer")
        .listing(&accepted(Edit::Junk));
    let damaged = Finding::warning("checker-accepts-damage", "the checker accepts these changed answers")
        .remedy("if one is wrong, add the missing rule to the checker; if it is right, save its input and output as valid_output/NAME.in and NAME.out")
        .listing(&[damaged.accepted, accepted(Edit::Extreme)].concat());
    check.findings.extend([crashes, layout, junk, damaged].into_iter().flatten());

    let moved = accepted(Edit::Moved);
    let Some(example) = moved.first() else { return Ok(()) };
    if problem.checker.as_ref().is_some_and(|it| it.standard().is_some()) && line_breaks_matter(audit)? {
        let message = "only line breaks separate the cases, but the checker accepts these outputs";
        let finding = Finding::warning("checker-ignores-lines", message).remedy("use checker = \"lines\"");
        check.findings.extend(finding.listing(&moved));
    } else {
        let all = counted(moved.len(), "changed answer");
        check.notes.push(format!("the checker ignores line breaks: it accepts {all}, such as {example}"));
    }
    Ok(())
}

/// Whether the answer to each case is one line, and the lines of some answer have different numbers
/// of tokens and do not start with that number.
fn line_breaks_matter(audit: &Audit) -> Result<bool> {
    let mut lengths_vary = false;
    for built in &audit.built {
        let answer = built.test.answer.bytes()?;
        let lines: Vec<&[u8]> = answer.split_inclusive(|&byte| byte == b'\n').collect();
        if built.cases != Some(lines.len()) {
            return Ok(false);
        }
        let length = |line: &[u8]| tokens(line).count();
        let is_uncounted =
            |line: &&[u8]| length(line) > 1 && !line.starts_with(format!("{} ", length(line) - 1).as_bytes());
        lengths_vary |=
            lines.windows(2).any(|pair| length(pair[0]) != length(pair[1])) && lines.iter().any(is_uncounted);
    }
    Ok(lengths_vary)
}
