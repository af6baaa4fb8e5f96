//! The problem package format: version 2025-09 as `icpc`, and the legacy one with DOMjudge's additions.

use std::path::Path;

use serde_json::Value;

use super::{Format, Layout};
use crate::check::{KattisFlags, Protocol, Standard};
use crate::error::{Error, Fault, Result};
use crate::export::programs::{Judging, Rules};
use crate::export::site::{Comparison, Decider, Site, Upload, required};
use crate::export::statement::{Maths, Text, escaped, html, tex, tex_text};
use crate::export::{Export, one_line, whole_limits, yaml_text};
use crate::files::Digest;
use crate::problem::{Reference, Scoring, Submission};
use crate::verdict::Verdict;

pub(super) const ICPC: Format = Format {
    name: "icpc",
    judge: "the judge",
    upload: "set `license` and `credits` in problem.yaml, and hand the package to a tool that reads version 2025-09, such as BAPCtools",
    largest_zip: None,
    layout: Layout::ListedFolders,
    write: write_icpc,
    read: read_icpc,
};

pub(super) const DOMJUDGE: Format = Format {
    name: "domjudge",
    judge: "DOMjudge",
    upload: "under \"Import / export\", upload the problem's zip; of a bundle, problems.yaml first and then each zip in it",
    largest_zip: None,
    layout: Layout::ListedZips,
    write: write_domjudge,
    read: read_domjudge,
};

const INI_FILE: &str = "domjudge-problem.ini";
const DIALECT: &str = "gnu++20";

fn write_icpc(export: &mut Export) -> Result<()> {
    let problem = export.problem;
    let (judging, mut flags) = add_judging(export, "output_validator")?;
    let is_adapted = problem.checker_program().is_none_or(|own| own.protocol != Protocol::Kattis);
    if is_adapted && matches!(judging, Judging::Checker(_)) {
        // The adapter ignores these. Without them BAPCtools demands that any case and spacing be valid output.
        flags.extend(["case_sensitive", "space_change_sensitive"].map(str::to_owned));
        export.add_text(
            "data/valid_output/test_group.yaml",
            format!("output_validator_args: {}\n", Value::from(flags.clone())),
        );
    }
    let mut kinds = vec![if problem.groups.is_empty() { "pass-fail" } else { "scoring" }];
    kinds.extend(matches!(judging, Judging::Interactor(_)).then_some("interactive"));
    let mut settings = format!("problem_format_version: 2025-09\ntype: [{}]\nname:\n", kinds.join(", "));
    for text in add_tex(export, "statement")? {
        settings += &format!("  {}: {}\n", yaml_text(&text.language), yaml_text(&text.title));
    }
    settings += &shared_settings(export);
    let (time, _) = whole_limits(problem);
    settings += &format!("  time_limit: {:?}\n", time as f64 / 1e3);
    if time % 1000 != 0 {
        let step = [500, 250, 100, 10].into_iter().find(|step| time % step == 0).unwrap_or(1);
        settings += &format!("  time_resolution: {:?}\n", step as f64 / 1e3);
    }
    export.add_text("problem.yaml", settings);

    let arguments = if flags.is_empty() {
        String::new()
    } else {
        format!("output_validator_args: {}\n", Value::from(flags))
    };
    let mut folders = vec!["secret".to_owned(); export.tests.len()];
    let mut secret = arguments.clone();
    if !problem.groups.is_empty() {
        secret += &format!("max_score: {}\n", problem.full_score());
        add_groups(export, &arguments, &mut folders)?;
    }
    let has_samples = problem.tests.iter().any(|plan| plan.sample);
    for (folder, settings) in
        [("secret", secret)].into_iter().chain(has_samples.then_some(("sample", arguments)))
    {
        if !settings.is_empty() {
            export.add_text(format!("data/{folder}/test_group.yaml"), settings);
        }
    }
    add_tests(export, &folders);
    add_validators(export)?;
    add_submissions(export, true);
    Ok(())
}

fn add_groups(export: &mut Export, arguments: &str, folders: &mut [String]) -> Result<()> {
    let problem = export.problem;
    let notes = export.package.notes.len();
    let parts = export.parts()?;
    // A test's share needs no rounding here.
    export.package.notes.truncate(notes);
    let width = parts.len().to_string().len();
    let folder = |at: usize| format!("secret/{:0width$}-{}", at + 1, file_name(&parts[at].name));
    for (at, part) in parts.iter().enumerate() {
        let tests: Vec<usize> =
            part.tests.iter().map(|test| test.0).filter(|&test| !export.is_sample(test)).collect();
        let Some(&first) = tests.first() else { continue };
        let summed = part.scoring == Scoring::Sum;
        if summed && tests.iter().any(|&test| problem.tests[test].weight != problem.tests[first].weight) {
            return Err(export
                .refusal(format!("the tests of `{}` differ in weight", part.name))
                .help("give each weight a group of its own"));
        }
        if part.requires.iter().any(|&required| parts[required].scoring == Scoring::Sum) {
            return Err(export.refusal(format!(
                "`{}` requires a summed group, and only an all-or-nothing one can be required",
                part.name
            )));
        }
        let mut settings = format!(
            "{arguments}max_score: {}\nscore_aggregation: {}\n",
            part.points,
            if summed { "sum" } else { "pass-fail" }
        );
        if !part.requires.is_empty() {
            settings +=
                &format!("require_pass: {}\n", part.requires.iter().map(|&at| folder(at)).collect::<Value>());
        }
        export.add_text(format!("data/{}/test_group.yaml", folder(at)), settings);
        tests.iter().for_each(|&test| folders[test] = folder(at));
    }
    Ok(())
}

fn write_domjudge(export: &mut Export) -> Result<()> {
    let (judging, flags) = add_judging(export, "output_validators/checker")?;
    let texts = add_tex(export, "problem_statement")?;
    let mut settings = format!("name: {}\n", yaml_text(&texts[0].title));
    settings += match judging {
        Judging::Own => "",
        Judging::Checker(_) => "validation: custom\n",
        Judging::Interactor(_) => "validation: custom interactive\n",
    };
    if flags.iter().any(|flag| flag.is_empty() || flag.contains(char::is_whitespace)) {
        return Err(export.refusal("an argument of its checker is empty or holds a space"));
    }
    settings
        .extend((!flags.is_empty()).then(|| format!("validator_flags: {}\n", yaml_text(&flags.join(" ")))));
    export.add_text("problem.yaml", settings + &shared_settings(export));
    export.add_text(INI_FILE, format!("timelimit = {}\n", whole_limits(export.problem).0 as f64 / 1e3));
    export.note("Kattis ignores the time limit, and derives its own from the accepted submissions");
    export.add_text("problem_statement/problem.html", page(&texts, &export.samples()?));
    export.leave_out_groups("DOMjudge judges pass or fail");
    add_tests(export, &vec!["secret".to_owned(); export.tests.len()]);
    add_validators(export)?;
    add_submissions(export, false);
    Ok(())
}

/// DOMjudge shows one file, and renders no maths in it.
fn page(texts: &[Text], samples: &[(String, String)]) -> String {
    let article = |text: &Text| {
        format!(
            "<article lang=\"{}\">\n{}</article>\n",
            text.language,
            html(&text.document(samples), Maths::MathMl)
        )
    };
    format!(
        "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n<title>{}</title>\n<style>\n\
         body {{ max-width: 46em; margin: 2em auto; padding: 0 1em; font: 16px/1.6 sans-serif }}\n\
         pre {{ padding: .6em; background: #f2f2f2; overflow-x: auto }}\n\
         table {{ border-collapse: collapse }}\ntd, th {{ padding: .2em .6em; border: 1px solid #bbb }}\n\
         </style>\n</head>\n<body>\n{}</body>\n</html>\n",
        escaped(&texts[0].title),
        texts.iter().map(article).collect::<Vec<_>>().join("<hr>\n")
    )
}

fn shared_settings(export: &Export) -> String {
    let source = export
        .problem
        .source
        .as_ref()
        .map(|source| format!("source: {}\n", yaml_text(source)))
        .unwrap_or_default();
    let output =
        export.tests.iter().map(|test| 2 * test.answer.size()).fold(export.problem.limits.output, u64::max);
    // Made from the names, so that a new export is known as the same problem.
    let hex = Digest::of_parts([&export.problem.name, &export.problem.title]).to_string();
    let uuid = format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..32]);
    format!(
        "uuid: {uuid}\n{source}limits:\n  memory: {}\n  output: {}\n",
        whole_limits(export.problem).1,
        output.div_ceil(1 << 20)
    )
}

fn add_tex(export: &mut Export, folder: &str) -> Result<Vec<Text>> {
    let texts = export.statements()?;
    for Text { language, title, markdown } in &texts {
        let plain = if tex_text(title) == *title {
            String::new()
        } else {
            format!("%% plainproblemname: {}\n", one_line(title))
        };
        let source = format!("{plain}\\problemname{{{}}}\n\n{}", tex_text(title), tex(markdown));
        if source.contains(|character| ('\u{2e80}'..='\u{9fff}').contains(&character)) {
            export.note(format!("a PDF of problem.{language}.tex needs a TeX template with CJK fonts"));
        }
        export.add_text(format!("{folder}/problem.{language}.tex"), source);
    }
    Ok(texts)
}

/// Returns the arguments for whatever decides.
fn add_judging(export: &mut Export, folder: &str) -> Result<(Judging, Vec<String>)> {
    let own = match export.problem.checker.as_ref().and_then(|checker| checker.standard()) {
        Some(&Standard::Kattis(flags)) => flags,
        // By default it ignores letter case.
        _ => KattisFlags { case_sensitive: true, ..KattisFlags::default() },
    };
    let judging = export.judging(rules(own))?;
    let (role, program) = match &judging {
        Judging::Own => {
            return Ok((judging, own.to_string().split_whitespace().map(str::to_owned).collect()));
        }
        Judging::Checker(checker) => ("checker", checker),
        Judging::Interactor(interactor) => ("interactor", interactor),
    };
    if role == "interactor" && export.problem.tests.iter().any(|plan| plan.sample) {
        export.note("a sample is shown as the interactor's input, and not as a conversation");
    }
    export.add_text(format!("{folder}/{role}.{}", program.extension), program.text.clone());
    let flags = program.flags.clone();
    Ok((judging, flags))
}

fn rules(own: KattisFlags) -> Rules {
    Rules { languages: &["cpp", "c", "py"], ..Rules::new(Comparison::Kattis(own), Protocol::Kattis) }
}

/// In the characters that the format allows.
fn file_name(name: &str) -> String {
    let name =
        name.replace(|character: char| !character.is_ascii_alphanumeric() && !"_.-".contains(character), "_");
    if name.starts_with(['.', '-']) { format!("_{name}") } else { name }
}

/// `folders` are those of the secret tests, by index.
fn add_tests(export: &mut Export, folders: &[String]) {
    let plain = |name: &str| file_name(name.split_once('/').map_or(name, |(_, rest)| rest));
    let names: Vec<String> = export.tests.iter().map(|test| plain(&test.name)).collect();
    // The judge sorts by name, so names that would change the order get a number in front.
    let in_order = (1..names.len())
        .all(|at| names[at - 1] < names[at] || export.is_sample(at - 1) != export.is_sample(at));
    for (index, (test, name)) in export.tests.iter().zip(names).enumerate() {
        let folder = if export.is_sample(index) { "sample" } else { &folders[index] };
        let name = if in_order { name } else { format!("{}-{name}", export.number(index)) };
        export.add(format!("data/{folder}/{name}.in"), &test.input);
        export.add(format!("data/{folder}/{name}.ans"), &test.answer);
    }
}

fn add_validators(export: &mut Export) -> Result<()> {
    let problem = export.problem;
    if let Some(spec) = &problem.spec {
        export.add_text("input_validators/spec/validator.cpp", spec.to_cpp(42, 43));
    }
    if problem.groups.iter().any(|group| !group.constants.is_empty()) {
        export.note(
            "the input validator knows the problem's limits, and not each group's; Cairn has checked those",
        );
    }
    for (number, validator) in (1..).zip(&problem.validators) {
        if problem.tests.iter().any(|plan| !plan.options.validator_flags.is_empty()) {
            export.note(format!(
                "the validator {} is left out: tests give it arguments of their own",
                validator.source.name
            ));
            continue;
        }
        // The tests have passed it already, so verdicts do not depend on it.
        match export.adapted("validator", validator, rules(KattisFlags::default())) {
            Ok(program) => export.add_text(
                format!("input_validators/own{number}/validator.{}", program.extension),
                program.text,
            ),
            Err(error) => export.note(format!(
                "the validator {} is left out ({})",
                validator.source.name,
                error.headline()
            )),
        }
    }
    if !export.package.files.keys().any(|name| name.starts_with("input_validators/")) {
        export.step("add a program to input_validators/ if the judge demands one, as Kattis does");
    }
    Ok(())
}

fn add_submissions(export: &mut Export, has_rejected: bool) {
    use Verdict::*;
    let problem = export.problem;
    let mut submissions = problem.submissions.clone();
    if let Some(Reference::Program(source)) = &problem.reference
        && submissions.iter().all(|submission| submission.source.name != source.name)
    {
        submissions.push(Submission {
            name: source.name.clone(),
            source: source.clone(),
            expected: vec![Accepted],
            score: None,
        });
    }
    let folders: [(&str, &[Verdict]); 5] = [
        ("accepted", &[Accepted]),
        ("wrong_answer", &[WrongAnswer, PresentationError]),
        ("time_limit_exceeded", &[TimeLimit]),
        ("run_time_error", &[RuntimeError, MemoryLimit]),
        ("rejected", if has_rejected { Verdict::REJECTIONS } else { &[] }),
    ];
    for Submission { name, source, expected, .. } in &submissions {
        let Some((folder, _)) =
            folders.iter().find(|(_, allowed)| expected.iter().all(|verdict| allowed.contains(verdict)))
        else {
            export.note(format!("{name} is left out: no folder stands for the verdicts that it may get"));
            continue;
        };
        let stem = file_name(&Path::new(name).file_stem().unwrap_or_default().to_string_lossy());
        match export.runner.single_file(source, &[]) {
            Ok((extension, text)) => {
                let mut path = format!("submissions/{folder}/{stem}");
                while export.package.files.contains_key(&format!("{path}.{extension}")) {
                    path.push('_');
                }
                export.add_text(format!("{path}.{extension}"), text);
            }
            Err(error) => export.note(format!("{name} is left out ({})", error.headline())),
        }
    }
    if !export.package.files.keys().any(|name| name.starts_with("submissions/accepted/")) {
        export.step("add a solution to submissions/accepted/ if the judge demands one, as Kattis does");
    }
}

fn read_icpc(upload: &Upload) -> Result<Site> {
    let settings = upload.yaml("problem.yaml")?;
    let time = required(&settings["limits"], "time_limit", Value::as_f64)?;
    let mut arguments = Vec::new();
    for (folder, _) in
        upload.under("data/").filter(|name| name.ends_with(".in")).filter_map(|name| name.rsplit_once('/'))
    {
        let name = format!("{folder}/test_group.yaml");
        if arguments.last().is_none_or(|(last, _)| *last != name) {
            let group = if upload.file(&name).is_ok() { upload.yaml(&name)? } else { Value::Null };
            arguments.push((name, group["output_validator_args"].clone()));
        }
    }
    if let Some([(one, _), (other, _)]) = arguments.array_windows().find(|[one, other]| one.1 != other.1) {
        return Err(Error::invalid(format!("{one} and {other} give the checker different arguments")));
    }
    let flags = arguments
        .first()
        .and_then(|(_, list)| list.as_array())
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .collect();
    let interactive = settings["type"].to_string().contains("interactive");
    site(upload, &settings, time, upload.under("output_validator/").next(), interactive, flags)
}

fn read_domjudge(upload: &Upload) -> Result<Site> {
    let settings = upload.yaml("problem.yaml")?;
    let ini = upload.file(INI_FILE)?.text()?;
    let time = ini
        .lines()
        .find_map(|line| line.strip_prefix("timelimit")?.trim_start_matches([' ', '=']).parse().ok());
    let validation = settings["validation"].as_str().unwrap_or_default();
    let program = upload.under("output_validators/").next().filter(|_| validation.starts_with("custom"));
    let flags = settings["validator_flags"].as_str().unwrap_or_default().split_whitespace().collect();
    // Without a limit DOMjudge allows 10 s.
    site(upload, &settings, time.unwrap_or(10.0), program, validation == "custom interactive", flags)
}

fn site(
    upload: &Upload,
    settings: &Value,
    time: f64,
    program: Option<&str>,
    interactive: bool,
    flags: Vec<&str>,
) -> Result<Site> {
    let decider = match program {
        Some(name) => {
            let mut program = upload.program(name, Protocol::Kattis, DIALECT)?;
            program.flags.extend(flags.into_iter().map(str::to_owned));
            if interactive { Decider::Interactor(program) } else { Decider::Checker(program) }
        }
        None => Decider::Own(Comparison::Kattis(
            KattisFlags::parse(&flags).map_err(|error| error.blame(Fault::Invalid))?,
        )),
    };
    let validators =
        upload.under("input_validators/").map(|name| upload.program(name, Protocol::Kattis, DIALECT));
    Ok(Site {
        tests: upload.paired_tests("data/", ".ans")?,
        limits: vec![((time * 1e3).round() as u64, required(&settings["limits"], "memory", Value::as_u64)?)],
        decider,
        validators: validators.collect::<Result<_>>()?,
    })
}
