//! The likely cause of a failure, where the run or the source shows one.

use std::path::Path;

use crate::check::Status;
use crate::error::Result;
use crate::jury::{Attempt, Jury, Test};
use crate::problem::NamedFiles;
use crate::run::{End, Program, Source};
use crate::text::{printable, shortened};

const OPENERS: [&str; 8] =
    ["freopen", "fopen", "ifstream", "ofstream", "FileReader", "FileInputStream", "File::open", "open("];

pub(super) fn hint(
    jury: &Jury,
    source: &Source,
    program: &Program,
    test: &Test,
    attempt: &Attempt,
) -> Result<Option<String>> {
    if let Some(hint) = crash(program, attempt) {
        return Ok(Some(hint));
    } else if attempt.outcome.end == End::CpuLimit && jury.runner.could_use_pypy(source) {
        return Ok(Some(
            "ICPC judges run Python with PyPy, which is often faster; try --language pypy".into(),
        ));
    } else if !jury.kind.has_output() {
        return Ok(None);
    }
    let text = source.content.text().ok().filter(|text| !text.contains('\0')).unwrap_or_default();
    let files = &jury.problem.files;
    if files.is_empty() && attempt.outcome.stdout.size() == 0 {
        return Ok(opened_file(&text));
    }
    let must_name_files = !files.standard_streams && jury.problem.graders.is_empty() && !text.is_empty();
    match unnamed_file(files, &text).filter(|_| must_name_files) {
        Some(hint) => Ok(Some(hint)),
        None => exit_code(jury, test, attempt),
    }
}

fn crash(program: &Program, attempt: &Attempt) -> Option<String> {
    let in_thread = attempt
        .outcome
        .thread_crash
        .as_ref()
        .map(|error| format!("a thread ended with an uncaught error: {}", shortened(error.as_bytes())));
    let stderr = attempt.stderr_tail();
    program.explain_missing_file(stderr.lines().last().unwrap_or_default()).or(in_thread)
}

/// The lines with their numbers, without most comments.
fn code(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().map(|line| line.split("//").next().unwrap_or_default().trim());
    (1..).zip(lines).filter(|(_, line)| !line.starts_with('#') || line.starts_with("#define"))
}

/// A program may build the names from one stem, so only a name with another stem or extension counts.
fn unnamed_file(files: &NamedFiles, text: &str) -> Option<String> {
    let has = |part: &str| code(text).any(|(_, line)| line.contains(part));
    let is_built =
        |name: &str| Path::new(name).extension().is_some_and(|it| has(&format!("\".{}\"", it.display())));
    let name =
        files.input_file.iter().chain(&files.output_file).find(|name| !has(name) && !is_built(name))?;
    Some(printable(format!("this problem uses the file {name}, but the source does not name it").as_bytes()))
}

fn opened_file(text: &str) -> Option<String> {
    code(text).find_map(|(number, line)| {
        let opener = OPENERS.iter().find(|&opener| line.contains(opener) && !line.contains("open(0"))?;
        Some(format!(
            "it printed nothing, and line {number} uses {}. The judge gives the input on standard input \
             and reads standard output: do not open files, or open them only when ONLINE_JUDGE is not defined. \
             If the problem does use files, judge it with --files NAME",
            opener.trim_end_matches('(')
        ))
    })
}

fn exit_code(jury: &Jury, test: &Test, attempt: &Attempt) -> Result<Option<String>> {
    let only_the_code = matches!(attempt.outcome.end, End::Exited(1..))
        && attempt.outcome.stderr.is_empty()
        && jury.check_test(test, &attempt.outcome.stdout)?.status() == Status::Accepted;
    Ok(only_the_code
        .then(|| "the output is correct, but the exit code is not 0; return 0 from main".to_owned()))
}
