//! A package's own rules for scoring: a tree of groups, each of which combines the results of its members.

use crate::run::Source;

pub(crate) struct Grading {
    /// Every test is in this tree exactly once.
    pub(crate) root: GradedGroup,
    /// The program of the groups whose grader is [`Grader::Custom`].
    pub(crate) grader: Option<Source>,
    pub(crate) objective: Objective,
    /// Why the problem's plain groups do not give the same scores as the tree, if they do not.
    pub(super) loss: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Objective {
    HighestScore,
    LowestScore,
    /// The tree decides only the verdict.
    PassFail,
}

#[derive(Debug)]
pub(crate) struct GradedGroup {
    /// Such as `secret/small`.
    pub(crate) path: String,
    pub(crate) members: Vec<Member>,
    pub(crate) grader: Grader,
    pub(crate) stop: Stop,
    /// The paths of earlier groups. Unless they are all accepted, this group is not run and scores 0.
    pub(crate) requires: Vec<String>,
    /// A score outside these bounds is an error in the problem.
    pub(crate) range: (f64, f64),
    /// The best score, if the package states it or it follows from the rules.
    pub(crate) full_score: Option<f64>,
    /// Whether reports show its score.
    pub(crate) is_shown: bool,
}

#[derive(Debug)]
pub(crate) enum Member {
    /// An index into the problem's tests.
    Test(usize, TestScore),
    Group(GradedGroup),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TestScore {
    /// The score of an accepted output without points from the checker. If it is `None`, the checker must
    /// give points.
    pub(crate) accepted: Option<f64>,
    pub(crate) rejected: f64,
    pub(crate) from_checker: CheckerScore,
    /// The most that the test can score, if the package says so.
    pub(super) full: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CheckerScore {
    Used,
    Ignored,
    /// It is an error in the problem if the checker gives one.
    Forbidden,
}

/// When the remaining members of a group are skipped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stop {
    Never,
    AtRejection,
    AtZero,
    AtFullScore,
}

#[derive(Debug)]
pub(crate) enum Grader {
    Default(DefaultGrader),
    /// The package's program, with these arguments.
    Custom(Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct DefaultGrader {
    pub(crate) score: Aggregation,
    pub(crate) verdict: VerdictRule,
    pub(crate) accepts_if_any_accepted: bool,
    /// Only the last member counts, which is `secret`.
    pub(crate) ignores_sample: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Aggregation {
    Sum,
    Average,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum VerdictRule {
    WorstError,
    FirstError,
    AlwaysAccept,
}

impl TestScore {
    /// A test that is worth these points, of which the checker may give a part.
    pub(super) fn out_of(points: f64) -> Self {
        let full = Some(points);
        Self { accepted: full, rejected: 0.0, from_checker: CheckerScore::Used, full }
    }
}

impl GradedGroup {
    /// A group whose verdict is its first error, and which has no bounds and requires nothing.
    pub(super) fn new(path: &str, score: Aggregation, stop: Stop, members: Vec<Member>) -> Self {
        let verdict = VerdictRule::FirstError;
        let grader = DefaultGrader { score, verdict, accepts_if_any_accepted: false, ignores_sample: false };
        Self {
            path: path.to_owned(),
            members,
            grader: Grader::Default(grader),
            stop,
            requires: Vec::new(),
            range: (f64::NEG_INFINITY, f64::INFINITY),
            full_score: None,
            is_shown: false,
        }
    }

    /// Its path within `secret`, as one word.
    pub(crate) fn name(&self) -> String {
        self.path.strip_prefix("secret/").unwrap_or(&self.path).replace('/', "-")
    }

    /// The best score that follows from those of the members, if they all have one.
    pub(super) fn best_of_members(&self) -> Option<f64> {
        let Grader::Default(grader) = &self.grader else { return None };
        let full = |member: &Member| match member {
            Member::Test(_, score) => score.full,
            Member::Group(group) => group.full_score,
        };
        Some(grader.score.of(&grader.counted(&self.members).iter().map(full).collect::<Option<Vec<_>>>()?))
    }

    /// Its tests at any depth.
    pub(super) fn all_tests(&self) -> Vec<(usize, TestScore)> {
        let of_member = |member: &Member| match member {
            Member::Test(index, score) => vec![(*index, *score)],
            Member::Group(group) => group.all_tests(),
        };
        self.members.iter().flat_map(of_member).collect()
    }
}

impl DefaultGrader {
    /// The members, or the results of members, that count.
    pub(crate) fn counted<'a, T>(&self, members: &'a [T]) -> &'a [T] {
        if self.ignores_sample { &members[members.len().saturating_sub(1)..] } else { members }
    }
}

impl Aggregation {
    pub(crate) fn of(self, scores: &[f64]) -> f64 {
        let each = scores.iter().copied();
        match self {
            Self::Sum => each.sum(),
            Self::Average => each.sum::<f64>() / scores.len().max(1) as f64,
            Self::Min => each.reduce(f64::min).unwrap_or(0.0),
            Self::Max => each.reduce(f64::max).unwrap_or(0.0),
        }
    }
}
