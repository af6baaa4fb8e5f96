//! The checker accepts what is right in any harmless layout, refuses what is damaged, and never fails.

use super::corrupt::{BINARY_JUNK, Damage, Text, specimens, tokens};
use super::findings::listed;
use super::{Audit, Check, Finding, Severity, tolerance};
use crate::check::{Layout, Ruling, Status};
use crate::error::Result;
use crate::jury::Test;
use crate::parallel;
use crate::text::counted;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// No judge minds it.
    Harmless,
    /// Most judges forgive it, but not those that compare whole lines.
    TrailingSpace,
    /// Wrong, unless it happens to be another right answer.
    Damaged,
    /// Wrong only where line ends carry meaning.
    Moved,
    /// Wrong whatever the problem.
    Junk,
    /// Damage that is meant to make the checker crash, or to slip past its arithmetic.
    Hostile,
}

struct Trial {
    kind: Kind,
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
    let refused = audit.tests.iter().zip(rulings).filter(|(_, ruling)| ruling.status() != Status::Accepted);
    let refused: Vec<String> = refused.map(|(test, ruling)| format!("{}: {ruling}", test.name)).collect();
    if !refused.is_empty() {
        let message = listed("the checker refuses the jury's own answer", &refused);
        let finding = Finding::broken("checker-refuses-answer", message, "mend the answers or the checker");
        return Ok(Check::made(format!("refuses {}", counted(refused.len(), "answer"))).with([finding]));
    }

    let trials = trials(audit)?;
    let count = |kinds: &[Kind], accepted: bool| {
        let tried = trials.iter().filter(|trial| kinds.contains(&trial.kind));
        format!("{} of {}", tried.clone().filter(|trial| trial.accepted() == accepted).count(), tried.count())
    };
    let mut check = Check::made(format!(
        "accepts every answer and {} other layouts; refuses {} damaged answers and {} pieces of junk",
        count(&[Kind::Harmless, Kind::TrailingSpace], true),
        count(&[Kind::Damaged, Kind::Moved], false),
        count(&[Kind::Junk, Kind::Hostile], false),
    ));
    if trials.is_empty() {
        check = Check::skipped("every answer is empty, so there is nothing to damage");
    }
    weigh(audit, &trials, &mut check)?;
    Ok(check.with(tolerance::findings(audit)?))
}

impl Trial {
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

fn trials(audit: &Audit) -> Result<Vec<Trial>> {
    let mut trials = Vec::new();
    for (number, test) in specimens(&audit.tests, |test| &test.answer).into_iter().enumerate() {
        let text = Text::new(test.answer.bytes()?);
        let mut outputs = variations(&text);
        if number < 2 {
            outputs.extend(junk(&text));
        }
        trials.extend(parallel::try_map(parallel::default_jobs(), &outputs, |(kind, damage)| {
            let ruling = audit.jury.check_test(test, &text.damaged(damage));
            ruling.map(|ruling| Trial {
                kind: *kind,
                place: format!("{}: {}", test.name, damage.what),
                ruling,
            })
        })?);
    }
    Ok(trials)
}

fn variations(text: &Text) -> Vec<(Kind, Damage)> {
    let mut outputs = vec![
        (Kind::Harmless, text.with_line_ends("CRLF line ends", b"\r\n")),
        (Kind::Harmless, text.appended("a blank line at the end", b"\n")),
        (Kind::TrailingSpace, text.with_line_ends("a space at the end of each line", b" \n")),
        (Kind::Damaged, text.appended("a line \"0\" added at the end", b"0\n")),
    ];
    outputs.extend(text.without_last_line_end().map(|damage| (Kind::Harmless, damage)));
    for token in &text.targets() {
        let damages = [text.dropped(token), text.doubled(token), text.changed(token)];
        outputs.extend(damages.map(|damage| (Kind::Damaged, damage)));
    }
    outputs.extend(text.repeated().into_iter().map(|damage| (Kind::Damaged, damage)));
    outputs.extend(text.moved().into_iter().map(|damage| (Kind::Moved, damage)));
    outputs
}

fn junk(text: &Text) -> Vec<(Kind, Damage)> {
    let mut outputs = vec![
        (Kind::Junk, text.whole("binary junk", BINARY_JUNK)),
        (Kind::Junk, text.whole("one token of a million letters", &vec![b'z'; 1_000_000])),
    ];
    let mut targets = text.targets();
    outputs.extend(targets.first().map(|_| (Kind::Hostile, text.whole("an empty output", b""))));
    if targets.len() == 3 {
        targets.remove(1);
    }
    for token in &targets {
        let values = ["-1", "2147483647", "-99999999999999999999", "nan"];
        let values = values.into_iter().filter(|value| !text.has_value(token, value));
        outputs.extend(values.map(|value| (Kind::Hostile, text.replaced(token, value.as_bytes()))));
    }
    outputs
}

/// Turns the trials that went the wrong way into findings and notes.
fn weigh(audit: &Audit, trials: &[Trial], check: &mut Check) -> Result<()> {
    let problem = audit.jury.problem;
    let accepted = |kind| -> Vec<String> {
        let accepted = trials.iter().filter(|trial| trial.kind == kind && trial.accepted());
        accepted.map(|trial| trial.place.clone()).collect()
    };
    let crashes: Vec<_> = trials.iter().filter(|trial| trial.crashed()).map(Trial::with_ruling).collect();
    if !crashes.is_empty() {
        check.findings.push(Finding::broken(
            "checker-crashes",
            listed("a contestant can make the checker fail", &crashes),
            "check each token of the output before using it, and call a bad one a wrong answer",
        ));
    }

    let layout = problem.comparison().map(|standard| standard.sequence().layout);
    let is_layout = |trial: &&Trial| matches!(trial.kind, Kind::Harmless | Kind::TrailingSpace);
    let fussy: Vec<_> =
        trials.iter().filter(is_layout).filter(|trial| !trial.accepted() && !trial.crashed()).collect();
    if !fussy.is_empty() && layout == Some(Layout::Exact) {
        check.notes.push("this checker is meant to be strict about layout".to_owned());
    } else if !fussy.is_empty() {
        let is_sure = fussy.iter().any(|trial| trial.kind == Kind::Harmless);
        check.findings.push(Finding::new(
            if is_sure { Severity::Error } else { Severity::Warning },
            "checker-refuses-layout",
            listed(
                "the checker refuses a right answer",
                &Vec::from_iter(fussy.into_iter().map(Trial::with_ruling)),
            ),
            "read the output by tokens, and pass over white space at the ends of lines and of the file",
        ));
    }

    let (junk, moved) = (accepted(Kind::Junk), accepted(Kind::Moved));
    let damaged = [accepted(Kind::Hostile), accepted(Kind::Damaged)].concat();
    if !junk.is_empty() {
        let remedy = "make the checker read the contestant's output, and refuse what is not an answer";
        check.findings.push(Finding::error(
            "checker-accepts-junk",
            listed("the checker accepts", &junk),
            remedy,
        ));
    }
    if !damaged.is_empty() {
        check.findings.push(Finding::warning(
            "checker-accepts-damage",
            listed("the checker accepts these changed answers", &damaged),
            "unless each is another right answer, check every token, that none repeats where it must not, and that nothing follows the last",
        ));
    }
    if let Some(example) = moved.first() {
        if problem.checker.as_ref().is_some_and(|checker| checker.standard().is_some())
            && lines_carry_meaning(audit)?
        {
            check.findings.push(Finding::warning(
                "checker-ignores-lines",
                listed("only line ends tell the cases' answers apart, but the checker accepts", &moved),
                "use checker = \"lines\"",
            ));
        } else {
            let all = counted(moved.len(), "answer");
            check.notes.push(format!("line ends are free: it accepts {all} such as {example}"));
        }
    }
    Ok(())
}

/// Whether each case is answered on one line, and the lines of a file differ in length without
/// opening with it.
fn lines_carry_meaning(audit: &Audit) -> Result<bool> {
    let mut ragged = false;
    for built in &audit.built {
        let answer = built.test.answer.bytes()?;
        let lines: Vec<&[u8]> = answer.split_inclusive(|&byte| byte == b'\n').collect();
        if built.cases != Some(lines.len()) {
            return Ok(false);
        }
        let length = |line: &[u8]| tokens(line).count();
        let is_uncounted =
            |line: &&[u8]| length(line) > 1 && !line.starts_with(format!("{} ", length(line) - 1).as_bytes());
        ragged |=
            lines.windows(2).any(|pair| length(pair[0]) != length(pair[1])) && lines.iter().any(is_uncounted);
    }
    Ok(ragged)
}
