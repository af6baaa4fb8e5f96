//! Searches for an output on which the output spec and the checker program disagree.
//!
//! The spec is fast, so it checks many damaged answers, and sorts them by the rule that they break. The program
//! then gets outputs of every sort, so that one rule which it lacks is not hidden among many bad outputs. Outputs
//! that the spec accepts are damaged again, which leads to right answers that are far from the jury's.

use std::collections::{BTreeMap, HashSet};

use super::damage::{Text, tokens};
use super::mistakes::Mistake;
use super::no_solution::Words;
use super::small_tests::show;
use super::{Audit, Check, Finding};
use crate::check::{Ruling, Status};
use crate::error::Result;
use crate::files::Blob;
use crate::jury::Test;
use crate::parallel;
use crate::problem::Checker;
use crate::random::Random;
use crate::text::counted;

/// The outputs that the spec checks for each test, and those that the program checks in all.
const SPEC_RUNS: usize = 1000;
const PROGRAM_RUNS: usize = 600;
/// `--deep` multiplies both numbers by this.
const DEEP: usize = 10;
const MAX_SHOWN: usize = 3;

struct Candidate<'a> {
    /// The position of its test, so that a smaller number is easier to read.
    rank: usize,
    test: &'a Test,
    output: Blob,
    by_spec: Ruling,
}

pub(super) fn search(audit: &Audit, small: &[Test], words: &Words, check: &mut Check) -> Result<()> {
    let (jury, problem) = (audit.jury, audit.jury.problem);
    let (Some(own), Some(second)) = (problem.checker.clone(), problem.second_checker.clone().transpose()?)
    else {
        return Ok(());
    };
    let (spec, program) = if own.output_spec().is_some() { (own, second) } else { (second, own) };
    let names = [&spec, &program].map(|checker| checker.text(&problem.folder));
    let scale = if audit.deep { DEEP } else { 1 };

    let ranked = Vec::from_iter(small.iter().enumerate());
    let explore = |&(rank, test): &(usize, _)| candidates(audit, &*spec, rank, test, scale * SPEC_RUNS);
    let all =
        Vec::from_iter(parallel::try_map(parallel::default_jobs(), &ranked, explore)?.into_iter().flatten());
    let trials = words.instead_of_solutions(small).into_iter().chain(words.solutions_instead(small));
    let given = trials
        .map(|trial| (trial.test, trial.output))
        .chain(audit.tests.iter().map(|it| (it, it.answer.clone())));
    let mut chosen = choose(all, scale * PROGRAM_RUNS, &mut Random::new(audit.seed));
    for (test, output) in given {
        let rank = small.iter().position(|other| std::ptr::eq(other, test)).unwrap_or(small.len());
        chosen.push(Candidate { rank, test, by_spec: jury.check_with(&*spec, test, &output)?, output });
    }
    chosen.sort_by_key(|candidate| (candidate.rank, candidate.output.size()));

    let run = |candidate: &Candidate| jury.check_with(&*program, candidate.test, &candidate.output);
    let rulings = parallel::try_map(parallel::default_jobs(), &chosen, run)?;
    let (mut sorts, mut shown, mut failures) = (HashSet::new(), Vec::new(), Vec::new());
    for (Candidate { test, output, by_spec, .. }, by_program) in chosen.iter().zip(&rulings) {
        let list = match [by_spec, by_program].map(decision) {
            [None, None] => &mut failures,
            [ours, theirs] if ours != theirs => &mut shown,
            _ => continue,
        };
        if list.len() < MAX_SHOWN && sorts.insert([by_spec, by_program].map(sort_of)) {
            let files = show(&format!("in {}:", test.name), test, output)?;
            list.push(format!("{files}\n  {}: {by_spec}\n  {}: {by_program}", names[0], names[1]));
        }
    }
    let [spec, program] = names;
    if shown.is_empty() {
        check.notes.push(format!("{spec} and {program} agree on {}", counted(chosen.len(), "output")));
    }
    let finding =
        Finding::error("checkers-disagree", format!("{spec} and {program} disagree on these outputs"))
            .remedy("fix the one that is wrong, and store the case in valid_output/ or invalid_output/");
    check.findings.extend(finding.listing(&shown).into_iter().chain(Finding::checker_crashes(&failures)));
    Ok(())
}

/// Whether the output is accepted, or `None` for a jury failure.
fn decision(ruling: &Ruling) -> Option<bool> {
    (ruling.status() != Status::JuryFailure).then(|| ruling.status() == Status::Accepted)
}

/// A ruling without its values. What is left names the rule.
fn sort_of(ruling: &Ruling) -> String {
    let text = ruling.to_string();
    let unquoted = text.split('"').step_by(2).flat_map(str::chars);
    unquoted.filter(|character| character.is_alphabetic() || "<=>!".contains(*character)).collect()
}

fn candidates<'a>(
    audit: &Audit,
    spec: &dyn Checker,
    rank: usize,
    test: &'a Test,
    runs: usize,
) -> Result<Vec<Candidate<'a>>> {
    let (input, answer) = (test.input.bytes()?, test.answer.bytes()?);
    let values =
        Vec::from_iter([&input, &answer].into_iter().flat_map(|text| tokens(text).map(|at| &text[at])));
    let (mut random, mut seen) = (Random::new(&format!("{rank} {}", audit.seed)), HashSet::new());
    let (mut right, mut found) = (vec![answer.to_vec()], Vec::new());
    for run in 0..runs {
        let mut output = random.pick(&right).clone();
        for _ in 0..if run == 0 { 0 } else { *random.pick(&[1, 1, 1, 2, 2, 3, 5]) } {
            output = damaged(Text::new(output), &values, &mut random)?;
        }
        if seen.insert(output.clone()) {
            let by_spec = audit.jury.check_with(spec, test, &Blob::new(output.clone()))?;
            right.extend((by_spec.status() == Status::Accepted).then(|| output.clone()));
            found.push(Candidate { rank, test, output: Blob::new(output), by_spec });
        }
    }
    Ok(found)
}

/// Makes one of the usual mistakes, or replaces a token with one of `values` or with a small number.
fn damaged(text: Text, values: &[&[u8]], random: &mut Random) -> Result<Vec<u8>> {
    let places = Vec::from_iter(tokens(&text.bytes));
    let damages =
        match random.index(4) {
            _ if places.is_empty() || values.is_empty() => Mistake::Added.damages(&text),
            0 => vec![text.replaced(random.pick(&places), values[random.index(values.len())])],
            1 => vec![text.replaced(
                random.pick(&places),
                random.int(-1..=places.len() as i64 + 2).to_string().as_bytes(),
            )],
            _ => random.pick(&Mistake::ALL).damages(&text),
        };
    if damages.is_empty() {
        return Ok(text.bytes);
    }
    Ok(text.damaged(random.pick(&damages)).bytes()?.into_owned())
}

/// Takes a third from the accepted outputs, and the rest equally from each sort of rejection.
fn choose<'a>(mut all: Vec<Candidate<'a>>, count: usize, random: &mut Random) -> Vec<Candidate<'a>> {
    random.shuffle(&mut all);
    let (mut chosen, mut taken) = (Vec::new(), BTreeMap::<String, usize>::new());
    let mut rejected = Vec::new();
    for candidate in all {
        if candidate.by_spec.status() != Status::Accepted {
            let turn = taken.entry(sort_of(&candidate.by_spec)).or_default();
            *turn += 1;
            rejected.push((*turn, candidate));
        } else if chosen.len() < count / 3 {
            chosen.push(candidate);
        }
    }
    rejected.sort_by_key(|(turn, _)| *turn);
    chosen.extend(rejected.into_iter().take(count - chosen.len()).map(|(_, candidate)| candidate));
    chosen
}
