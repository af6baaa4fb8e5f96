//! What happens to the parts of a problem that a format does not support. A format lists what it
//! supports, so a new kind of problem or a new feature needs no change in any format.

use super::Export;
use crate::error::Result;
use crate::problem::{DEFAULT_LIMITS, Scoring};
use crate::text::{counted, show_size, show_time};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Feature {
    /// The time limit and the memory limit.
    Limits,
    OutputLimit,
    Statement,
    Groups,
    /// A group that scores only if other groups are passed.
    Dependencies,
    Submissions,
    /// The stored inputs and outputs that test the validator and the checker.
    ValidationCases,
    /// A problem that has one of the following cannot be exported without it.
    NamedFiles,
    Graders,
    /// The limits of single tests or groups.
    OwnLimits,
}

impl Export<'_> {
    /// Fails if the omission of something would change a verdict. Other omissions become notes or steps.
    pub(super) fn check_support(&mut self) -> Result<()> {
        let (problem, format, kind) = (self.problem, self.format, self.kind.name());
        if !format.kinds.contains(&kind) {
            return Err(self.error(format!("the format does not support {kind} problems")));
        }
        let lacks = |feature| !format.features.contains(&feature);
        for (feature, is_used, name) in [
            (Feature::NamedFiles, !problem.files.is_empty(), "named input and output files"),
            (Feature::Graders, !problem.graders.is_empty(), "graders"),
            (Feature::OwnLimits, problem.has_own_limits(), "limits for single tests or groups"),
        ] {
            if is_used && lacks(feature) {
                return Err(self
                    .error(format!("the format does not support {name}"))
                    .help("--format hydro does"));
            }
        }
        if lacks(Feature::Limits) && !problem.is_output_only() {
            let (time, memory) = (show_time(problem.limits.time), show_size(problem.limits.memory));
            self.step(format!("set the limits to {time} and {memory}"));
        }
        let is_unusual = problem.limits.output != DEFAULT_LIMITS.output || self.longest_answer() > 8 << 20;
        if lacks(Feature::OutputLimit) && is_unusual {
            let size = show_size(self.longest_answer());
            self.note(format!("the site's own output limit applies; the longest answer has {size}"));
        }
        if lacks(Feature::Statement) {
            let plain = format!("{} --format plain --out DIR", problem.command("export"));
            self.step(format!("enter the statement and the samples; `{plain}` writes them as Markdown"));
        }
        if lacks(Feature::Groups) {
            self.omit_groups();
        } else if lacks(Feature::Dependencies) {
            for group in problem.groups.iter().filter(|group| !group.requires.is_empty()) {
                self.note(format!("`{}` scores even if the groups that it requires fail", group.name));
            }
        }
        if lacks(Feature::Submissions) {
            self.omit_submissions(problem.submissions.len());
        }
        if lacks(Feature::ValidationCases) && !problem.validation_cases.is_empty() {
            self.note("the stored valid and invalid cases are omitted: the format cannot include them");
        }
        Ok(())
    }

    pub(super) fn omit_groups(&mut self) {
        if !self.problem.groups.is_empty() {
            self.note("the groups and their points are omitted, because the format has no subtasks; verdicts stay the same");
        } else if self.problem.scoring == Scoring::Sum {
            self.note("the points of each test are omitted, so the judge's own scoring applies; verdicts stay the same");
        }
    }

    pub(super) fn omit_submissions(&mut self, count: usize) {
        if count > 0 {
            self.note(format!(
                "{} omitted: the format has no place for submissions",
                counted(count, "submission")
            ));
        }
    }
}
