//! The limits that an ICPC package states, and the rule for a time limit that it does not state.

use std::time::Duration;

use super::{INI, Reader, YAML};
use crate::error::{Fault, Result};
use crate::problem::foreign::package::{LARGE_MEMORY, LARGE_TIME};
use crate::problem::{Problem, Submission, TimeLimitRule};
use crate::run::Limits;
use crate::text::show_time;
use crate::units::{parse_memory, parse_time};
use crate::verdict::Verdict;

/// The default of the format.
const OUTPUT_LIMIT: u64 = 8 << 20;
const TIME_FILE: &str = ".timelimit";

impl Reader<'_> {
    /// The first of the time limits that the package states.
    fn time_limit(&self) -> Result<Option<Duration>> {
        let package = self.package;
        let parse = |file: &str, text: &str| {
            parse_time(text.trim())
                .map_err(|error| error.with_fault(Fault::Problem).in_file(package.folder.shown(file)))
        };
        let in_yaml = self.settings.get("limits").get("time_limit").parsed(parse_time).transpose();
        let in_ini = self.ini.get("timelimit").map(|text| parse(INI, text));
        let in_file = package.folder.file(TIME_FILE)?.map(|_| parse(TIME_FILE, &package.text(TIME_FILE)?));
        let all = [(YAML, in_yaml), (INI, in_ini), (TIME_FILE, in_file)];
        let mut stated = all.into_iter().filter_map(|(file, time)| Some((file, time?)));
        let Some((first, time)) = stated.next() else { return Ok(package.defaults.limits.time()) };
        let time = time?;
        for (file, other) in stated.filter(|_| package.overrides.time_limit.is_none()) {
            if let Some(other) = package.or_warn(file, other).filter(|&other| other != time) {
                let (time, other) = (show_time(time), show_time(other));
                package.warn(format!(
                    "the time limit is {time} in {first}, but {other} in {file}; {time} is used, unless you give --time-limit"
                ));
            }
        }
        Ok(Some(time))
    }

    pub(super) fn limits(&self) -> Result<Limits> {
        let (package, stated, time) = (self.package, self.settings.get("limits"), self.time_limit()?);
        // Neither needs a warning here: the format has this default for the memory, and a rule for the time.
        let limits = package.limits(
            time.or(Some(LARGE_TIME)),
            stated.get("memory").parsed(parse_memory)?.or(Some(LARGE_MEMORY)),
        );
        Ok(Limits { output: stated.get("output").parsed(parse_memory)?.unwrap_or(OUTPUT_LIMIT), ..limits })
    }

    /// Needs the problem's submissions.
    pub(super) fn set_time_limit_rule(&self, problem: &mut Problem) -> Result<()> {
        let (package, stated) = (self.package, self.settings.get("limits"));
        if package.overrides.time_limit.is_some() || self.time_limit()?.is_some() || problem.is_output_only()
        {
            return Ok(());
        }
        let counts = |it: &&Submission| match self.is_legacy {
            true => it.is_accepted(),
            false => !it.expected.contains(&Verdict::TimeLimit) && self.may_set_time_limit(it),
        };
        let submissions = Vec::from_iter(problem.submissions.iter().filter(counts).cloned());
        if submissions.is_empty() {
            problem.limits.time = package.limits(None, Some(problem.limits.memory)).time;
            return Ok(());
        }
        let factor =
            stated.get("time_multipliers").get("ac_to_time_limit").or(|| stated.get("time_multiplier"));
        problem.time_limit_rule = Some(TimeLimitRule {
            submissions,
            factor: factor.number()?.unwrap_or(if self.is_legacy { 5.0 } else { 2.0 }).clamp(1.0, 100.0),
            resolution: stated.get("time_resolution").parsed(parse_time)?.unwrap_or(Duration::from_secs(1)),
        });
        Ok(())
    }
}
