//! The groups of a scoring problem: the folders directly under `data/secret`, or else that folder itself.

use super::data::{Case, nearest};
use super::{Reader, Yaml};
use crate::error::{Error, Result};
use crate::problem::{FULL_SCORE, Group, Scoring};

/// The indices of `data/secret` and of a group inside it, in a test's levels.
const SECRET: usize = 1;
const GROUP: usize = 2;
const LEGACY_KEYS: [&str; 4] = ["accept_score", "grader_flags", "on_reject", "range"];

/// The tests of one group, which are next to each other.
struct Members<'a> {
    cases: &'a [Case],
    level: usize,
}

/// A group, and the score that the output validator gives to a fully correct output on one of its tests.
type Scored = (Group, f64);

impl Reader<'_> {
    /// Unsupported scoring does not change the verdicts, so it gives only a warning.
    pub(super) fn groups(&self, cases: &mut [Case]) -> Result<Vec<Group>> {
        let level_of =
            |case: &Case| if case.test.sample || case.levels.len() <= GROUP + 1 { SECRET } else { GROUP };
        let folder_of = |case: &Case| case.levels[level_of(case)].0.clone();
        let all: Vec<Members> = cases
            .chunk_by(|a, b| folder_of(a) == folder_of(b))
            .map(|cases| Members { cases, level: level_of(&cases[0]) })
            .collect();
        let by_legacy_rules =
            self.is_legacy || cases.iter().any(|case| case.setting(&LEGACY_KEYS).is_present());
        let scored = if by_legacy_rules { self.legacy_groups(&all) } else { current_groups(&all) };
        let Some(scored) = self.package.or_warn("the scoring", scored) else { return Ok(Vec::new()) };

        let sizes: Vec<usize> = all.iter().map(|members| members.cases.len()).collect();
        let gives_scores =
            self.is("score") || (!self.is_legacy && !matches!(self.output_validator(), Ok(None)));
        let (mut groups, mut rest) = (Vec::new(), cases.iter_mut());
        for (size, scored) in sizes.into_iter().zip(scored) {
            for case in rest.by_ref().take(size) {
                case.test.group = scored.as_ref().map(|_| groups.len());
                case.test.options.checker_points =
                    gives_scores.then(|| scored.as_ref().map_or(0.0, |scored| scored.1));
            }
            groups.extend(scored.map(|(group, _)| group));
        }
        Ok(groups)
    }

    fn legacy_groups(&self, all: &[Members]) -> Result<Vec<Option<Scored>>> {
        let mut scored: Vec<Option<Scored>> = Vec::new();
        for members in all {
            members.reject_nested_scoring(&["accept_score", "grader_flags"])?;
            let levels = &members.cases[0].levels;
            let at = |level: usize, key| nearest(&levels[..=level], &[key]);
            let (root, own) = (at(0, "grader_flags").words()?, at(members.level, "grader_flags").words()?);
            let above = if members.level == GROUP { at(SECRET, "grader_flags").words()? } else { Vec::new() };
            let ignores_sample = root.iter().any(|flag| flag == "ignore_sample");
            if members.is_sample() && ignores_sample {
                scored.push(None);
                continue;
            }
            if mode(&above) != "sum" || (mode(&root) != "sum" && !ignores_sample) {
                return Err(Error::problem("the scores of the groups are not summed"));
            }
            if at(members.level, "reject_score").number()?.is_some_and(|score| score > 0.0) {
                return Err(Error::problem("a rejected test has a score"));
            }
            let stated = at(members.level, "accept_score").number()?;
            let each = match stated {
                None if self.is("score") => {
                    return Err(Error::problem("`accept_score` is missing, so the full score is unknown"));
                }
                stated => stated.unwrap_or(1.0),
            };
            let (points, scoring) = match mode(&own) {
                "sum" => (each * members.cases.len() as f64, Scoring::Sum),
                "avg" => (each, Scoring::Sum),
                "min" => (each, Scoring::All),
                other => return Err(Error::problem(format!("{} is scored by `{other}`", members.name()))),
            };
            let breaks =
                |level| Ok::<_, Error>(at(level, "on_reject").text()?.is_none_or(|action| action == "break"));
            if scoring == Scoring::Sum && points > 0.0 && members.cases.len() > 1 && breaks(members.level)? {
                let name = members.name();
                self.package.warn(format!(
                    "in {name}, `on_reject: break` is ignored: tests after a failed test still get points"
                ));
            }
            let (stops_after_sample, stops_after_group) = (breaks(0)?, breaks(SECRET)?);
            let stops = |name: &str| if name == "sample" { stops_after_sample } else { stops_after_group };
            let earlier = scored.iter().flatten().enumerate();
            let requires = earlier.filter(|(_, (group, _))| stops(&group.name)).map(|it| it.0).collect();
            scored.push(Some((Group::new(members.name(), points, scoring, requires), each)));
        }
        reject_ungrouped_tests(all).map(|()| scored)
    }
}

/// How the default grader combines scores. If several flags set this, the last one is used.
fn mode(flags: &[String]) -> &str {
    let is_mode = |flag: &&str| ["sum", "avg", "min", "max"].contains(flag);
    flags.iter().map(String::as_str).rfind(is_mode).unwrap_or("sum")
}

fn reject_ungrouped_tests(all: &[Members]) -> Result<()> {
    let has = |level| all.iter().any(|members| !members.is_sample() && members.level == level);
    if has(SECRET) && has(GROUP) {
        Err(Error::problem("data/secret contains both tests and groups"))
    } else {
        Ok(())
    }
}

/// A setting of 2025-09, or its form in the draft.
fn setting(group: &Yaml, key: &str, in_draft: &str) -> Yaml {
    group.get(key).or(|| group.get("scoring").get(in_draft))
}

fn current_groups(all: &[Members]) -> Result<Vec<Option<Scored>>> {
    reject_ungrouped_tests(all)?;
    let required = |members: &Members| {
        let levels = &members.cases[0].levels[SECRET..=members.level];
        let lists = levels.iter().map(|(_, group)| setting(group, "require_pass", "require_pass").words());
        Ok::<_, Error>(lists.collect::<Result<Vec<_>>>()?.concat())
    };
    let all_required = all.iter().map(required).collect::<Result<Vec<_>>>()?;
    let mut scored: Vec<Option<Scored>> = Vec::new();
    for (members, required) in all.iter().zip(&all_required) {
        if members.is_sample() {
            let is_required = all_required.iter().flatten().any(|name| name == "sample");
            scored.push(is_required.then(|| (Group::new("sample", 0.0, Scoring::All, Vec::new()), 0.0)));
            continue;
        }
        members.reject_nested_scoring(&["max_score", "score_aggregation", "scoring"])?;
        let (levels, name) = (&members.cases[0].levels, members.name());
        let aggregation = |level: usize| setting(&levels[level].1, "score_aggregation", "aggregation").text();
        if members.level == GROUP && aggregation(SECRET)?.is_some_and(|how| how != "sum") {
            return Err(Error::problem("the scores of the groups are not summed"));
        }
        let stated = setting(&levels[members.level].1, "max_score", "score").number()?;
        let points = stated.or((members.level == SECRET).then_some(FULL_SCORE));
        let points = points.ok_or_else(|| Error::problem(format!("the group {name} has no `max_score`")))?;
        let (scoring, each) = match (aggregation(members.level)?.as_deref(), members.level) {
            (Some("sum"), _) | (None, SECRET) => (Scoring::Sum, points / members.cases.len() as f64),
            (Some("pass-fail" | "min") | None, _) => (Scoring::All, points),
            (Some(other), _) => return Err(Error::problem(format!("{name} is scored by `{other}`"))),
        };
        let earlier = |needed: &String| {
            let own = needed.trim_start_matches("secret/");
            let found = scored.iter().flatten().position(|(group, _)| group.name == own);
            found.ok_or_else(|| {
                Error::problem(format!("{name} requires `{needed}`, which is not an earlier group"))
            })
        };
        let requires = required.iter().map(earlier).collect::<Result<_>>()?;
        scored.push(Some((Group::new(name, points, scoring, requires), each)));
    }
    Ok(scored)
}

impl Members<'_> {
    fn is_sample(&self) -> bool {
        self.cases[0].test.sample
    }

    fn name(&self) -> &str {
        self.cases[0].levels[self.level].0.rsplit('/').next().unwrap_or_default()
    }

    fn reject_nested_scoring(&self, keys: &[&str]) -> Result<()> {
        if self.cases.iter().any(|case| nearest(&case.levels[self.level + 1..], keys).is_present()) {
            return Err(Error::problem(format!("{} contains groups with their own scores", self.name())));
        }
        Ok(())
    }
}
