//! Expresses a package's tree of groups as plain groups, which are all that other formats can hold.

use super::grading::{
    Aggregation, CheckerScore, GradedGroup, Grader, Grading, Member, Objective, Stop, TestScore, VerdictRule,
};
use super::{Group, Problem, Scoring};
use crate::error::{Error, Result};

/// A result, or the reason why plain groups would give other scores.
type Plain<T> = Result<T, String>;

#[derive(Default)]
struct Flattened<'a> {
    /// Each plain group with the group of the tree that it comes from.
    groups: Vec<(Group, &'a GradedGroup)>,
    /// A difference in the scores that is small enough to keep the groups.
    difference: Option<String>,
}

impl Problem {
    /// Sets the package's own rules. If plain groups can express them, it sets those too.
    pub(super) fn set_grading(&mut self, mut grading: Grading) {
        let mut flat = Flattened::default();
        let added = match grading.objective {
            Objective::HighestScore => flat.add(&grading.root, 1.0, Vec::new()),
            Objective::LowestScore => Err("a lower score is better".to_owned()),
            Objective::PassFail => Err("its rules may accept a solution that fails a test".to_owned()),
        };
        if added.is_ok() {
            self.groups.clear();
            for (group, original) in flat.groups {
                for (test, score) in original.all_tests() {
                    let weight = score.full.filter(|_| group.scoring == Scoring::Sum && !is_even(original));
                    self.tests[test].group = Some(self.groups.len());
                    self.tests[test].weight = weight.unwrap_or(1.0);
                }
                self.groups.push(group);
            }
        }
        grading.loss = added.err().or(flat.difference);
        self.grading = Some(grading.into());
    }

    /// Drops the package's own rules, for a command that writes the problem in another format. It returns a
    /// warning if scores change, and fails if a grader could change a verdict.
    pub(crate) fn use_plain_groups(&mut self, command: &str) -> Result<Option<String>> {
        let Some(grading) = self.grading.take() else { return Ok(None) };
        if grading.grader.is_some() {
            let name = &self.name;
            return Err(Error::problem(format!(
                "cannot {command} {name}: a custom grader decides its results"
            ))
            .help("use the package as it is; `cairn judge` and `cairn verify` run its grader"));
        }
        let has_program = self.interactor.is_some() || self.checker_program().is_some();
        for (test, score) in grading.root.all_tests().into_iter().filter(|_| has_program) {
            let test = &mut self.tests[test];
            if test.group.is_some() && score.from_checker == CheckerScore::Used {
                test.options.checker_points = test.options.checker_points.or(score.full);
            }
        }
        let result =
            if self.groups.is_empty() { "becomes a pass-fail problem" } else { "may give other scores" };
        Ok(grading.loss.as_ref().map(|reason| format!("{} {result}, because {reason}", self.name)))
    }
}

fn is_even(group: &GradedGroup) -> bool {
    group.all_tests().windows(2).all(|pair| pair[0].1.full == pair[1].1.full)
}

impl<'a> Flattened<'a> {
    /// The group's score counts `scale` times, and only if the plain groups in `requires` are passed.
    fn add(&mut self, group: &'a GradedGroup, scale: f64, mut requires: Vec<usize>) -> Plain<()> {
        let name = group.name();
        let Grader::Default(grader) = &group.grader else {
            return Err(format!("a custom grader scores {name}"));
        };
        requires.extend(group.requires.iter().flat_map(|path| self.within(path)));
        requires.sort_unstable();
        requires.dedup();
        if group.members.iter().all(|member| matches!(member, Member::Test(..))) {
            return self.add_tests(group, grader.score, scale, requires);
        }
        let counted = grader.counted(&group.members).len();
        let scale = match grader.score {
            Aggregation::Sum => scale,
            _ if counted == 1 || grader.score == Aggregation::Average => scale / counted as f64,
            _ => return Err(format!("the scores of the groups in {name} are not summed")),
        };
        for (index, member) in group.members.iter().enumerate() {
            let Member::Group(inner) = member else {
                return Err(format!("{name} contains both tests and groups"));
            };
            let counts = index + counted >= group.members.len();
            let stops = group.stop == Stop::AtRejection && can_be_rejected(inner);
            if inner.path != "sample" || inner.is_shown || stops {
                self.add(inner, if counts { scale } else { 0.0 }, requires.clone())?;
            }
            requires.extend(if stops { self.within(&inner.path) } else { Vec::new() });
        }
        Ok(())
    }

    fn add_tests(
        &mut self,
        group: &'a GradedGroup,
        aggregation: Aggregation,
        scale: f64,
        requires: Vec<usize>,
    ) -> Plain<()> {
        let (name, tests) = (group.name(), group.all_tests());
        let points = if scale == 0.0 { Some(0.0) } else { group.best_of_members() };
        let points = scale * points.ok_or_else(|| format!("the tests of {name} have no full score"))?;
        let is_unusual = |(_, score): &(usize, TestScore)| score.rejected != 0.0;
        if points < 0.0 || scale > 0.0 && tests.iter().any(is_unusual) {
            return Err(format!("in {name}, a rejected test has a score or a score is negative"));
        }
        let matters = points > 0.0 && tests.len() > 1;
        let scoring = match aggregation {
            Aggregation::Sum | Aggregation::Average => Scoring::Sum,
            Aggregation::Max if matters => return Err(format!("{name} is scored by its best test")),
            Aggregation::Min if !is_even(group) => {
                return Err(format!("the tests of {name} differ in points"));
            }
            Aggregation::Min | Aggregation::Max => Scoring::All,
        };
        if matters && scoring == Scoring::Sum && group.stop != Stop::Never {
            self.difference = Some(format!("in {name}, the tests after a failed test will get points too"));
        }
        self.groups.push((Group::new(&name, points, scoring, requires), group));
        Ok(())
    }

    /// The plain groups that come from the group with this path.
    fn within(&self, path: &str) -> Vec<usize> {
        let is_within =
            |own: &str| own.strip_prefix(path).is_some_and(|it| it.is_empty() || it.starts_with('/'));
        (0..self.groups.len()).filter(|&index| is_within(&self.groups[index].1.path)).collect()
    }
}

fn can_be_rejected(group: &GradedGroup) -> bool {
    !matches!(&group.grader, Grader::Default(grader) if grader.verdict == VerdictRule::AlwaysAccept)
}
