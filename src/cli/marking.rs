//! `cairn judge` for a contest: a ranking of the contestants in a folder.

use std::path::{Path, PathBuf};

use super::flags::{PackageFlags, RunnerFlags, Seed};
use super::reports::Forms;
use super::targets::Targets;
use super::{Exit, terminal};
use crate::build::tests_of;
use crate::error::{Error, Result};
use crate::files::{check_outputs, is_zip, real_path};
use crate::judge::{Report, Shard};
use crate::jury::Jury;
use crate::marking::{
    Contestant, Found, Mark, MarkedProblem, Marking, Ranking, Row, Wanted, find_contestants, mark_problem,
};
use crate::problem::contest::Contest;
use crate::problem::{Problem, source_files};
use crate::run::Class;
use crate::text::{Wording, counted, printable};
use crate::verdict::Verdict;

/// The folder of the contestants, if none is named. Lemon uses it too.
const SOURCES: &str = "source";

/// The arguments of `judge` that marking uses.
pub(super) struct Call<'a> {
    pub(super) folders: &'a [PathBuf],
    pub(super) marking: Marking<'a>,
    pub(super) page_language: Option<&'a str>,
    pub(super) seed: &'a Seed,
    pub(super) shard: Option<Shard>,
    pub(super) forms: &'a Forms,
    pub(super) package: &'a PackageFlags,
    pub(super) runner: &'a RunnerFlags,
}

pub(super) fn run(targets: &Targets, contest: &Contest, call: &Call) -> Result<Exit> {
    let folders = folders(contest, call.folders)?;
    let outputs = call.forms.for_ranking()?;
    targets.check_outputs(&outputs)?;
    check_outputs(&outputs, &folders)?;
    let problems =
        targets.open(call.package)?.into_iter().map(|it| super::problem::with_time_limit(it, call.runner));
    let problems = problems.collect::<Result<Vec<_>>>()?;
    let runners = problems.iter().map(|it| call.runner.runner_for(it)).collect::<Result<Vec<_>>>()?;
    let mut wanted = Vec::new();
    for ((problem, runner), entry) in problems.iter().zip(&runners).zip(&contest.entries) {
        problem.check_outputs(runner, &outputs)?;
        wanted.push(Wanted { problem, runner, label: (&entry.label, contest.has_own_labels) });
    }
    let mut rows = hand_ins(&folders, &wanted, call)?;
    let sources = rows.iter().flat_map(|(_, found)| found.iter().zip(&runners));
    check_outputs(
        &outputs,
        sources.flat_map(|(found, runner)| found.source().map(|it| source_files(runner, it))).flatten(),
    )?;
    if let Some(shard) = call.shard {
        rows = shard.part_of(rows);
    }

    let language = call.page_language.or(contest.language.as_deref()).unwrap_or("en");
    let mut ranking = Ranking {
        contest: contest.name.clone(),
        title: contest.title_in(language).to_owned(),
        language: Wording::of(language).unwrap_or_default().code().to_owned(),
        shard: call.shard,
        confinement_warning: None,
        submissions_run: 0,
        problems: Vec::new(),
        ranking: rows.iter().map(|(contestant, _)| Row::new(&contestant.name)).collect(),
    };
    // A broken problem stops the command before anyone is judged.
    let mut built = Vec::new();
    for ((problem, runner), entry) in problems.iter().zip(&runners).zip(&contest.entries) {
        let (jury, seed) = (Jury::new(problem, runner)?, call.seed.of(problem));
        let bar = terminal::progress(&format!("building {}", problem.name), problem.tests.len());
        let tests = tests_of(&jury, seed, &|| bar.inc(1))?;
        let mut report = Report::new(problem, seed, &tests)?;
        if report.lower_is_better {
            return Err(Error::tool(format!(
                "a lower score is better in {}, so it cannot be added to a total",
                problem.name
            ))
            .help(format!("judge that problem alone: {} SOURCE...", problem.command("judge"))));
        }
        report.title = problem.titles.get(language).unwrap_or(&problem.title).clone();
        ranking.problems.push(MarkedProblem { label: entry.label.clone(), report });
        built.push((jury, tests));
    }
    let mut found = Vec::from_iter(rows.into_iter().map(|(_, found)| found.into_iter()));
    for (jury, tests) in built {
        let column = Vec::from_iter(found.iter_mut().filter_map(Iterator::next));
        let bar = terminal::progress(
            &format!("judging {}", jury.problem.name),
            column.iter().filter_map(Found::source).count(),
        );
        let (cells, runs) = mark_problem(&jury, &tests, column, call.marking, &|| bar.inc(1))?;
        ranking.submissions_run += runs;
        for (row, cell) in ranking.ranking.iter_mut().zip(cells) {
            row.problems.insert(jury.problem.name.clone(), cell);
        }
    }
    ranking.confinement_warning = runners[0].confinement_warning();
    ranking.rank();
    let exit = call.forms.deliver_ranking(&ranking, None)?;
    if call.forms.for_people() {
        terminal::show(&closing_lines(&ranking, &problems, call)?)?;
    }
    Ok(exit)
}

fn folders(contest: &Contest, named: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let in_contest = |name: &Path| {
        let path = contest.folder.path()?.join(name);
        path.is_dir().then(|| path.strip_prefix(".").unwrap_or(&path).to_owned())
    };
    let find = |name: &PathBuf| in_contest(name).filter(|_| !name.exists()).unwrap_or_else(|| name.clone());
    let folders = match named {
        [] => Vec::from_iter(in_contest(Path::new(SOURCES))),
        _ => named.iter().map(find).collect(),
    };
    let advice = format!(
        "name the folder that has a folder for each contestant, as in: cairn judge {} {SOURCES}/",
        contest.address
    );
    match folders.iter().find(|folder| !folder.is_dir()) {
        Some(zip) if is_zip(zip) && zip.exists() => {
            Err(Error::tool(format!("{} is a zip", zip.display())).help("unpack it first"))
        }
        Some(other) => Err(Error::tool(format!("{} is not a folder", other.display())).help(advice)),
        None if folders.is_empty() => Err(Error::tool("there is no submission to judge").help(advice)),
        None => Ok(folders),
    }
}

/// Each contestant, with what was found for each problem.
fn hand_ins(folders: &[PathBuf], wanted: &[Wanted], call: &Call) -> Result<Vec<(Contestant, Vec<Found>)>> {
    let with_sources = |contestants: Vec<Contestant>| {
        let class = Class::of(&Vec::from_iter(contestants.iter().map(|it| it.folder.clone())));
        let with_found = |it: Contestant| {
            let found = Found::all(&it, class(&it.folder), wanted);
            (it, found)
        };
        Vec::from_iter(contestants.into_iter().map(with_found))
    };
    let has_source = |rows: &[(Contestant, Vec<Found>)]| {
        rows.iter().flat_map(|row| &row.1).any(|it| it.source().is_some())
    };
    let (mut contestants, strays) = find_contestants(folders)?;
    let pages = call.forms.files().into_iter().map(|(_, path)| real_path(path)).collect::<Vec<_>>();
    contestants.retain(|contestant| !pages.contains(&real_path(&contestant.folder)));
    let is_problem = |it: &Contestant| wanted.iter().any(|wanted| wanted.problem.name == it.name);
    // The folders that are named may be those of single contestants.
    let looks_single = contestants.iter().all(is_problem);
    let rows = with_sources(contestants);
    if looks_single || !has_source(&rows) {
        let single = with_sources(folders.iter().map(|folder| Contestant::of_folder(folder)).collect());
        if has_source(&single) {
            return Ok(single);
        }
    }
    let misses =
        rows.iter().flat_map(|row| &row.1).filter(|it| !matches!(it, Found::Absent(_, None))).count();
    if misses == 0 || !has_source(&rows) && rows.len() == 1 && rows[0].0.name == SOURCES {
        let (folder, name) = (folders[0].display().to_string(), &wanted[0].problem.name);
        let example = Path::new(&folder).join("CONTESTANT").join(name).display().to_string();
        return Err(Error::tool(format!("{folder} has no contestant with a source for this contest"))
            .help(format!("a source must be at {example}.cpp or at {example}/{name}.cpp")));
    }
    if let Some(first) = strays.iter().find(|file| is_zip(file)).or(strays.first()) {
        let advice = if is_zip(first) { "; unpack it to have it judged" } else { "" };
        let count = counted(strays.len(), "file");
        terminal::warn(&format!(
            "skipped {count} outside the contestants' folders, such as {}{advice}",
            first.display()
        ));
    }
    Ok(rows)
}

/// How much was run, and where to look next.
fn closing_lines(ranking: &Ranking, problems: &[Problem], call: &Call) -> Result<String> {
    let cells = || ranking.ranking.iter().flat_map(|row| row.problems.values().zip(problems));
    let has_run =
        |mark| !matches!(mark, Mark::Absent(_) | Mark::Judged(Verdict::CompileError | Verdict::JudgeError));
    let reused =
        cells().filter(|(cell, _)| has_run(cell.verdict)).count().saturating_sub(ranking.submissions_run);
    let mut text = format!("\nRan {}", counted(ranking.submissions_run, "submission"));
    text += &if reused == 0 {
        ".\n".to_owned()
    } else {
        format!(", and reused {}.\n", counted(reused, "earlier result"))
    };
    let is_rejected = |mark| matches!(mark, Mark::Judged(verdict) if Verdict::REJECTIONS.contains(&verdict));
    if let Some((_, pages)) = call.forms.files().into_iter().find(|(flag, _)| *flag == "--html") {
        let page = if pages.is_dir() { pages.join("index.html") } else { pages.to_owned() };
        text += &format!("The ranking is in {}\n", printable(page.as_os_str().as_encoded_bytes()));
    } else if let Some((cell, problem)) = cells().find(|(cell, _)| is_rejected(cell.verdict))
        && let Some(judged) = cell.submission()?
    {
        let words = [judged.path].into_iter().chain(call.seed.word(problem)).chain(call.package.words());
        let command = problem.command_with("judge", words.chain(call.runner.words()));
        text += &format!(
            "To see why one fails, add --html results/, or judge it alone: {}\n",
            printable(command.as_bytes())
        );
    }
    Ok(text)
}
