//! `cairn stress`: finds a small input that a submission fails on.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use serde_json::{Value, json};

use super::flags::{PackageFlags, RunnerFlags, Seed};
use super::problem::{self, is_program};
use super::{Exit, terminal};
use crate::audit::keep;
use crate::audit::loose::seeded_recipe;
use crate::audit::search::FULL_SIZE;
use crate::audit::stress::{Counterexample, Options, Progress, stress};
use crate::build::LOCK_FILE;
use crate::builtin::REGISTRY;
use crate::error::{Error, Fault, Result};
use crate::files::{Blob, check_outputs, is_zip, write_atomically};
use crate::jury::{Jury, Test};
use crate::problem::{Loose, Problem, Recipe, Reference, SETTINGS_FILE, source_files};
use crate::report;
use crate::report::terminal::fact;
use crate::run::{Compiled, Runner, Source};
use crate::text::{Paint, printable, printable_lines};
use crate::units::parse_time;
use crate::verdict::Verdict;

#[derive(Args)]
#[command(after_help = "Examples:
  cairn stress stone-game sol.cpp
  cairn stress my-problem sol.py --time 1min --seed 2 --save small.in
  cairn stress my-problem sol.cpp --input big.in
  cairn stress my-problem submissions/wrong_answer/greedy.cpp --keep
  cairn stress --reference brute.cpp --generator gen.py sol.cpp
  cairn stress --reference brute.cpp --spec input.spec sol.cpp")]
#[command(allow_missing_positional = true)]
pub(super) struct Arguments {
    /// The name of a built-in problem, or the path of a problem; it may be omitted with --reference
    problem: Option<String>,
    /// A source file or an executable
    submission: PathBuf,
    /// A correct solution, such as a brute force, in place of the problem's reference solution
    #[arg(long, value_name = "SOURCE")]
    reference: Option<PathBuf>,
    /// Take the inputs from this program, with its arguments; it gets a seed if it needs one
    #[arg(long, value_name = "RECIPE", conflicts_with = "size")]
    generator: Option<String>,
    /// Without a problem: generate inputs from this spec, and shrink by it
    #[arg(long, value_name = "FILE", conflicts_with = "problem")]
    spec: Option<PathBuf>,
    /// How long to search; shrinking gets half of this in addition, and at least 5 s
    #[arg(long, value_name = "T", default_value = "10s", value_parser = parse_time)]
    time: Duration,
    #[command(flatten)]
    seed: Seed,
    /// Start at input number N of this seed
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    start: u32,
    /// The size of the largest inputs, from 0 to 100; lower it if the reference solution is slow [default: 100, or what --reference can solve]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=100))]
    size: Option<u8>,
    /// Try only this input, and shrink it if the submission fails on it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["start", "size"])]
    input: Option<PathBuf>,
    /// Write the failing input to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Add the failing input to the problem's tests
    #[arg(long, conflicts_with = "skip_validators")]
    keep: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    package: PackageFlags,
    #[command(flatten)]
    runner: RunnerFlags,
}

pub(super) fn run(arguments: Arguments) -> Result<Exit> {
    let (mut problem, own_reference) = arguments.open()?;
    arguments.keep.then(|| keep::problem_folder(&problem, "--keep")).transpose()?;
    if problem.is_output_only() && (arguments.submission.is_dir() || is_zip(&arguments.submission)) {
        return Err(Error::tool(
            "stress needs a program, because a submission of outputs has none for a new input",
        )
        .help("use `cairn judge` for outputs"));
    }
    let source = Source::file(&arguments.submission)?;
    let runner = arguments.runner.runner_for(&problem)?.with_approximate_peaks(true);
    arguments.check_save(&problem, &runner, &source)?;
    let given = arguments.generator.as_ref().and_then(|_| Some(problem.recipes().next()?.0.clone()));
    if let Some(recipe) = given
        && let Some(seeded) =
            seeded_recipe(&Jury::new(&problem, &runner)?, &recipe, arguments.seed.of(&problem))
    {
        problem.use_only(seeded);
    }
    let jury = Jury::new(&problem, &runner)?;
    let compiled = std::thread::scope(|scope| {
        // The jury stores any error from this, and returns it again when the search starts.
        scope.spawn(|| jury.prepare());
        jury.compile(&source)
    });
    let program = match compiled? {
        Compiled::Ready(program) => program,
        Compiled::Failed(messages) => return compile_error(&source, &messages, arguments.json),
    };

    let Arguments { time, start, size, .. } = arguments;
    let (bar, began) = (terminal::progress("seconds searched", time.as_secs() as usize), Instant::now());
    let input = arguments.input.as_deref().map(|file| given_test(&jury, file)).transpose()?;
    let (seed, recipes_alone) = (arguments.seed.of(&problem), arguments.generator.is_some());
    let options = Options { seed, time, start: start as usize, size, recipes_alone, input };
    let stressed = stress(&jury, &source, &program, &options, &|progress| match progress {
        Progress::Searching => bar.set_position(began.elapsed().as_secs()),
        Progress::Shrinking => bar.set_message("shrinking the failing input"),
    })?;
    drop(bar);

    let mut json = serde_json::to_value(&stressed).map_err(std::io::Error::from)?;
    (json["problem"], json["path"], json["seed"]) =
        (json!(problem.name), json!(source.name), json!(options.seed));
    json["verdict"] =
        json!(stressed.failure.as_ref().map_or(Verdict::Accepted, |found| found.result.verdict));
    let mut text = report::stress::terminal(&source.name, &stressed)?;
    // The failure is reported even if a file cannot be written.
    let mut written = Ok(());
    if let Some(found) = &stressed.failure {
        json["failure"]["input"] = input_json(&found.test.input)?;
        let size = size.or(stressed.lowered_size);
        let mut facts = vec![("repeat", arguments.repeat_command(&problem, found, size))];
        if agrees_with_submission(&jury, own_reference, found) {
            let doubt =
                "the problem's own reference solution also differs from --reference here, so check both";
            facts.insert(0, ("doubt", doubt.to_owned()));
        }
        written = arguments.write(&jury, found, &mut facts);
        for (label, content) in facts {
            text += &fact(label, &printable(content.as_bytes()));
            json["failure"][label] = json!(content);
        }
    }
    if arguments.json { terminal::show_json(&json) } else { terminal::show(&text) }?;
    written.map(|()| Exit::well_if(stressed.failure.is_none()))
}

/// Whether the reference solution that `--reference` replaced is rejected on the failing input too.
fn agrees_with_submission(jury: &Jury, own: Option<Reference>, found: &Counterexample) -> bool {
    let is_compared = matches!(found.result.verdict, Verdict::WrongAnswer | Verdict::PresentationError);
    let problem = Problem { reference: own, is_brute_force: false, ..jury.problem.clone() };
    let rejection = || {
        let jury = Jury::new(&problem, jury.runner)?;
        jury.reference_rejection(&found.test, &jury.solve(&found.test.input)?)
    };
    is_compared && problem.reference.is_some() && rejection().is_ok_and(|reason| reason.is_some())
}

impl Arguments {
    /// The problem to search in, and its own reference solution if `--reference` replaces that.
    fn open(&self) -> Result<(Problem, Option<Reference>)> {
        let loose = Loose {
            reference: self.reference.as_deref(),
            generator: self.generator.as_deref(),
            spec: self.spec.as_deref(),
        };
        let is_here = self.spec.is_none() && Path::new(SETTINGS_FILE).is_file();
        if let Some(address) = self.problem.as_deref().or(is_here.then_some(".")) {
            let mut problem = super::problem::with_time_limit(self.package.open(address)?, &self.runner)?;
            let own = problem.reference.clone().filter(|_| self.reference.is_some());
            return loose.apply(&mut problem, REGISTRY).map(|()| (problem, own));
        }
        let lacking = match () {
            _ if self.reference.is_none() => Some("a problem, or a correct solution as --reference"),
            _ if self.generator.is_none() && self.spec.is_none() && self.input.is_none() => {
                Some("--generator or --spec, to get inputs")
            }
            _ => self.keep.then_some("a problem folder for --keep; use --save without one"),
        };
        if let Some(lacking) = lacking {
            return Err(Error::tool(format!("stress needs {lacking}"))
                .help("write it as in: cairn stress --reference brute.cpp --generator gen.py sol.cpp"));
        }
        let problem = loose.problem(REGISTRY, &self.package.overrides())?;
        problem.warnings.iter().for_each(|warning| terminal::warn(warning));
        Ok((problem, None))
    }

    fn check_save(&self, problem: &Problem, runner: &Runner, source: &Source) -> Result<()> {
        let Some(file) = &self.save else { return Ok(()) };
        check_outputs(
            &[("--save", file)],
            source_files(runner, source).into_iter().chain(self.input.clone()).chain(self.spec.clone()),
        )?;
        problem.check_outputs(runner, &[("--save", file)])?;
        // `--save a.cpp b.cpp` is an easy mistake to make.
        if is_program(runner, file) {
            let error = crate::Error::tool(format!("--save would overwrite the program {}", file.display()));
            return Err(error.help("name another file for the input, for example --save small.in"));
        }
        Ok(())
    }

    fn write(&self, jury: &Jury, found: &Counterexample, facts: &mut Vec<(&str, String)>) -> Result<()> {
        if let Some(file) = &self.save {
            write_atomically(file, &found.test.input.bytes()?)?;
            facts.push(("saved", file.display().to_string()));
        }
        if self.keep {
            facts.extend(keep::keep(jury, "stress", &found.test)?.facts());
            facts.extend(lock_reminder(jury.problem)?.map(|command| ("then", command)));
        }
        Ok(())
    }

    /// The command that starts directly at the same failing input.
    fn repeat_command(&self, problem: &Problem, found: &Counterexample, size: Option<u8>) -> String {
        let mut words = vec![self.submission.to_string_lossy().into_owned()];
        words.extend(self.reference.as_ref().map(|file| format!("--reference={}", file.display())));
        words.extend(self.generator.as_ref().map(|recipe| format!("--generator={recipe}")));
        words.extend(self.spec.as_ref().map(|file| format!("--spec={}", file.display())));
        // The guided search and a generator that seeds itself differ on each run, so only a file can repeat them.
        let seeds_itself =
            |(recipe, _): (&Recipe, _)| recipe.programs().next().is_some() && !recipe.gives_seed_to_program();
        let varies = found.is_guided || self.generator.is_some() && problem.recipes().any(seeds_itself);
        match self.input.as_ref().or(self.save.as_ref().filter(|_| varies)) {
            Some(file) => words.push(format!("--input={}", file.display())),
            None => words.extend((!varies).then(|| format!("--start={}", found.number))),
        }
        words.extend(self.seed.word(problem));
        words.extend(size.filter(|&size| size != FULL_SIZE).map(|size| format!("--size={size}")));
        words
            .extend((self.time > Duration::from_secs(10)).then(|| format!("--time={}", self.time.as_secs())));
        words.extend(self.package.words().chain(self.runner.words()));
        problem.command_with("stress", words)
    }
}

/// An input that the user has, in the strict layout.
fn given_test(jury: &Jury, file: &Path) -> Result<Test> {
    let (name, mut input) = (problem::shown(file), problem::input(file)?);
    let not_valid =
        |error: crate::Error| error.in_file_if_invalid(&name).replace_fault(Fault::Invalid, Fault::Tool);
    if let Some(spec) = jury.problem.spec_of(None).filter(|_| jury.validate_by_spec(&input, None).is_err()) {
        input = Blob::new(spec.document(&input.load()?).map_err(not_valid)?.to_bytes());
    }
    let options = jury.problem.widest_options();
    jury.validate_with(&input, None, &options).map_err(not_valid)?;
    Ok(Test { name, input, answer: Blob::new(Vec::new()), group: None, options })
}

/// The command that updates the problem's lock file after a test is added, if it has a lock file.
pub(super) fn lock_reminder(problem: &Problem) -> Result<Option<String>> {
    Ok(problem.folder.file(LOCK_FILE)?.map(|_| format!("{} --update-lock", problem.command("build"))))
}

/// The full input, or null if it is too large for a report.
pub(super) fn input_json(input: &Blob) -> Result<Value> {
    const LARGEST: u64 = 1 << 20;
    Ok(if input.size() > LARGEST { Value::Null } else { json!(String::from_utf8_lossy(&input.bytes()?)) })
}

fn compile_error(source: &Source, messages: &str, as_json: bool) -> Result<Exit> {
    let (verdict, messages) = (Verdict::CompileError, printable_lines(messages.trim_end().as_bytes()));
    if as_json {
        terminal::show_json(&json!({ "path": source.name, "verdict": verdict, "message": messages }))?;
    } else {
        let verdict = Paint::Caution.on(format!("{verdict} {}", verdict.words()));
        terminal::show(&format!("{}: {verdict}\n{messages}\n", printable(source.name.as_bytes())))?;
    }
    Ok(Exit::Wrong)
}
