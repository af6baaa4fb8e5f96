//! A Codeforces Polygon package, as its `problem.xml` describes it.

pub(crate) mod xml;

use std::sync::Arc;
use std::time::Duration;

use indexmap::{IndexMap, IndexSet};

use super::{Format, Package, stored_test};
use crate::check::{Dialect, Protocol, Standard};
use crate::error::{Error, Fault, Result};
use crate::files::Blob;
use crate::problem::grading::{Aggregation, GradedGroup, Grading, Member, Objective, Stop, TestScore};
use crate::problem::{
    FULL_SCORE, Group, JuryProgram, MAX_TESTS, NamedFiles, Problem, Recipe, Reference, Scoring, Submission,
    TestDefinition, TestInput,
};
use crate::run::OTHER_LANGUAGES;
use crate::text::{counted, split_words};
use crate::verdict::Verdict;
use xml::{Description, Test, Testset, numbered};

pub(super) const FORMAT: Format = Format { is_settings_file: |file| file == XML, matches: None, read };

const XML: &str = "problem.xml";

/// Polygon's name of each language, with its code.
pub(crate) const POLYGON_LANGUAGES: [(&str, &str); 8] = [
    ("english", "en"),
    ("chinese", "zh"),
    ("russian", "ru"),
    ("ukrainian", "uk"),
    ("spanish", "es"),
    ("portuguese", "pt"),
    ("french", "fr"),
    ("german", "de"),
];

fn read(package: &Package) -> Result<Problem> {
    let xml: Description = quick_xml::de::from_str(&package.text(XML)?).map_err(|cause| {
        Error::problem(format!("this is not a description of a Polygon problem: {cause}"))
            .in_file(package.folder.shown(XML))
    })?;
    let testsets = &xml.judging.testset;
    let main = testsets.iter().find(|testset| testset.name == "tests").or(testsets.first());
    let main =
        main.ok_or_else(|| Error::problem("there is no testset").in_file(package.folder.shown(XML)))?;
    for other in testsets.iter().filter(|other| other.name != main.name) {
        package.warn(format!("the testset `{}` is skipped; only `{}` is judged", other.name, main.name));
    }
    let time = main.time_limit.filter(|&time| time > 0).map(|time| Duration::from_millis(time.into()));
    let mut problem = package.problem(package.limits(time, main.memory_limit.filter(|&memory| memory > 0)));

    set_kind(package, &xml, &mut problem)?;
    for name in &xml.names.items {
        problem.titles.insert(language_code(&name.language).to_owned(), name.value.clone());
    }
    let in_tex = xml.statements.items.iter().filter(|it| it.path.ends_with(".tex") && package.has(&it.path));
    problem.tex_statements =
        in_tex.filter_map(|it| package.statement(language_code(&it.language), &it.path)).collect();
    let first = xml.names.items.first().map(|name| name.value.clone());
    problem.title = problem.titles.remove("en").or(first).unwrap_or(problem.title);

    let described = described_tests(package, main)?;
    // If no test is worth anything, the checker's points have no full score.
    let is_unscored = stated_points(main, &described).all(|points| points == 0.0);
    let dialect =
        if is_unscored && !xml.judging.points_are_percent { Dialect::Points } else { Dialect::Standard };
    let program = |asset: &xml::Asset| {
        package.jury_program(&asset.source.path, Protocol::Testlib).map(|it| JuryProgram { dialect, ..it })
    };
    problem.interactor = xml.assets.interactor.as_ref().map(program).transpose()?;
    let validators = xml.assets.validators.items.iter().chain(&xml.assets.validator);
    problem.validators =
        validators.filter_map(|asset| package.or_warn("a validator", program(asset))).collect();
    if xml.assets.checker.is_some() || problem.interactor.is_none() {
        problem.checker = Some(package.checker(|| {
            let asset =
                xml.assets.checker.as_ref().ok_or_else(|| package.unsupported("it has no checker"))?;
            // Cairn's standard checkers give the same verdicts as Polygon's, and need no compiler.
            let standard_name = asset.name.strip_prefix("std::").and_then(|name| name.strip_suffix(".cpp"));
            match standard_name.and_then(|name| Standard::parse(&[name]).ok()) {
                Some(standard) => Ok(Arc::new(standard)),
                None => program(asset).map(|checker| Arc::new(checker) as _),
            }
        })?);
    }
    solutions(package, &xml, &mut problem);
    problem.tests = tests(package, &xml, main, &described, &problem)?;
    groups(package, &xml, main, &described, &mut problem)?;
    let mut deciders = problem.interactor.iter().chain(problem.checker_program());
    let gives_points = deciders.any(|program| program.mentions(&["quitp", "\"points", "'points"]));
    if dialect == Dialect::Points && gives_points && described.iter().any(|test| test.points.is_some()) {
        problem.set_grading(sum_of_checker_points(problem.tests.len()));
    }
    Ok(problem)
}

fn language_code(language: &str) -> &str {
    POLYGON_LANGUAGES.iter().find(|(word, _)| *word == language).map_or(language, |known| known.1)
}

fn stated_points(testset: &Testset, described: &[Test]) -> impl Iterator<Item = f64> {
    let of_groups = testset.groups.items.iter().map(|group| group.points);
    described.iter().filter_map(|test| test.points).chain(of_groups)
}

/// The tests may still be reordered, which does no harm because they all have the same rules.
fn sum_of_checker_points(tests: usize) -> Grading {
    let each = TestScore { full: None, ..TestScore::out_of(0.0) };
    let members = (0..tests).map(|test| Member::Test(test, each)).collect();
    let root = GradedGroup::new("the testset", Aggregation::Sum, Stop::Never, members);
    Grading { root, grader: None, objective: Objective::HighestScore, loss: None }
}

/// The settings that say how a solution is built and run.
fn set_kind(package: &Package, xml: &Description, problem: &mut Problem) -> Result<()> {
    let (judging, interactor) = (&xml.judging, xml.assets.interactor.as_ref());
    let named =
        |file: &'_ String, stream| Some(file.clone()).filter(|file| file != stream && interactor.is_none());
    let files = NamedFiles::new(
        named(&judging.input_file, "stdin").as_deref(),
        named(&judging.output_file, "stdout").as_deref(),
    );
    problem.files = files.map_err(|error| error.in_file(package.folder.shown(XML)))?;
    problem.kind = match (judging.run_count, interactor.map_or(&[][..], |it| &it.runs.items)) {
        (0 | 1, _) => None,
        (2, [] | [1]) => Some("run-twice".to_owned()),
        (2, [1, 2]) => Some("run-twice-interactive".to_owned()),
        _ => {
            return Err(package
                .unsupported("it runs a solution more than twice, or interacts only in the second run"));
        }
    };
    let with_solutions = |file: &&xml::File| file.assets.items.iter().any(|asset| asset.name == "solution");
    for file in xml.files.resources.items.iter().filter(with_solutions) {
        // Each type is a language with a pattern for its compilers, as in `cpp.*` or `java*`.
        let types = file
            .for_types
            .split([';', ','])
            .map(|it| it.trim().split(|it: char| !it.is_ascii_alphabetic()).next());
        for language in types.flatten().collect::<IndexSet<_>>() {
            let language = if language.is_empty() { OTHER_LANGUAGES } else { language };
            problem.graders.add(language, [package.named_file(&file.path)?]);
        }
    }
    if let Some(for_all) = problem.graders.languages.remove(OTHER_LANGUAGES) {
        problem.graders.add(OTHER_LANGUAGES, []);
        problem.graders.languages.values_mut().for_each(|files| files.extend(for_all.clone()));
    }
    Ok(())
}

fn solutions(package: &Package, xml: &Description, problem: &mut Problem) {
    for solution in xml.assets.solutions.items.iter().filter(|solution| solution.tag != "do-not-run") {
        let path = &solution.source.path;
        let read = package.source(path).and_then(|source| Ok((source, verdicts(&solution.tag)?)));
        let Some((source, expected)) = package.or_warn(&format!("the solution {path}"), read) else {
            continue;
        };
        if solution.tag == "main" || (problem.reference.is_none() && solution.tag == "accepted") {
            problem.reference = Some(Reference::Program(source.clone()));
        }
        let name = path.strip_prefix("solutions/").unwrap_or(path).to_owned();
        problem.submissions.push(Submission { name, source, expected, tolerated: &[], score: None });
    }
}

fn verdicts(tag: &str) -> Result<Vec<Verdict>> {
    let mut verdicts = Vec::new();
    for part in tag.split("-or-") {
        verdicts.extend(match part {
            "main" | "accepted" => &[Verdict::Accepted][..],
            // testlib reports an output that ends too early as a presentation error.
            "wrong-answer" => &[Verdict::WrongAnswer, Verdict::PresentationError],
            "presentation-error" => &[Verdict::PresentationError],
            "time-limit-exceeded" => &[Verdict::TimeLimit],
            "memory-limit-exceeded" => &[Verdict::MemoryLimit],
            "runtime-error" => &[Verdict::RuntimeError],
            "rejected" => Verdict::REJECTIONS,
            "failed" => &[Verdict::JudgeError],
            _ => return Err(Error::problem(format!("its tag `{tag}` is unknown"))),
        });
    }
    Ok(verdicts)
}

/// Old packages give only the number of tests.
fn described_tests(package: &Package, testset: &Testset) -> Result<Vec<Test>> {
    let listed = &testset.tests.items;
    match testset.test_count {
        Some(count @ ..=MAX_TESTS) if listed.is_empty() => Ok(vec![Test::default(); count]),
        Some(count) if count != listed.len() => {
            let message =
                format!("`test-count` says {}, but the list has {}", counted(count, "test"), listed.len());
            Err(Error::problem(message).in_file(package.folder.shown(XML)))
        }
        _ => Ok(listed.clone()),
    }
}

fn tests(
    package: &Package,
    xml: &Description,
    testset: &Testset,
    described: &[Test],
    problem: &Problem,
) -> Result<Vec<TestDefinition>> {
    let width = described.len().to_string().len().max(2);
    let (mut tests, mut unanswered) = (Vec::new(), Vec::new());
    for (number, test) in (1..).zip(described) {
        let name = format!("{}/{number:0width$}", if test.sample { "sample" } else { "secret" });
        let input = numbered(&testset.input_path_pattern, number)?;
        let answer = numbered(&testset.answer_path_pattern, number)?;
        let definition = if package.has(&input) || test.cmd.is_empty() {
            let stored = package.has(&answer).then(|| package.data(&answer)).transpose()?;
            stored_test(package, &name, &input, stored)?
        } else {
            let recipe = recipe(package, xml, test).map_err(|error| {
                let error = error.with_fault(Fault::Problem).note(format!("{input} is missing"));
                error.help("download the linux package from Polygon, which has every test")
            })?;
            TestDefinition::new(&name, TestInput::Generated { recipe, index: 0 }, None)
        };
        unanswered.extend(definition.answer.is_none().then_some((input, answer)));
        tests.push(TestDefinition { sample: test.sample, ..definition });
    }
    let Some((input, answer)) = unanswered.first() else { return Ok(tests) };
    // A standard package omits everything that can be generated. Any other missing file means damage.
    let is_standard = tests.iter().any(|test| matches!(test.input, TestInput::Generated { .. }))
        || tests.iter().all(|test| test.sample || test.answer.is_none());
    let can_answer = problem.reference.is_some() && (problem.interactor.is_none() || problem.kind.is_some());
    if problem.interactor.is_some() && problem.checker.is_none() {
        tests.iter_mut().for_each(|test| _ = test.answer.get_or_insert(Blob::new(&[][..])));
    } else if is_standard && can_answer {
        let count = counted(unanswered.len(), "test");
        package.warn(format!(
            "this package lacks the data of {count}; its generators and main solution will generate it"
        ));
    } else {
        return Err(package
            .lacks(input, "answer")
            .help(format!("add {answer}, or download Polygon's linux package, which has every answer")));
    }
    Ok(tests)
}

fn recipe(package: &Package, xml: &Description, test: &Test) -> Result<Arc<Recipe>> {
    let cannot = |why: &str| package.unsupported(format!("the command `{}` {why}", test.cmd));
    if !test.from_file.is_empty() {
        return Err(cannot("writes several tests at once"));
    }
    let words =
        split_words(&test.cmd).filter(|words| !words.is_empty()).ok_or_else(|| cannot("cannot be read"))?;
    let stem = |path: &str| std::path::Path::new(path).file_stem().map(ToOwned::to_owned);
    let mut paths = xml.files.executables.items.iter().map(|executable| &executable.source.path);
    let path = paths
        .find(|path| stem(path) == stem(&words[0]))
        .ok_or_else(|| cannot("does not name a program of the package"))?;
    Ok(package.recipe(path, package.source(path)?, words[1..].iter().map(String::as_str)))
}

/// Groups are used only if there are points. Without points, validators still get the name of the group.
fn groups(
    package: &Package,
    xml: &Description,
    testset: &Testset,
    described: &[Test],
    problem: &mut Problem,
) -> Result<()> {
    let declared = &testset.groups.items;
    let points_of = |test: usize| described[test].points.unwrap_or(0.0);
    if stated_points(testset, described).any(|points| !(0.0..=1e9).contains(&points)) {
        return Err(Error::problem("points must be from 0 to 1e9").in_file(package.folder.shown(XML)));
    }
    if stated_points(testset, described).all(|points| points == 0.0) {
        for (definition, test) in
            problem.tests.iter_mut().zip(described).filter(|(_, test)| !test.group.is_empty())
        {
            definition.options.validator_flags = vec!["--group".to_owned(), test.group.clone()];
        }
        return Ok(());
    }
    let mut members: IndexMap<&str, Vec<usize>> = IndexMap::default();
    for (index, test) in described.iter().enumerate() {
        members.entry(&test.group).or_default().push(index);
    }
    for (name, tests) in members {
        let declared = declared.iter().find(|group| group.name == name);
        let sum: f64 = tests.iter().map(|&test| points_of(test)).sum();
        let is_complete = declared.is_some_and(|group| group.points_policy == "complete-group");
        let points =
            declared.map(|group| group.points).filter(|&points| is_complete && points > 0.0).unwrap_or(sum);
        let name = if name.is_empty() { "tests" } else { name };
        let needed = declared.iter().flat_map(|group| &group.dependencies.items).map(|it| it.group.clone());
        let requires = package.required(name, needed, &problem.groups);
        let has_program = problem.checker_program().is_some() || problem.interactor.is_some();
        for test in tests {
            let (definition, own) = (&mut problem.tests[test], points_of(test));
            definition.group = Some(problem.groups.len());
            definition.weight = if is_complete || sum == 0.0 { 1.0 } else { own };
            if has_program {
                let absolute = if is_complete && own == 0.0 { points } else { own };
                definition.options.checker_points =
                    Some(if xml.judging.points_are_percent { FULL_SCORE } else { absolute });
            }
        }
        let scoring = if is_complete { Scoring::All } else { Scoring::Sum };
        problem.groups.push(Group::new(name, points, scoring, requires));
    }
    Ok(())
}
