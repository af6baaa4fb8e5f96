//! The solutions under `submissions/`, and their expected verdicts. These come from the folder's name,
//! from `submissions.yaml`, or from a comment in the source.

use super::{Reader, Yaml};
use crate::error::{Error, Result};
use crate::problem::{Submission, program};
use crate::run::Source;
use crate::verdict::Verdict::{self, *};

const RULES: &str = "submissions/submissions.yaml";
const MARK: &str = "@EXPECTED_RESULTS@:";
const SCORE_MARK: &str = "@EXPECTED_SCORE@:";
const MAX_BRACES: usize = 4;

/// The format has four verdicts, and each corresponds to one or more of Cairn's.
const AC: &[Verdict] = &[Accepted];
const WA: &[Verdict] = &[WrongAnswer, PresentationError, OutputLimit];
const TLE: &[Verdict] = &[TimeLimit];
const RTE: &[Verdict] = &[MemoryLimit, OutputLimit, RuntimeError];

fn verdicts_named(name: &str) -> Result<&'static [Verdict]> {
    Ok(match name.to_uppercase().replace('-', "_").as_str() {
        "AC" | "ACCEPTED" | "CORRECT" => AC,
        "WA" | "WRONG_ANSWER" | "NO_OUTPUT" | "PRESENTATION_ERROR" => WA,
        "TLE" | "TIME_LIMIT_EXCEEDED" | "TIMELIMIT" => TLE,
        "RTE" | "RUN_TIME_ERROR" | "RUN_ERROR" => RTE,
        "MEMORY_LIMIT_EXCEEDED" | "MEMORY_LIMIT" => &[MemoryLimit],
        "OUTPUT_LIMIT" => &[OutputLimit],
        "COMPILER_ERROR" => &[CompileError],
        _ => return Err(Error::problem(format!("`{name}` is not a verdict"))),
    })
}

fn verdicts_listed<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<Vec<Verdict>> {
    Ok(names.into_iter().map(verdicts_named).collect::<Result<Vec<_>>>()?.concat())
}

/// The verdicts that every test may get, and those that some test must get. An empty list allows any.
#[derive(Default)]
struct VerdictSets {
    permitted: Vec<Verdict>,
    required: Vec<Verdict>,
}

impl VerdictSets {
    fn of_folder(folder: &str) -> Self {
        let failing =
            |required: &[Verdict]| Self { permitted: [AC, required].concat(), required: required.to_vec() };
        match folder {
            "rejected" => failing(Verdict::REJECTIONS),
            "brute_force" => failing(&[TLE, RTE].concat()),
            "partially_accepted" => {
                Self { permitted: [AC, Verdict::REJECTIONS].concat(), required: Vec::new() }
            }
            _ => verdicts_named(folder).map(failing).unwrap_or_default(),
        }
    }

    fn with(self, rule: &Yaml) -> Result<Self> {
        let listed = |key, default| match rule.get(key) {
            given if given.is_present() => verdicts_listed(given.words()?.iter().map(String::as_str)),
            _ => Ok(default),
        };
        let permitted = listed("permitted", self.permitted)?;
        Ok(Self { permitted, required: listed("required", self.required)? })
    }

    fn allows(&self, verdict: Verdict) -> bool {
        let must_fail = !self.required.is_empty() && !self.required.contains(&Accepted);
        (self.permitted.is_empty() || self.permitted.contains(&verdict))
            && !(verdict == Accepted && must_fail)
    }
}

impl Reader<'_> {
    pub(super) fn submissions(&self) -> Result<Vec<Submission>> {
        let package = self.package;
        let rules = package.or_warn(RULES, Yaml::read(package, RULES)).unwrap_or_default().entries();
        for rule in &rules {
            let is_about_tests =
                |entry: &Yaml| ["sample", "secret", "*"].iter().any(|it| entry.key().starts_with(it));
            if rule.entries().iter().any(|entry| is_about_tests(entry) || entry.key() == "message") {
                package.warn(format!(
                    "{RULES} has detailed rules for `{}`, but only the overall verdict is used",
                    rule.key()
                ));
            }
        }
        let mut submissions = Vec::new();
        // In DOMjudge's older layout, a solution is a source at the top that states its verdict.
        let is_marked = |name: &&str| {
            !name.contains('/')
                && program::is_source(name)
                && package.text(name).is_ok_and(|it| it.to_uppercase().contains(MARK))
        };
        for path in
            program::submissions(package.names(), false).into_iter().chain(package.names().filter(is_marked))
        {
            submissions.extend(package.or_warn(path, self.submission(path, &rules)));
        }
        Ok(submissions)
    }

    fn submission(&self, path: &str, rules: &[Yaml]) -> Result<Submission> {
        let (name, source) = (path.strip_prefix("submissions/").unwrap_or(path), self.source(path)?);
        if source.is_script {
            return Err(Error::problem("a solution cannot be started by its own `run` script"));
        }
        let folder = name.split_once('/').map_or("", |(folder, _)| folder);
        let mut expectations = vec![VerdictSets::of_folder(folder)];
        let mut score =
            marked(&source, SCORE_MARK).and_then(|text| text.split_whitespace().next()?.parse().ok());
        for rule in rules.iter().filter(|rule| matches(rule.key(), name)) {
            if rule.key().trim_end_matches('/') == folder {
                expectations[0] = VerdictSets::of_folder(folder).with(rule)?;
            } else {
                expectations.push(VerdictSets::default().with(rule)?);
            }
            let stated = self.package.or_warn(&format!("the score of {path}"), rule.get("score").number());
            score = stated.flatten().or(score);
        }
        // As on DOMjudge, a folder that is named after a verdict overrides the comment in the source.
        let expected = match marked(&source, MARK).filter(|_| verdicts_named(folder).is_err()) {
            Some(marked) => {
                verdicts_listed(marked.split(',').filter_map(|name| name.split_whitespace().next()))?
            }
            None if expectations.iter().all(|it| it.permitted.is_empty() && it.required.is_empty()) => {
                Vec::new()
            }
            None => {
                let allowed = |&verdict: &Verdict| expectations.iter().all(|it| it.allows(verdict));
                [AC, Verdict::REJECTIONS].concat().into_iter().filter(allowed).collect()
            }
        };
        if expected.is_empty() {
            return Err(Error::problem("neither its folder nor a rule gives its expected verdict"));
        }
        let tolerated = match folder {
            "time_limit_exceeded" if self.is_legacy => WA,
            "time_limit_exceeded" => &[OutputLimit],
            "run_time_error" if self.is_legacy => Verdict::REJECTIONS,
            _ => &[],
        };
        Ok(Submission { name: name.to_owned(), source, expected, tolerated, score })
    }

    /// Whether `submissions.yaml` lets the time of this submission count for the time limit.
    pub(super) fn may_set_time_limit(&self, submission: &Submission) -> bool {
        let rules = Yaml::read(self.package, RULES).unwrap_or_default().entries();
        let opts_out = |rule: &Yaml| {
            rule.get("use_for_time_limit").text().ok().flatten().is_some_and(|it| it == "false")
        };
        !rules.iter().any(|rule| matches(rule.key(), &submission.name) && opts_out(rule))
    }

    /// Whether a submission states its score in the way that only DOMjudge reads.
    pub(super) fn has_domjudge_scores(&self) -> bool {
        let mut files = self.package.under("submissions").filter(|file| program::is_source(file));
        files.any(|file| self.package.text(file).is_ok_and(|text| text.contains(SCORE_MARK)))
    }
}

/// The text after `mark` on its line.
fn marked(source: &Source, mark: &str) -> Option<String> {
    let files = [&source.content].into_iter().chain(source.extra.iter().map(|(_, content)| content));
    files
        .filter_map(|content| content.text().ok())
        .find_map(|text| Some(text.to_uppercase().split_once(mark)?.1.lines().next()?.to_owned()))
}

/// Whether a pattern with `*` and `{a,b}` matches the submission or a folder that contains it.
fn matches(pattern: &str, name: &str) -> bool {
    let choice = pattern.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
    if let Some((before, (choices, after))) = choice {
        return pattern.matches('{').count() <= MAX_BRACES
            && choices.split(',').any(|choice| matches(&format!("{before}{choice}{after}"), name));
    }
    let mut parts = name.split('/');
    pattern
        .trim_end_matches('/')
        .split('/')
        .all(|wanted| parts.next().is_some_and(|part| matches_part(wanted, part)))
}

fn matches_part(pattern: &str, part: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == part };
    let (middle, end) = tail.rsplit_once('*').unwrap_or(("", tail));
    let inner = part.strip_prefix(head).and_then(|rest| rest.strip_suffix(end));
    inner
        .and_then(|inner| middle.split('*').try_fold(inner, |rest, piece| Some(rest.split_once(piece)?.1)))
        .is_some()
}
