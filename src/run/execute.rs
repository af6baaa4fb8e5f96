//! Runs a program alone, or in conversation with an interactor.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::platform::{Launch, Measured, Role};
use super::pool::{inside, put};
use super::{Conversation, End, Job, Limits, Outcome, Program, Runner};
use crate::error::{Error, Result};
use crate::files::Blob;

/// Under a lower limit, a rough peak could decide a verdict.
const TIGHT_MEMORY: u64 = 64 << 20;

impl Runner {
    /// An error is the tool's or the machine's, never the program's.
    pub(crate) fn run(&self, program: &Program, job: &Job) -> Result<Outcome> {
        let outcome = self.pool.with_worker(|worker| {
            let folder = worker.working_folder(0);
            let (measured, stdout) =
                worker.run(prepare(program, job, &folder, self.rough_peaks)?, job.stdin.as_ref())?;
            conclude(program, job, &folder, measured, stdout)
        });
        outcome.map_err(|error| error.in_file(&program.0.name))
    }

    pub(crate) fn converse(
        &self,
        solution: (&Program, &Job),
        interactor: (&Program, &Job),
    ) -> Result<Conversation> {
        self.pool.with_worker(|worker| {
            let folders = [0, 1].map(|side| worker.working_folder(side));
            let launches = [
                prepare(solution.0, solution.1, &folders[0], self.rough_peaks)?,
                prepare(interactor.0, interactor.1, &folders[1], self.rough_peaks)?,
            ];
            let ([first, second], talk) = worker.converse(launches)?;
            Ok(Conversation {
                solution: conclude(solution.0, solution.1, &folders[0], first, vec![])?,
                interactor: conclude(interactor.0, interactor.1, &folders[1], second, vec![])?,
                interactor_ended_first: talk.interactor_ended_first,
                transcript: talk.transcript,
                stall: talk.stall,
            })
        })
    }
}

fn prepare(program: &Program, job: &Job, folder: &Path, rough_peaks: bool) -> Result<Launch> {
    for name in &job.folders {
        let path = inside(folder, name)?;
        fs::create_dir_all(&path).map_err(Error::io("make", &path))?;
    }
    for (name, content) in &job.files {
        put(folder, name, content)?;
    }
    let built = &program.0;
    // No virtual machine starts in less.
    let mebibytes = (job.limits.memory >> 20).max(16).to_string();
    let command = built.command.iter().map(|word| word.replace("{memory}", &mebibytes));
    Ok(Launch {
        role: Role::Program,
        command: command.chain(job.arguments.iter().cloned()).collect(),
        environment: built.environment.clone(),
        readable: built.readable.clone(),
        limits: Limits {
            time: program.time_limit(job.limits.time),
            memory: job.limits.memory.saturating_add(built.language.memory_allowance),
            output: job.limits.output,
        },
        limit_address_space: built.language.limit_address_space,
        exact_peak: !rough_peaks || job.limits.memory < TIGHT_MEMORY,
        given: job.files.iter().map(|(_, content)| content.size()).sum(),
    })
}

fn conclude(
    program: &Program,
    job: &Job,
    folder: &Path,
    measured: Measured,
    stdout: Vec<u8>,
) -> Result<Outcome> {
    let Measured { mut end, cpu, wall, memory, stderr } = measured;
    let crashed = matches!(end, End::Exited(1..) | End::Signalled(_));
    let said = |words: &String| memchr::memmem::find(&stderr, words.as_bytes()).is_some();
    if crashed && program.0.language.out_of_memory.as_ref().is_some_and(said) {
        end = End::MemoryLimit;
    }
    let mut collected = BTreeMap::new();
    for name in &job.collect {
        let path = inside(folder, name)?;
        if fs::symlink_metadata(&path).is_ok_and(|about| about.is_file()) {
            collected.insert(name.clone(), Blob::new(fs::read(&path).map_err(Error::io("read", &path))?));
        }
    }
    Ok(Outcome { end, cpu, wall, memory, stdout: Blob::new(stdout), stderr, collected })
}
