//! LemonLime: one contest.cdf for all problems, with their tests in data/.

use serde_json::{Value, json};

use super::{Format, Layout, ProblemSet, text_file};
use crate::check::Protocol;
use crate::error::{Error, Result};
use crate::export::comparison::Comparison;
use crate::export::features::Feature::{
    Dependencies, Graders, Groups, Limits, NamedFiles, OwnLimits, Statement,
};
use crate::export::graders::CppGraders;
use crate::export::programs::Conventions;
use crate::export::upload::{Decider, Running, Upload, UploadedProblem, UploadedTest, named_files, required};
use crate::export::{Export, Exported, short_name};
use crate::files::Blob;
use crate::problem::{LEMON_DEPENDENCY, Scoring};
use crate::statement::one_line;

pub(super) const FORMAT: Format = Format {
    aliases: &["lemonlime"],
    judge: "LemonLime",
    upload: "unpack it if it is a zip, open contest.cdf in LemonLime, and put each contestant's folder in source/; \
             if your compilers do not have the usual names, open the options once and press OK",
    kinds: &["batch", "output-only"],
    features: &[Limits, Statement, Groups, Dependencies, NamedFiles, Graders, OwnLimits],
    layout: Layout::Shared { select },
    problem_list: Some(contest),
    ..Format::new("lemon", "LemonLime", write, read)
};

const CONTEST: &str = "contest.cdf";
/// The name under which `select` gives one problem's settings to `read`.
const TASK: &str = "task.json";
/// The names that LemonLime gives to compilers. It cannot use one that a problem has no configuration for.
const COMPILERS: [&str; 6] = ["gcc", "g++", "fpc", "fbc", "jdk", "python"];
const OUTPUT_ONLY: u64 = 1;
const WITH_GRADER: u64 = 2;
const IGNORING_SPACES: u64 = 1;
const WITH_CHECKER: u64 = 4;

fn contest(set: ProblemSet, packages: &[Exported]) -> Result<Vec<(String, Blob)>> {
    let tasks = Value::from_iter(packages.iter().map(|package| package.entry.clone()));
    let contest = json!({"version": "1.0", "contestTitle": set.title(), "tasks": tasks, "contestants": []});
    Ok(vec![text_file(CONTEST, format!("{contest:#}\n"))])
}

fn write(export: &mut Export) -> Result<()> {
    let (problem, folder, statement) = (export.problem, short_name(export.problem), export.one_statement()?);
    export.add_statements(&format!("statements/{folder}.html"), std::slice::from_ref(&statement))?;
    let ([input, output], name) = (export.file_names()?.map(str::to_owned), one_line(&problem.name));
    let or_usual =
        |own: &str, extension| if own.is_empty() { format!("{name}.{extension}") } else { own.to_owned() };
    let mut task = json!({
        "problemTitle": statement.title,
        "sourceFileName": name,
        "inputFileName": or_usual(&input, "in"),
        "outputFileName": or_usual(&output, "out"),
        "standardInputCheck": input.is_empty(),
        "standardOutputCheck": output.is_empty(),
        "subFolderCheck": false,
        "taskType": if problem.is_output_only() { OUTPUT_ONLY } else { 0 },
        "comparisonMode": IGNORING_SPACES,
        "diffArguments": "--ignore-space-change --text --brief",
        "realPrecision": 3,
        "specialJudge": "",
        "compilerConfiguration": Value::from_iter(COMPILERS.map(|compiler| (compiler, "default"))),
        "answerFileExtension": "out",
        "testCases": subtasks(export, &folder)?,
    });
    let conventions =
        Conventions { partial_scores: true, ..Conventions::new(Comparison::Lines, Protocol::Lemon) };
    if let Some(checker) = export.deciding_program(conventions)? {
        export.add_text(format!("data/{folder}/checker.cpp"), checker.text);
        (task["comparisonMode"], task["specialJudge"]) =
            (json!(WITH_CHECKER), json!(format!("{folder}/checker.exe")));
        export.step(format!("compile the checker on the judging computer, in data/{folder}/: g++ -O2 -static -o checker.exe checker.cpp"));
    }
    if !problem.graders.is_empty() {
        let CppGraders { sources, headers, others } = export.cpp_graders()?;
        let ([(_, grader)], [(header, content)], []) = (&sources[..], &headers[..], &others[..]) else {
            return Err(export.error("the judge takes a grader only as one source and one header"));
        };
        let paths = ["grader.cpp", header].map(|file| format!("{folder}/{file}"));
        paths
            .iter()
            .zip([grader, content])
            .for_each(|(path, content)| export.add(format!("data/{path}"), content));
        (task["taskType"], task["interactorName"]) = (json!(WITH_GRADER), json!(header));
        [task["grader"], task["interactor"]] = paths.map(Value::from);
    }
    export.step(match problem.is_output_only() {
        true => format!("tell contestants that the outputs are {folder}1.out, {folder}2.out and so on"),
        false => {
            "if contestants keep each source in a folder of its own, turn on \"Subfolder\" for the problem"
                .to_owned()
        }
    });
    export.package.entry = task;
    Ok(())
}

/// Lemon scores a subtask by its worst test, so each test of a summed group is a subtask of its own.
fn subtasks(export: &mut Export, folder: &str) -> Result<Vec<Value>> {
    let mut groups = export.scored_groups()?;
    if export.problem.is_output_only() {
        export.omit_samples(&mut groups);
    }
    let (mut subtasks, mut numbers, mut count) = (Vec::new(), Vec::<std::ops::Range<usize>>::new(), 0);
    for group in &groups {
        let parts = match group.scoring {
            Scoring::All => vec![(group.points, Vec::from_iter(group.tests.iter().map(|test| test.0)))],
            Scoring::Sum => group.tests.iter().map(|&(test, points)| (points, vec![test])).collect(),
        };
        let required = group.requires.iter().flat_map(|&earlier| numbers[earlier].clone());
        let required = Vec::from_iter(required.map(|index| format!("{}{LEMON_DEPENDENCY}", index + 1)));
        let first = subtasks.len();
        for (points, tests) in parts.into_iter().filter(|(_, tests)| !tests.is_empty()) {
            let (time, memory) = export.limits_of(tests[0]);
            if tests.iter().any(|&test| export.limits_of(test) != (time, memory)) {
                let reason =
                    format!("the tests of `{}` have different limits, but count together", group.name);
                return Err(export.error(reason).help("--format hydro supports that"));
            }
            let (mut inputs, mut answers) = (Vec::new(), Vec::new());
            for test in tests.into_iter().map(|test| &export.tests[test]) {
                count += 1;
                for (list, extension, content) in
                    [(&mut inputs, "in", &test.input), (&mut answers, "ans", &test.answer)]
                {
                    list.push(format!("{folder}/{folder}{count}.{extension}"));
                    export.add(format!("data/{}", list[list.len() - 1]), content);
                }
            }
            inputs.extend(required.clone());
            subtasks.push(json!({"fullScore": points, "timeLimit": time, "memoryLimit": memory, "inputFiles": inputs, "outputFiles": answers}));
        }
        numbers.push(first..subtasks.len());
    }
    Ok(subtasks)
}

fn json_in(upload: &Upload, name: &str) -> Result<Value> {
    serde_json::from_slice(&upload.file(name)?.bytes()?)
        .map_err(|cause| Error::invalid(format!("{CONTEST} is not valid JSON: {cause}")))
}

fn select(upload: &Upload, index: usize) -> Result<(String, Blob)> {
    Ok(text_file(TASK, json_in(upload, CONTEST)?["tasks"][index].to_string()))
}

fn read(upload: &Upload) -> Result<UploadedProblem> {
    let (task, mut tests) = (json_in(upload, TASK)?, Vec::new());
    for subtask in required(&task, "testCases", Value::as_array)? {
        let paths =
            |key| required(subtask, key, Value::as_array).map(|list| list.iter().filter_map(Value::as_str));
        let limits = Some((
            required(subtask, "timeLimit", Value::as_u64)?,
            required(subtask, "memoryLimit", Value::as_u64)?,
        ));
        for (input, answer) in
            paths("inputFiles")?.filter(|it| !it.ends_with(LEMON_DEPENDENCY)).zip(paths("outputFiles")?)
        {
            tests.push(UploadedTest {
                limits,
                ..upload.test(&format!("data/{input}"), &format!("data/{answer}"))?
            });
        }
    }
    let path = |key| required(&task, key, Value::as_str).map(|path| format!("data/{path}"));
    let decider = match required(&task, "comparisonMode", Value::as_u64)? {
        IGNORING_SPACES => Decider::Comparison(Comparison::Lines),
        WITH_CHECKER => Decider::Checker(upload.program(
            &path("specialJudge")?.replace(".exe", ".cpp"),
            Protocol::Lemon,
            "gnu++17",
        )?),
        other => return Err(Error::invalid(format!("the package has the comparison mode {other}"))),
    };
    let mut running = Running::output_only_if(task["taskType"] == OUTPUT_ONLY);
    let name = |is_stream: &str, key: &str| task[key].as_str().filter(|_| task[is_stream] != true);
    running.files = named_files(
        name("standardInputCheck", "inputFileName"),
        name("standardOutputCheck", "outputFileName"),
    )?;
    if task["taskType"] == WITH_GRADER {
        for (name, key) in
            [("grader.cpp", "grader"), (required(&task, "interactorName", Value::as_str)?, "interactor")]
        {
            running.graders.add("cpp", [(name.to_owned(), upload.file(&path(key)?)?.clone())]);
        }
    }
    Ok(UploadedProblem { running, ..UploadedProblem::new(tests, &[], decider) })
}
