//! A Polygon package with all its tests, which Codeforces and many other judges take.

mod read;
mod statements;

use askama::Template;

use super::{Format, Layout, ProblemSet, text_file};
use crate::check::Protocol;
use crate::error::Result;
use crate::export::call::Call;
use crate::export::comparison::Comparison;
use crate::export::features::Feature::{
    Dependencies, Graders, Groups, Limits, NamedFiles, Statement, Submissions,
};
use crate::export::programs::{Conventions, ExportedProgram};
use crate::export::scoring::ScoredGroup;
use crate::export::{Export, Exported, rounded_limits, short_name};
use crate::files::Blob;
use crate::problem::{JuryProgram, Scoring, Submission};
use crate::statement::{self, Booklet, Cover, one_line};
use crate::verdict::Verdict;

pub(super) const FORMAT: Format = Format {
    aliases: &["codeforces"],
    judge: "Codeforces",
    upload: "give the package to a judge that imports Polygon packages; Polygon itself imports none, and a Codeforces Gym takes a contest",
    upload_bundle: &[
        "upload the contest to a Codeforces Gym through its FTP, or to another judge that imports Polygon packages",
    ],
    kinds: &["batch", "interactive", "run-twice", "run-twice-interactive"],
    features: &[Limits, Statement, Groups, Dependencies, Submissions, NamedFiles, Graders],
    layout: Layout::FoldersIn("problems"),
    problem_list: Some(contest),
    ..Format::new("polygon", "Codeforces, and the judges that import Polygon packages", write, read::read)
};

/// Polygon's name of the language of each extension.
const TYPES: [(&str, &str); 11] = [
    ("cpp", "cpp.g++17"),
    ("h", "h.g++"),
    ("hpp", "h.g++"),
    ("c", "c.gcc"),
    ("py", "python.3"),
    ("py2", "python.2"),
    ("java", "java11"),
    ("kt", "kotlin"),
    ("rs", "rust"),
    ("go", "go"),
    ("pas", "pas.fpc"),
];
const TESTLIB: &str = "testlib.h";
/// Polygon runs a checker after every interactor.
const NO_CHECKER: &str = "// The interactor has given the verdict.\n#include <cstdio>\n\nint main() { std::fputs(\"ok\\n\", stderr); }\n";

#[derive(Default, Template)]
#[template(path = "export/formats/polygon/problem.xml", escape = "htm")]
struct Description {
    name: String,
    /// Each language with the title in it.
    titles: Vec<(String, String)>,
    /// The language, the path and the media type of each.
    statements: Vec<(String, String, &'static str)>,
    files: [String; 2],
    /// The runs of a solution that have an interactor, if a solution runs twice.
    runs: Option<&'static [u8]>,
    limits: (u64, u64),
    width: usize,
    /// Whether each test is a sample, and its group and points if it has any.
    tests: Vec<(bool, Option<(String, u64)>)>,
    groups: Vec<ScoredGroup>,
    headers: Vec<File>,
    graders: Vec<File>,
    checker: File,
    interactor: Option<File>,
    validators: Vec<File>,
    /// Each with its tag.
    solutions: Vec<(&'static str, File)>,
}

#[derive(Default)]
struct File {
    path: String,
    language: &'static str,
}

fn type_of(path: &str) -> Option<&'static str> {
    TYPES.iter().find(|(extension, _)| path.rsplit('.').next() == Some(extension)).map(|known| known.1)
}

fn add_file(export: &mut Export, path: String, content: &Blob) -> File {
    export.add(&path, content);
    File { language: type_of(&path).unwrap_or_default(), path }
}

fn add_program(export: &mut Export, stem: &str, program: ExportedProgram) -> File {
    add_file(export, format!("files/{stem}.{}", program.extension), &Blob::new(program.text.into_bytes()))
}

fn write(export: &mut Export) -> Result<()> {
    let (problem, width) = (export.problem, export.number(0).len());
    let (time, memory) = rounded_limits(problem);
    if !(250..=15_000).contains(&time) || time % 50 != 0 || !(4..=1024).contains(&memory) {
        export.note(
            "Codeforces takes only time limits from 0.25 to 15 s in steps of 50 ms, and from 4 to 1024 MiB",
        );
    }
    let (name, limits, files) =
        (short_name(problem), (time, memory << 20), export.file_names()?.map(one_line));
    let mut description = Description { name, limits, files, width, ..Description::default() };
    for (index, test) in export.tests.iter().enumerate() {
        export.add(format!("tests/{}", export.number(index)), &test.input);
        export.add(format!("tests/{}.a", export.number(index)), &test.answer);
        description.tests.push((export.is_sample(index), None));
    }
    if !problem.groups.is_empty() || problem.scoring == Scoring::Sum {
        description.groups = export.scored_groups()?;
        for group in &mut description.groups {
            group.name = one_line(&group.name);
            group
                .tests
                .iter()
                .for_each(|&(test, points)| description.tests[test].1 = Some((group.name.clone(), points)));
        }
    }
    description.runs = match export.kind.name() {
        "run-twice" => Some(&[1]),
        "run-twice-interactive" => Some(&[1, 2]),
        _ => None,
    };
    add_programs(export, &mut description)?;
    add_solutions(export, &mut description);
    statements::add(export, &mut description)?;
    export.add_text("problem.xml", format!("{description}\n"));
    Ok(())
}

fn add_programs(export: &mut Export, description: &mut Description) -> Result<()> {
    let problem = export.problem;
    let testlib = Conventions::new(Comparison::Tokens, Protocol::Testlib);
    let judge =
        Conventions { call: Call::AlsoKattis, headers: &[TESTLIB], languages: &["cpp", "py"], ..testlib };
    let checker = match problem.checker {
        Some(_) => export.checker(judge, true)?.map(|checker| (checker.extension, checker.text)),
        None => None,
    };
    let (extension, text) = checker.unwrap_or(("cpp".to_owned(), NO_CHECKER.to_owned()));
    export.add_text(format!("check.{extension}"), text.clone());
    description.checker = add_file(export, format!("files/check.{extension}"), &Blob::new(text.into_bytes()));
    if let Some(interactor) = &problem.interactor {
        let interactor = export.adapted("interactor", interactor, judge)?;
        description.interactor = Some(add_program(export, "interactor", interactor));
        if problem.checker.is_some() {
            export.note("p2d drops the checker that runs after the interactor, so do not convert this package with it");
        }
    }
    if let Some(spec) = &problem.spec {
        description.validators.push(add_file(
            export,
            "files/validator.cpp".into(),
            &Blob::new(spec.to_cpp(0, 1).into_bytes()),
        ));
    }
    let has_arguments = problem.tests.iter().any(|test| !test.options.validator_flags.is_empty());
    for (number, validator) in (1..).zip(&problem.validators) {
        // An omitted validator changes no verdict.
        match export.adapted("validator", validator, Conventions { call: Call::Usual, ..judge }) {
            Ok(program) if !has_arguments => {
                description.validators.push(add_program(export, &format!("validator{number}"), program))
            }
            _ => export.note(format!(
                "the validator {} is omitted, because Polygon would call it differently",
                validator.source.name
            )),
        }
    }
    let programs =
        problem.checker_program().into_iter().chain(&problem.interactor).chain(&problem.validators);
    let header = |program: &JuryProgram| {
        export.runner.companions(&program.source).ok()?.into_iter().find(|(name, _)| name.ends_with(TESTLIB))
    };
    if let Some((_, content)) = programs.filter_map(header).next() {
        description.headers.push(add_file(export, format!("files/{TESTLIB}"), &content));
    }
    if !problem.graders.is_empty() {
        let graders = export.cpp_graders()?;
        for (name, content) in [graders.sources, graders.headers, graders.others].concat() {
            if export.package.files.contains_key(&format!("files/{name}")) {
                return Err(export.error(format!("its grader {name} has the name of another file in files/")));
            }
            description.graders.push(add_file(export, format!("files/{name}"), &content));
        }
    }
    Ok(())
}

fn add_solutions(export: &mut Export, description: &mut Description) {
    use Verdict::*;
    let tags: [(&str, &[Verdict]); 8] = [
        ("accepted", &[Accepted]),
        ("presentation-error", &[PresentationError]),
        ("wrong-answer", &[WrongAnswer, PresentationError]),
        ("time-limit-exceeded", &[TimeLimit]),
        ("memory-limit-exceeded", &[MemoryLimit]),
        ("time-limit-exceeded-or-accepted", &[TimeLimit, Accepted]),
        ("time-limit-exceeded-or-memory-limit-exceeded", &[TimeLimit, MemoryLimit]),
        ("rejected", Verdict::REJECTIONS),
    ];
    let problem = export.problem;
    for Submission { name, source, expected, .. } in
        problem.unlisted_reference().iter().chain(&problem.submissions)
    {
        let tag = tags.iter().find(|(_, allowed)| expected.iter().all(|it| allowed.contains(it)));
        let file =
            export.runner.single_file(source, &[]).ok().filter(|(extension, _)| type_of(extension).is_some());
        let Some(((tag, _), (extension, text))) = tag.zip(file) else {
            export.note(format!(
                "{name} is omitted, because the format has no name for its verdicts or its language"
            ));
            continue;
        };
        let stem = std::path::Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
        let mut stem = stem.replace(|it: char| !it.is_ascii_alphanumeric() && !"_-".contains(it), "_");
        while export.package.files.contains_key(&format!("solutions/{stem}.{extension}")) {
            stem.push('_');
        }
        let file = add_file(export, format!("solutions/{stem}.{extension}"), &Blob::new(text.into_bytes()));
        description
            .solutions
            .push((if problem.is_reference(source) && *tag == "accepted" { "main" } else { tag }, file));
    }
    let first = description.solutions.iter().position(|(tag, _)| *tag == "accepted");
    if let Some(first) = first.filter(|_| description.solutions.iter().all(|(tag, _)| *tag != "main")) {
        description.solutions[first].0 = "main";
    }
}

#[derive(Template)]
#[template(path = "export/formats/polygon/contest.xml", escape = "htm")]
struct ContestDescription {
    title: String,
    language: String,
    booklet: Option<String>,
    /// The label and the name of each.
    problems: Vec<(String, String)>,
}

/// A Gym shows only the PDF of the whole contest, and reads the names of the problems from contest.dat.
fn contest(set: ProblemSet, packages: &[Exported]) -> Result<Vec<(String, Blob)>> {
    let mut statements = Vec::from_iter(packages.iter().filter_map(|package| package.statement.clone()));
    statements
        .iter_mut()
        .zip(set.labelled())
        .for_each(|(statement, (label, _))| statement.label = Some(label));
    let language = statements::polygon_language(&statements[0].language);
    let cover =
        set.contest.map(|contest| Cover::new(contest, &statements[0], &mut Vec::new())).transpose()?;
    let path = format!("statements/{language}/statements.pdf");
    // Each problem already has a step if a PDF cannot be made.
    let booklet =
        statement::renderer(&path)?(Booklet { cover: cover.as_ref(), statements: &statements }).ok();
    let field = |text: &str| one_line(text).replace(['"', ','], " ");
    let mut list = format!(
        "@contest \"{}\"\n@contlen 300\n@problems {}\n@teams 0\n@submissions 0\n",
        field(&set.title()),
        statements.len()
    );
    list.extend(
        set.labelled()
            .zip(&statements)
            .map(|((label, _), it)| format!("@p {},{},20,0\n", field(&label), field(&it.title))),
    );
    let problems = set.labelled().map(|(label, problem)| (one_line(&label), short_name(problem))).collect();
    let description = ContestDescription {
        title: set.title(),
        language,
        booklet: booklet.as_ref().map(|_| path.clone()),
        problems,
    };
    let files = [text_file("contest.xml", format!("{description}\n")), text_file("contest.dat", list)];
    Ok(files.into_iter().chain(booklet.map(|pdf| (path, pdf.content))).collect())
}
