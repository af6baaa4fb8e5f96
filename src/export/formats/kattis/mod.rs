//! The problem package format. `icpc` is version 2025-09, and `domjudge` is the legacy version with
//! DOMjudge's additions.

mod included;

use std::path::Path;

use serde_json::{Value, json};

use super::{Format, Layout, ProblemSet, text_file};
use crate::check::{KattisFlags, Protocol, Standard};
use crate::error::{Error, Fault, Result};
use crate::export::call::Call;
use crate::export::comparison::Comparison;
use crate::export::features::Feature::{
    Dependencies, Graders, Groups, Limits, OutputLimit, Statement, Submissions, ValidationCases,
};
use crate::export::programs::{Conventions, ExportedProgram};
use crate::export::upload::{Decider, Running, Upload, UploadedProblem, required};
use crate::export::yaml::yaml;
use crate::export::{Export, Exported, rounded_limits, short_name};
use crate::files::{Blob, Digest};
use crate::problem::{Expectation, Scoring, Submission};
use crate::statement::one_line;
use crate::verdict::Verdict;

pub(super) const ICPC: Format = Format {
    upload: "set `license` and `credits` in problem.yaml, and give the package to a tool that reads version 2025-09, such as BAPCtools",
    kinds: &["batch", "interactive", "multi-pass", "output-only"],
    features: &[Limits, OutputLimit, Statement, Groups, Dependencies, Submissions, ValidationCases, Graders],
    problem_list: Some(problem_list),
    ..Format::new("icpc", "the problem package format, version 2025-09", write_icpc, read_icpc)
};

pub(super) const DOMJUDGE: Format = Format {
    aliases: &["kattis"],
    judge: "DOMjudge",
    upload: "under \"Import / export\", upload the problem's zip",
    // After problems.yaml, the import page would create a second problem with the same id.
    upload_bundle: &[
        "under \"Import / export\", upload only problems.yaml, which creates the problems",
        "edit each problem, and upload its zip on that page without renaming it; with the API, send the zip with problem=ID",
    ],
    kinds: &["batch", "interactive", "multi-pass"],
    features: &[Limits, OutputLimit, Statement, Submissions],
    layout: Layout::Zips,
    problem_list: Some(problem_list),
    ..Format::new("domjudge", "DOMjudge and Kattis", write_domjudge, read_domjudge)
};

const INI_FILE: &str = "domjudge-problem.ini";
const TEST_FOLDERS: [&str; 2] = ["data/sample/", "data/secret/"];
const ARGUMENTS: &str = "output_validator_args";
/// The usual value of the limit `validation_output`, in MiB.
const FEEDBACK_LIMIT: u64 = 8;
const DIALECT: &str = "gnu++20";

fn problem_list(set: ProblemSet, _: &[Exported]) -> Result<Vec<(String, Blob)>> {
    let entry = |(label, problem)| json!({"id": short_name(problem), "label": label, "name": one_line(&problem.title)});
    Ok(vec![text_file("problems.yaml", yaml(set.labelled().map(entry).collect())?)])
}

fn write_icpc(export: &mut Export) -> Result<()> {
    let (problem, has_groups) =
        (export.problem, !export.problem.groups.is_empty() || export.problem.scoring == Scoring::Sum);
    let (program, mut flags) = add_program(export, "output_validator")?;
    let is_adapted = problem.checker_program().is_none_or(|checker| checker.protocol != Protocol::Kattis);
    if is_adapted && program.as_ref().is_some_and(|program| !program.is_interactor()) {
        // The adapter ignores these. Without them, BAPCtools requires that any case and spacing is accepted.
        flags.extend(["case_sensitive", "space_change_sensitive"].map(str::to_owned));
        export.add_yaml("data/valid_output/test_group.yaml", json!({ARGUMENTS: flags}))?;
    }
    let types = [
        ("scoring", has_groups),
        ("interactive", program.is_some_and(|program| program.is_interactor())),
        ("multi-pass", problem.number_of_passes().is_some()),
        ("submit-answer", problem.is_output_only()),
    ];
    // DOMjudge reads `type` only as a string, so it is a list only if the format requires that.
    let types = match Vec::from_iter(types.into_iter().filter_map(|(name, applies)| applies.then_some(name)))
        [..]
    {
        [] => json!("pass-fail"),
        [only] => json!(only),
        ref several => {
            export.note("DOMjudge cannot import this package, because its `type` is a list; use --format domjudge there");
            json!(several)
        }
    };
    let statements = export.add_statement_files("statement/problem", "tex")?;
    let (mut settings, (time, _)) = (shared_settings(export), rounded_limits(problem));
    settings["problem_format_version"] = "2025-09".into();
    settings["type"] = types;
    settings["languages"] = included::write(export)?.into();
    settings["name"] =
        statements.into_iter().map(|statement| (statement.language, statement.title)).collect();
    settings["limits"]["time_limit"] = (time as f64 / 1e3).into();
    if time % 1000 != 0 {
        let step = [500, 250, 100, 10].into_iter().find(|step| time % step == 0).unwrap_or(1);
        settings["limits"]["time_resolution"] = (step as f64 / 1e3).into();
    }
    export.add_yaml("problem.yaml", settings)?;

    let mut folders = vec!["secret".to_owned(); export.tests.len()];
    if has_groups {
        add_groups(export, &flags, &mut folders)?;
    }
    if has_groups || !flags.is_empty() {
        let score = has_groups.then_some(problem.full_score() as u64);
        export.add_yaml("data/secret/test_group.yaml", json!({ARGUMENTS: flags, "max_score": score}))?;
    }
    if !flags.is_empty() && problem.tests.iter().any(|test| test.sample) {
        export.add_yaml("data/sample/test_group.yaml", json!({ARGUMENTS: flags}))?;
    }
    add_tests(export, &folders);
    let has_all_validators = add_validators(export);
    add_submissions(export, true);
    add_validation_cases(export, &flags, has_all_validators)
}

/// The format has no folder for valid inputs, so each of them becomes a valid output that equals its answer.
fn add_validation_cases(export: &mut Export, flags: &[String], has_all_validators: bool) -> Result<()> {
    for case in &export.problem.validation_cases {
        let (mut case, own) = (case.clone(), case.expected);
        let is_supported = match own {
            Expectation::InvalidInput => has_all_validators,
            _ => export.kind.has_output() && (case.answer.is_some() || export.jury.can_solve()),
        };
        if !is_supported {
            export.note(format!(
                "cases in {} are omitted, because the package has no program for them",
                own.folder()
            ));
            continue;
        }
        if own == Expectation::ValidInput {
            (case.expected, case.name) = (Expectation::ValidOutput, format!("input-{}", case.name));
        }
        let folder = format!("data/{}", case.expected.folder());
        if own != Expectation::InvalidInput {
            let answer = export.jury.test_of(&case)?.answer;
            (case.output, case.answer) = (case.output.or(Some(answer.clone())), Some(answer));
            if !flags.is_empty() {
                export.add_yaml(format!("{folder}/test_group.yaml"), json!({ARGUMENTS: flags}))?;
            }
        }
        let mut path = format!("{folder}/{}", file_name(&case.name));
        while export.package.files.contains_key(&format!("{path}.in")) {
            path.push('_');
        }
        export.package.files.extend(case.files(&path));
    }
    Ok(())
}

/// Adds the settings of each group, and sets the folder of each of its tests in `folders`.
fn add_groups(export: &mut Export, flags: &[String], folders: &mut [String]) -> Result<()> {
    let (groups, weight) = (export.groups()?, |test: usize| export.problem.tests[test].weight);
    let width = groups.len().to_string().len();
    let folder = |index: usize| format!("secret/{:0width$}-{}", index + 1, file_name(&groups[index].name));
    for (index, group) in groups.iter().enumerate() {
        let tests = Vec::from_iter(group.tests.iter().map(|it| it.0).filter(|&test| !export.is_sample(test)));
        let Some(&first) = tests.first() else { continue };
        let (name, summed) = (&group.name, group.scoring == Scoring::Sum);
        if summed && tests.iter().any(|&test| weight(test) != weight(first)) {
            let reason = format!("the tests of `{name}` have different weights");
            return Err(export.error(reason).help("use a separate group for each weight"));
        }
        if group.requires.iter().any(|&required| groups[required].scoring == Scoring::Sum) {
            let reason =
                format!("`{name}` requires a summed group, but it can require only all-or-nothing groups");
            return Err(export.error(reason));
        }
        let settings = json!({
            ARGUMENTS: flags,
            "max_score": group.points,
            "score_aggregation": if summed { "sum" } else { "pass-fail" },
            "require_pass": Value::from_iter(group.requires.iter().map(|&required| folder(required))),
        });
        export.add_yaml(format!("data/{}/test_group.yaml", folder(index)), settings)?;
        tests.iter().for_each(|&test| folders[test] = folder(index));
    }
    Ok(())
}

fn write_domjudge(export: &mut Export) -> Result<()> {
    let (program, flags) = add_program(export, "output_validators/checker")?;
    let statements = export.add_statement_files("problem_statement/problem", "tex")?;
    if flags.iter().any(|flag| flag.is_empty() || flag.contains(char::is_whitespace)) {
        return Err(export.error("an argument of its checker is empty or contains a space"));
    }
    let passes = if export.problem.number_of_passes().is_some() { " multi-pass" } else { "" };
    let validation =
        program.map(|it| format!("custom{}{passes}", if it.is_interactor() { " interactive" } else { "" }));
    let mut settings = shared_settings(export);
    settings["name"] = json!(statements[0].title);
    settings["validation"] = validation.into();
    settings["validator_flags"] = (!flags.is_empty()).then(|| flags.join(" ")).into();
    export.add_yaml("problem.yaml", settings)?;
    export.add_text(INI_FILE, format!("timelimit = {}\n", rounded_limits(export.problem).0 as f64 / 1e3));
    export.note("Kattis ignores the time limit, and computes its own from the accepted submissions");
    // DOMjudge shows one file, and does not render formulas in it.
    export.add_statements("problem_statement/problem.html", &statements)?;
    add_tests(export, &vec!["secret".to_owned(); export.tests.len()]);
    add_validators(export);
    add_submissions(export, false);
    Ok(())
}

fn shared_settings(export: &Export) -> Value {
    let problem = export.problem;
    // The UUID depends only on the names, so that the judge recognizes a new export of the same problem.
    let hex = Digest::of_parts([&problem.name, &problem.title]).to_string();
    let uuid = format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..32]);
    let output = export.output_limit().div_ceil(1 << 20);
    // An adapted program may have to put a copy of the output, or its log, in the feedback folder.
    let mut programs = problem.checker_program().into_iter().chain(&problem.interactor);
    let feedback = programs.any(|it| it.protocol != Protocol::Kattis).then_some(output + FEEDBACK_LIMIT);
    let limits = json!({"memory": rounded_limits(problem).1, "output": output, "validation_output": feedback, "validation_passes": problem.number_of_passes()});
    json!({"uuid": uuid, "source": problem.source.as_deref().map(one_line), "limits": limits})
}

/// Adds the checker or the interactor. Also returns its arguments, or those of the judge's own comparison.
fn add_program(export: &mut Export, folder: &str) -> Result<(Option<ExportedProgram>, Vec<String>)> {
    let comparison = match export.problem.checker.as_ref().and_then(|checker| checker.standard()) {
        Some(&Standard::Kattis(flags)) => flags,
        // By default, the judge ignores letter case.
        _ => KattisFlags { case_sensitive: true, ..KattisFlags::default() },
    };
    let Some(program) = export.deciding_program(conventions(comparison))? else {
        return Ok((None, comparison.to_string().split_whitespace().map(str::to_owned).collect()));
    };
    if program.is_interactor() && export.problem.tests.iter().any(|test| test.sample) {
        export.note("a sample is shown as the interactor's input, and not as an interaction");
    }
    export.add_text(format!("{folder}/{}", program.name()), program.text.clone());
    let flags = program.flags.clone();
    Ok((Some(program), flags))
}

fn conventions(flags: KattisFlags) -> Conventions {
    let kattis = Conventions::new(Comparison::Kattis(flags), Protocol::Kattis);
    Conventions { languages: &["cpp", "c", "py"], ..kattis }
}

/// A name with only the characters that the format allows.
fn file_name(name: &str) -> String {
    let name = name.replace(|it: char| !it.is_ascii_alphanumeric() && !"_.-".contains(it), "_");
    if name.starts_with(['.', '-']) { format!("_{name}") } else { name }
}

/// `folders` has the folder of each secret test, at the test's index.
fn add_tests(export: &mut Export, folders: &[String]) {
    let plain = |name: &str| file_name(name.split_once('/').map_or(name, |(_, rest)| rest));
    let names: Vec<String> = export.tests.iter().map(|test| plain(&test.name)).collect();
    // The judge sorts the tests by name. If that would change their order, each name starts with a number.
    let in_order = (1..names.len())
        .all(|at| names[at - 1] < names[at] || export.is_sample(at - 1) != export.is_sample(at));
    for (index, (test, name)) in export.tests.iter().zip(names).enumerate() {
        let folder = if export.is_sample(index) { "sample" } else { &folders[index] };
        let name = if in_order { name } else { format!("{}-{name}", export.number(index)) };
        export.add(format!("data/{folder}/{name}.in"), &test.input);
        export.add(format!("data/{folder}/{name}.ans"), &test.answer);
    }
}

/// Returns whether the package has a validator, and all those of the problem.
fn add_validators(export: &mut Export) -> bool {
    let problem = export.problem;
    if let Some(spec) = &problem.spec {
        export.add_text("input_validators/spec/validator.cpp", spec.to_cpp(42, 43));
    }
    if problem.groups.iter().any(|group| !group.constants.is_empty()) {
        export
            .note("the input validator checks the problem's limits, but not those of each group; Cairn has checked those");
    }
    for (number, validator) in (1..).zip(&problem.validators) {
        let name = &validator.source.name;
        if problem.tests.iter().any(|test| !test.options.validator_flags.is_empty()) {
            export.note(format!(
                "the validator {name} is omitted, because tests have their own arguments for it"
            ));
            continue;
        }
        // It has already accepted the tests, so its omission changes no verdict.
        match export.adapted("validator", validator, conventions(KattisFlags::default())) {
            Ok(program) => {
                export.add_text(format!("input_validators/own{number}/{}", program.name()), program.text)
            }
            Err(error) => export.note(format!("the validator {name} is omitted ({})", error.headline())),
        }
    }
    let count = export.package.files.keys().filter(|name| name.starts_with("input_validators/")).count();
    if count == 0 {
        export.step("add a program to input_validators/ if the judge requires one, as Kattis does");
    }
    count > 0 && count == problem.validators.len() + usize::from(problem.spec.is_some())
}

fn add_submissions(export: &mut Export, has_rejected: bool) {
    use Verdict::*;
    let mut submissions = export.problem.submissions.clone();
    submissions.extend(export.problem.unlisted_reference());
    let folders: [(&str, &[Verdict]); 5] = [
        ("accepted", &[Accepted]),
        ("wrong_answer", &[WrongAnswer, PresentationError]),
        ("time_limit_exceeded", &[TimeLimit]),
        ("run_time_error", &[RuntimeError, MemoryLimit]),
        ("rejected", if has_rejected { Verdict::REJECTIONS } else { &[] }),
    ];
    for Submission { name, source, expected, .. } in &submissions {
        let matching = folders.iter().find(|(_, allowed)| expected.iter().all(|it| allowed.contains(it)));
        let Some((folder, _)) = matching else {
            export.note(format!("{name} is omitted, because the format has no folder for its verdicts"));
            continue;
        };
        let stem = file_name(&Path::new(name).file_stem().unwrap_or_default().to_string_lossy());
        match export.runner.single_file(source, &[]) {
            _ if source.is_outputs() => {
                export.note(format!("{name} is omitted, because it is not a program"))
            }
            Ok((extension, text)) => {
                // A grader finds the solution by its name, so then each submission gets a folder.
                let file = included::solution_file(export, source, &extension)
                    .map_or(format!(".{extension}"), |it| format!("/{it}"));
                let mut path = format!("submissions/{folder}/{stem}");
                let is_taken = |path: &str| match file.starts_with('/') {
                    true => export.package.files.keys().any(|it| it.starts_with(&format!("{path}/"))),
                    false => export.package.files.contains_key(&format!("{path}{file}")),
                };
                while is_taken(&path) {
                    path.push('_');
                }
                export.add_text(format!("{path}{file}"), text);
            }
            Err(error) => export.note(format!("{name} is omitted ({})", error.headline())),
        }
    }
    if !export.package.files.keys().any(|name| name.starts_with("submissions/accepted/")) {
        export.step("add a solution to submissions/accepted/ if the judge requires one, as Kattis does");
    }
}

fn read_icpc(upload: &Upload) -> Result<UploadedProblem> {
    let settings = upload.yaml("problem.yaml")?;
    let time = required(&settings["limits"], "time_limit", Value::as_f64)?;
    let inputs = TEST_FOLDERS
        .iter()
        .flat_map(|folder| upload.under(folder))
        .filter_map(|name| name.strip_suffix(".in")?.rsplit_once('/'));
    let mut files = Vec::from_iter(inputs.map(|(folder, _)| format!("{folder}/test_group.yaml")));
    files.dedup();
    let mut arguments = None;
    for file in &files {
        let group = if upload.file(file).is_ok() { upload.yaml(file)? } else { Value::Null };
        if *arguments.get_or_insert_with(|| group[ARGUMENTS].clone()) != group[ARGUMENTS] {
            return Err(Error::invalid(format!("{} and {file} have different checker arguments", files[0])));
        }
    }
    let flags = arguments.iter().filter_map(Value::as_array).flatten().filter_map(Value::as_str).collect();
    if settings["type"].as_array().is_some_and(|list| list.iter().filter(|it| *it != "pass-fail").count() < 2)
    {
        return Err(Error::invalid("`type` in problem.yaml is a list, but DOMjudge reads only a string"));
    }
    let interactive = settings["type"].to_string().contains("interactive");
    let mut problem =
        read_shared(upload, &settings, time, upload.under("output_validator/").next(), interactive, flags)?;
    problem.running.kind =
        Running::output_only_if(settings["type"].to_string().contains("submit-answer")).kind;
    problem.running.graders = included::read(upload, &settings)?;
    Ok(problem)
}

fn read_domjudge(upload: &Upload) -> Result<UploadedProblem> {
    let (settings, ini) = (upload.yaml("problem.yaml")?, upload.file(INI_FILE)?.text()?);
    let time = |line: &str| line.strip_prefix("timelimit")?.trim_start_matches([' ', '=']).parse().ok();
    // Without a time limit, DOMjudge allows 10 s.
    let time = ini.lines().find_map(time).unwrap_or(10.0);
    let validation = settings["validation"].as_str().unwrap_or_default();
    let program = upload.under("output_validators/").next().filter(|_| validation.starts_with("custom"));
    let flags = settings["validator_flags"].as_str().unwrap_or_default().split_whitespace().collect();
    read_shared(upload, &settings, time, program, validation.contains("interactive"), flags)
}

fn read_shared(
    upload: &Upload,
    settings: &Value,
    seconds: f64,
    program: Option<&str>,
    interactive: bool,
    flags: Vec<&str>,
) -> Result<UploadedProblem> {
    let read_program = |name| upload.program(name, Protocol::Kattis, DIALECT);
    let decider = if let Some(name) = program {
        let mut program = read_program(name)?;
        program.flags.extend(flags.into_iter().map(str::to_owned));
        if interactive { Decider::Interactor(program) } else { Decider::Checker(program) }
    } else {
        let flags = KattisFlags::parse(&flags).map_err(|error| error.with_fault(Fault::Invalid))?;
        Decider::Comparison(Comparison::Kattis(flags))
    };
    let bytes = |key| settings["limits"][key].as_u64().unwrap_or(FEEDBACK_LIMIT).saturating_mul(1 << 20);
    let limited =
        Call::LimitedFeedback { feedback_limit: bytes("validation_output"), output_limit: bytes("output") };
    let [sample, secret] = TEST_FOLDERS.map(|folder| upload.paired_tests(folder, ".ans"));
    let is_multi_pass =
        ["type", "validation"].iter().any(|key| settings[key].to_string().contains("multi-pass"));
    let passes = is_multi_pass.then(|| settings["limits"]["validation_passes"].as_u64().unwrap_or(2) as u32);
    Ok(UploadedProblem {
        call: if interactive || is_multi_pass { Call::Usual } else { limited },
        tests: sample?.into_iter().chain(secret?).collect(),
        limits: vec![(
            (seconds * 1e3).round() as u64,
            required(&settings["limits"], "memory", Value::as_u64)?,
        )],
        decider,
        running: Running { passes, ..Running::default() },
        validators: upload.under("input_validators/").map(read_program).collect::<Result<_>>()?,
    })
}
