//! Small inputs with their answers, on which an author can see at a glance whether an output is right.

use std::collections::HashSet;

use super::Audit;
use crate::error::{Fault, Result};
use crate::files::Blob;
use crate::judge::Cases;
use crate::jury::Test;
use crate::parallel;
use crate::problem::Recipe;
use crate::random::Random;
use crate::spec::Vocabulary;
use crate::text::excerpt;

/// The most bytes of an input and its answer: for a test that is used at all, and for one that is easy to read.
const SMALL: u64 = 4 << 10;
const TINY: u64 = 200;
/// The most tests of the problem, and the most single cases of one test.
const MAX_TESTS: usize = 10;
const MAX_CASES: usize = 4;

const GENERATED: &str = "a generated input";

/// An output for a test, and how it differs from the answer.
pub(super) struct Trial<'a> {
    pub(super) test: &'a Test,
    pub(super) what: String,
    pub(super) output: Blob,
}

fn size(test: &Test) -> u64 {
    test.input.size() + test.answer.size()
}

/// The problem's smallest tests, single cases of them, and up to `count` new inputs. Those that are the
/// easiest to read come first, and among those the problem's own.
pub(super) fn small_tests(audit: &Audit, count: usize) -> Result<Vec<Test>> {
    let mut own = Vec::from_iter(audit.tests.iter().filter(|test| size(test) <= SMALL));
    own.sort_by_key(|test| size(test));
    own.truncate(MAX_TESTS);
    let mut tests = Vec::from_iter(own.iter().copied().cloned());
    tests.extend(
        parallel::try_map(parallel::default_jobs(), &own, |test| single_cases(audit, test))?.concat(),
    );
    tests.extend(generated(audit, count)?);
    tests.sort_by_key(|test| (size(test) > TINY, size(test) <= TINY && test.name == GENERATED, size(test)));
    let mut seen = HashSet::new();
    tests.retain(|test| test.input.digest().is_ok_and(|digest| seen.insert(digest)));
    Ok(tests)
}

fn single_cases(audit: &Audit, test: &Test) -> Result<Vec<Test>> {
    let Some(cases) = Cases::of(audit.jury, test)?.filter(|cases| cases.count() > 1) else {
        return Ok(Vec::new());
    };
    let single = |case: usize| {
        Some(Test { name: format!("case {} of {}", case + 1, test.name), ..cases.only(case..case + 1)? })
    };
    Ok((0..cases.count().min(MAX_CASES)).filter_map(single).collect())
}

/// Valid inputs of one case each. Finding one on which the reference solution fails is the job of `stress`.
pub(super) fn generated(audit: &Audit, count: usize) -> Result<Vec<Test>> {
    let (jury, options) = (audit.jury, audit.jury.problem.widest_options());
    let Some(spec) = jury.problem.spec_of(None).filter(|_| jury.can_solve()) else { return Ok(Vec::new()) };
    let (vocabulary, mut random) = (Vocabulary::of(spec), Random::new(audit.seed));
    let recipes =
        (0..8 * count as u64).map(|index| (index, Recipe::spec(vocabulary.small(&mut random).words())));
    let inputs =
        recipes.filter_map(|(index, recipe)| jury.generate_once(recipe.draw(audit.seed, index, None)).ok());
    let mut seen = HashSet::new();
    let inputs =
        inputs.filter(|input| input.size() <= TINY && input.digest().is_ok_and(|digest| seen.insert(digest)));
    let solve = |input: &Blob| match jury.validate_with(input, None, &options).and_then(|_| jury.solve(input))
    {
        Err(error) if error.fault() == Fault::Tool => Err(error),
        Err(_) => Ok(None),
        Ok(answer) => {
            let (name, input, options) = (GENERATED.to_owned(), input.clone(), options.clone());
            Ok(Some(Test { name, input, answer, group: None, options }))
        }
    };
    let tests = parallel::try_map(parallel::default_jobs(), &Vec::from_iter(inputs.take(count)), solve)?;
    let mut tests = Vec::from_iter(tests.into_iter().flatten().filter(|test| size(test) <= SMALL));
    tests.sort_by_key(size);
    Ok(tests)
}

/// A heading, and below it the test's input and answer, and an output.
pub(super) fn show(heading: &str, test: &Test, output: &Blob) -> Result<String> {
    let mut text = heading.to_owned();
    for (label, file) in [("input", &test.input), ("answer", &test.answer), ("output", output)] {
        text += &format!("\n  {label:<8}{}", excerpt(&file.bytes()?).replace('\n', "\n          "));
    }
    Ok(text)
}
