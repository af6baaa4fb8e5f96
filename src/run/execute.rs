//! Runs a program alone, or together with an interactor.

use std::fs;
use std::path::PathBuf;

use super::folder::{inside, put, read_all};
use super::language::expand;
use super::launch::{Launch, Response};
use super::platform::{low_limit, restore_line_ends};
use super::{End, Interaction, Job, Limits, Outcome, Program, Runner, crash};
use crate::error::{Error, Result};
use crate::files::Blob;

/// With a memory limit below this, an approximate peak could change a verdict.
const LOW_MEMORY_LIMIT: u64 = 64 << 20;

/// The MiB of Java's heap that are for new objects. One array must fit in the rest.
const YOUNG_OBJECTS: u64 = 32;

impl Runner {
    /// An error comes from Cairn or the machine, never from the program.
    pub(crate) fn run(&self, program: &Program, job: &Job) -> Result<Outcome> {
        let outcome = self.pool.run(
            job.stdin.as_ref(),
            |[folder]| {
                let launch = prepare((program, job), folder, self.approximate_peaks)?;
                let fork_server = job.may_fork.then(|| self.fork_server(program, &launch)).flatten();
                Ok([Launch { fork_server, ..launch }])
            },
            |[launch], mut response| complete((program, job), launch, response.outcomes.remove(0)),
        );
        outcome.map_err(|error| error.in_file(&program.0.name))
    }

    pub(crate) fn run_interaction(
        &self,
        solution: (&Program, &Job),
        interactor: (&Program, &Job),
    ) -> Result<Interaction> {
        let prepare = |side, folder| prepare(side, folder, self.approximate_peaks);
        self.pool.run(
            None,
            |[first, second]| Ok([prepare(solution, first)?, prepare(interactor, second)?]),
            |[first, second], Response { mut outcomes, log, .. }| {
                Ok(Interaction {
                    solution: complete(solution, first, outcomes.remove(0))?,
                    interactor: complete(interactor, second, outcomes.remove(0))?,
                    interactor_ended_first: log.interactor_ended_first,
                    transcript: log.transcript,
                    stall: log.stall,
                })
            },
        )
    }
}

fn prepare((program, job): (&Program, &Job), folder: PathBuf, approximate_peaks: bool) -> Result<Launch> {
    for name in &job.folders {
        let path = inside(&folder, name)?;
        fs::create_dir_all(&path).map_err(Error::io("create", &path))?;
    }
    let built = &program.0;
    let files = || built.data.iter().chain(&job.files);
    for (name, content) in files() {
        put(&folder, name, content)?;
    }
    // No virtual machine can start with less than 16 MiB.
    let memory = (job.limits.memory >> 20).max(16);
    let sizes = [("{memory}", &*memory.to_string()), ("{heap}", &(memory + YOUNG_OBJECTS).to_string())];
    Ok(Launch {
        role: built.role,
        command: [expand(&built.command, &sizes, &[]), job.arguments.clone()].concat(),
        environment: expand(&built.environment, &sizes, &[]),
        folder,
        readable: built.readable.clone(),
        limits: Limits {
            time: program.time_limit(job.limits.time),
            memory: job.limits.memory.saturating_add(built.language.memory_allowance),
            output: job.limits.output,
        },
        limit_address_space: built.language.limit_address_space && !built.is_sanitized,
        fork_server: None,
        exact_peak: !approximate_peaks || job.limits.memory < LOW_MEMORY_LIMIT,
        initial_bytes: files().map(|(_, content)| content.size()).sum(),
    })
}

/// Adds what the worker does not know to its `outcome`.
fn complete((program, job): (&Program, &Job), launch: &Launch, mut outcome: Outcome) -> Result<Outcome> {
    let (language, stderr) = (&program.0.language, String::from_utf8_lossy(&outcome.stderr));
    let crash = language.errors().and_then(|syntax| crash::read(&stderr, syntax));
    outcome.thread_crash = crash.as_ref().filter(|it| it.in_thread).map(|it| it.error.to_owned());
    outcome.low_limit = low_limit(launch, &outcome);
    let is_out_of_memory = crash.is_some_and(|crash| crash.is_out_of_memory)
        || language.out_of_memory.iter().any(|text| stderr.contains(text));
    if is_out_of_memory && outcome.has_crashed() && matches!(outcome.end, End::Exited(_) | End::Signalled(_))
    {
        outcome.end = End::MemoryLimit;
    }
    let as_printed = |bytes| Blob::new(restore_line_ends(bytes));
    for name in &job.collect {
        let path = inside(&launch.folder, name)?;
        if name.ends_with('/') {
            let files = read_all(&path, name).map_err(Error::io("read", &path))?;
            outcome.collected.extend(files.into_iter().map(|(name, bytes)| (name, as_printed(bytes))));
        } else if fs::symlink_metadata(&path).is_ok_and(|metadata| metadata.is_file()) {
            let bytes = fs::read(&path).map_err(Error::io("read", &path))?;
            outcome.collected.insert(name.clone(), as_printed(bytes));
        }
    }
    if job.lists_files {
        let entries = fs::read_dir(&launch.folder).map_err(Error::io("read", &launch.folder))?;
        let names = entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
        let is_new = |name: &String| program.0.data.iter().chain(&job.files).all(|file| file.0 != *name);
        outcome.created = names.filter(is_new).collect();
        outcome.created.sort();
    }
    Ok(outcome)
}
