//! Runs a Python solution, or a mutant of it, inside the harness.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::{Branch, Ending, Observation, ProbeBudget, Site};
use crate::error::Result;
use crate::files::Blob;
use crate::jury::Jury;
use crate::run::{Compiled, Job, Limits, Program, Source};

#[derive(Clone)]
pub(super) struct Harnessed {
    harness: Program,
    source: String,
    /// The compiled code that records its branches and comparisons. A mutant has none.
    code: Option<String>,
}

#[derive(Deserialize)]
struct Rewritten {
    code: String,
    branches: Vec<Branch>,
}

impl Harnessed {
    pub(super) fn traced(jury: &Jury, language: &str, text: &str) -> Result<Option<(Self, Vec<Branch>)>> {
        let harness = Source {
            language: Some(language.to_owned()),
            ..Source::in_memory("the harness", Blob::new(&include_bytes!("harness.py")[..]))
        };
        let Ok(Compiled::Ready(harness)) = jury.compile_alone(&harness) else { return Ok(None) };
        // Each page that a copy of the harness touches costs a fault, and PyPy's usual nursery has thousands.
        let harness = harness.with_variable("PYPY_GC_NURSERY", "1MB");
        // Only the main thread gets signals, and on Windows a program would run in another one.
        let harness = harness.with_variable("CAIRN_MAIN_THREAD", "1");
        let plain = Self { harness, source: text.to_owned(), code: None };
        let printed = plain.request(jury, &[], ProbeBudget::of(Duration::from_secs(5)))?;
        let rewritten = serde_json::from_slice(&printed.bytes()?).ok();
        Ok(rewritten.map(|Rewritten { code, branches }| (Self { code: Some(code), ..plain }, branches)))
    }

    pub(super) fn with_source(&self, source: String) -> Self {
        Self { harness: self.harness.clone(), source, code: None }
    }

    pub(super) fn observe(
        &self,
        jury: &Jury,
        inputs: &[&[u8]],
        budget: ProbeBudget,
    ) -> Result<Vec<Observation>> {
        let printed = self.request(jury, inputs, budget)?;
        let mut seen =
            Vec::from_iter(printed.bytes()?.split_inclusive(|&byte| byte == b'\n').map_while(observation));
        seen.truncate(inputs.len());
        // The first input took the harness down with it.
        seen.extend(seen.is_empty().then(|| Observation::without_output(Ending::Stopped, budget.each)));
        Ok(seen)
    }

    fn request(&self, jury: &Jury, inputs: &[&[u8]], budget: ProbeBudget) -> Result<Blob> {
        let request = json!({
            "source": self.source,
            "code": self.code,
            "inputs": Vec::from_iter(inputs.iter().map(|input| String::from_utf8_lossy(input))),
            "files": [&jury.problem.files.input_file, &jury.problem.files.output_file],
            "time_for_one_run": budget.each.as_secs_f64(),
            "time": budget.all.as_secs_f64(),
            "max_stopped": budget.max_stopped,
        });
        let time = budget.all + budget.each + Duration::from_millis(500);
        let limits = Limits { time, memory: jury.problem.limits.memory + (256 << 20), output: 64 << 20 };
        let stdin = Some(Blob::new(request.to_string().into_bytes()));
        Ok(jury.execute(&self.harness, &Job { stdin, ..Job::new(limits) }, false)?.stdout)
    }
}

/// A line has the ending, the microseconds, the output in hexadecimal, and nine numbers for each site.
fn observation(line: &[u8]) -> Option<Observation> {
    let mut words = str::from_utf8(line).ok()?.strip_suffix('\n')?.split(' ');
    let ending = match words.next()? {
        "finished" => Ending::Finished,
        "crashed" => Ending::Crashed,
        _ => Ending::Stopped,
    };
    let (time, output) = (Duration::from_micros(words.next()?.parse().ok()?), words.next()?);
    let output = (0..output.len() / 2).map(|at| u8::from_str_radix(output.get(2 * at..2 * at + 2)?, 16).ok());
    let sites = Site::all_of(&Vec::from_iter(words.filter_map(|word| word.parse().ok())));
    Some(Observation { ending, output: output.collect::<Option<_>>()?, time, sites })
}
