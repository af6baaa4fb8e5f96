//! Runs a submission through a package's own tree of groups.

use std::collections::HashMap;

use super::results::rounded;
use super::run::{Ran, Run, Scored};
use super::{GroupScore, TestResult};
use crate::error::{Error, Result};
use crate::jury::Test;
use crate::problem::FULL_SCORE;
use crate::problem::grading::{
    CheckerScore, GradedGroup, Grader, Grading, Member, Objective, Stop, TestScore,
};
use crate::verdict::Verdict;

/// The result of a test or of a group.
#[derive(Clone, Copy)]
struct Grade {
    verdict: Verdict,
    score: f64,
    /// The verdict of the first failed test that counts. A grader may accept the group in spite of it.
    failure: Option<Verdict>,
}

struct Walk<'a> {
    run: &'a Run<'a>,
    tests: &'a [Test],
    ran: Vec<Ran>,
    shown: Vec<GroupScore>,
    /// The groups that are not accepted, by their paths.
    failed: HashMap<&'a str, Verdict>,
}

pub(super) fn judge(run: &Run, tests: &[Test], grading: &Grading) -> Result<Scored> {
    let mut walk = Walk { run, tests, ran: Vec::new(), shown: Vec::new(), failed: HashMap::new() };
    let Grade { mut verdict, mut score, failure } = walk.group(&grading.root, true)?;
    let is_below_full = grading.root.full_score.is_some_and(|full| match grading.objective {
        Objective::HighestScore => rounded(score) < rounded(full),
        Objective::LowestScore => rounded(score) > rounded(full),
        Objective::PassFail => false,
    });
    // Kattis calls a solution that passes only some groups accepted. Cairn names the failure that cost points.
    if verdict == Verdict::Accepted && is_below_full {
        verdict = failure.unwrap_or(verdict);
    }
    if grading.objective == Objective::PassFail {
        score = if verdict == Verdict::Accepted { FULL_SCORE } else { 0.0 };
    }
    Ok(Scored { verdict: Some(verdict), score: rounded(score), groups: walk.shown, ran: walk.ran })
}

impl<'a> Walk<'a> {
    /// A group that is not `reached` does not count. Its tests run only if the user wants all tests.
    fn group(&mut self, group: &'a GradedGroup, reached: bool) -> Result<Grade> {
        let missing = group.requires.iter().find_map(|path| self.failed.get(path.as_str()).copied());
        let counts = reached && missing.is_none();
        let grades = self.members(group, counts)?;
        let mut grade = Grade { verdict: missing.unwrap_or(Verdict::Accepted), score: 0.0, failure: missing };
        if counts {
            let results = Vec::from_iter(grades.iter().map(|grade| (grade.verdict, grade.score)));
            (grade.verdict, grade.score) = self.run.jury.grade(group, &results)?;
            let counted = match &group.grader {
                Grader::Default(grader) => grader.counted(&grades),
                Grader::Custom(_) => &grades,
            };
            grade.failure = counted.iter().find_map(|grade| grade.failure);
        }
        if grade.verdict != Verdict::Accepted {
            self.failed.insert(&group.path, grade.verdict);
        }
        if group.is_shown {
            self.shown.push(GroupScore {
                name: group.name(),
                score: rounded(grade.score),
                points: group.full_score.map(rounded),
                verdict: counts.then_some(grade.verdict),
            });
        }
        Ok(grade)
    }

    /// The grades of the members, up to the one at which the group stops.
    fn members(&mut self, group: &'a GradedGroup, mut counts: bool) -> Result<Vec<Grade>> {
        let mut grades = Vec::new();
        let are_alike = |a: &Member, b: &Member| matches!((a, b), (Member::Test(..), Member::Test(..)));
        for members in group.members.chunk_by(are_alike) {
            let new = match members {
                [Member::Group(inner)] => vec![Ok(self.group(inner, counts)?)],
                _ if counts || self.run.wants_all_tests() => self.tests(group, members, counts)?,
                _ => Vec::new(),
            };
            for grade in new {
                if counts {
                    let grade = grade?;
                    counts = !stops_at(group, grade);
                    grades.push(grade);
                }
            }
        }
        Ok(grades)
    }

    fn tests(&mut self, group: &GradedGroup, members: &[Member], counts: bool) -> Result<Vec<Result<Grade>>> {
        let (mut tests, mut scores) = (Vec::new(), HashMap::new());
        for member in members {
            if let Member::Test(index, score) = member {
                tests.push((*index, &self.tests[*index]));
                scores.insert(*index, *score);
            }
        }
        let grade = |ran: &Ran| grade_of(&ran.result, scores[&ran.index]);
        let ran = self.run.tests(&tests, &|ran| !counts || grade(ran).is_ok_and(|it| stops_at(group, it)))?;
        let grades = ran.iter().map(grade).collect();
        self.ran.extend(ran);
        Ok(grades)
    }
}

fn stops_at(group: &GradedGroup, grade: Grade) -> bool {
    match group.stop {
        Stop::Never => false,
        Stop::AtRejection => grade.verdict != Verdict::Accepted,
        Stop::AtZero => grade.verdict != Verdict::Accepted && grade.score == 0.0,
        Stop::AtFullScore => group.full_score.is_some_and(|full| grade.score >= full),
    }
}

fn grade_of(result: &TestResult, rules: TestScore) -> Result<Grade> {
    let (verdict, is_accepted) = (result.verdict, result.verdict == Verdict::Accepted);
    let fault = |what: &str| Error::problem(format!("on the test {}, the checker {what}", result.name));
    let has_score = result.points.is_some() || is_accepted && result.share < 1.0;
    let score = match (rules.from_checker, result.points) {
        (CheckerScore::Forbidden, _) if has_score => {
            return Err(fault("gave a score, but the test's group is pass-fail")
                .help("give the group `score_aggregation: min` or `sum`, or fix the checker"));
        }
        (CheckerScore::Used, Some(points)) if is_accepted || rules.accepted.is_some() => points,
        _ if !is_accepted && result.share == 0.0 => rules.rejected,
        _ => match rules.accepted {
            Some(full) => full * result.share,
            None => return Err(fault("wrote no score.txt, which a group without `max_score` needs")),
        },
    };
    Ok(Grade { verdict, score, failure: (!is_accepted).then_some(verdict) })
}
