//! The groups of a scoring problem: the folders directly under `data/secret`, or else that one.

use super::data::{Case, nearest};
use super::{Reader, Yaml};
use crate::error::{Error, Result};
use crate::problem::{FULL_SCORE, Group, Scoring};

/// The places of `data/secret` and of a group within it among a test's levels.
const SECRET: usize = 1;
const GROUP: usize = 2;
const LEGACY_KEYS: [&str; 4] = ["accept_score", "grader_flags", "on_reject", "range"];

/// The tests of one group, which lie together.
struct Members<'a> {
    cases: &'a [Case],
    level: usize,
}

/// A group, and the score by which the output validator would give one of its tests in full.
type Scored = (Group, f64);

impl Reader<'_> {
    /// Scores that cannot be honoured leave the verdicts as they are, and so are only a warning.
    pub(super) fn groups(&self, cases: &mut [Case]) -> Result<Vec<Group>> {
        let level_of =
            |case: &Case| if case.plan.sample || case.levels.len() <= GROUP + 1 { SECRET } else { GROUP };
        let folder_of = |case: &Case| case.levels[level_of(case)].0.clone();
        let all: Vec<Members> = cases
            .chunk_by(|a, b| folder_of(a) == folder_of(b))
            .map(|cases| Members { cases, level: level_of(&cases[0]) })
            .collect();
        let by_legacy_rules =
            self.is_legacy || cases.iter().any(|case| case.setting(&LEGACY_KEYS).is_there());
        let scored = if by_legacy_rules { self.legacy_groups(&all) } else { current_groups(&all) };
        let Some(scored) = self.package.unless_broken("the scoring", scored) else { return Ok(Vec::new()) };

        let sizes: Vec<usize> = all.iter().map(|members| members.cases.len()).collect();
        let gives_scores =
            self.is("score") || (!self.is_legacy && !matches!(self.output_validator(), Ok(None)));
        let (mut groups, mut rest) = (Vec::new(), cases.iter_mut());
        for (size, scored) in sizes.into_iter().zip(scored) {
            for case in rest.by_ref().take(size) {
                case.plan.group = scored.as_ref().map(|_| groups.len());
                case.plan.options.checker_points =
                    gives_scores.then(|| scored.as_ref().map_or(0.0, |scored| scored.1));
            }
            groups.extend(scored.map(|(group, _)| group));
        }
        Ok(groups)
    }

    fn legacy_groups(&self, all: &[Members]) -> Result<Vec<Option<Scored>>> {
        let mut scored: Vec<Option<Scored>> = Vec::new();
        for members in all {
            members.refuse_deeper(&["accept_score", "grader_flags"])?;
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
                    return Err(Error::problem("no `accept_score` says what a full score is"));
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
                    "in {name}, tests after a failed one still score here, in spite of `on_reject: break`"
                ));
            }
            let (stops_after_sample, stops_after_group) = (breaks(0)?, breaks(SECRET)?);
            let stops = |name: &str| if name == "sample" { stops_after_sample } else { stops_after_group };
            let earlier = scored.iter().flatten().enumerate();
            let requires = earlier.filter(|(_, (group, _))| stops(&group.name)).map(|it| it.0).collect();
            scored.push(Some((Group::new(members.name(), points, scoring, requires), each)));
        }
        refuse_loose_tests(all).map(|()| scored)
    }
}

/// How the default grader combines scores: its last such flag counts.
fn mode(flags: &[String]) -> &str {
    let is_mode = |flag: &&str| ["sum", "avg", "min", "max"].contains(flag);
    flags.iter().map(String::as_str).rfind(is_mode).unwrap_or("sum")
}

fn refuse_loose_tests(all: &[Members]) -> Result<()> {
    let has = |level| all.iter().any(|members| !members.is_sample() && members.level == level);
    if has(SECRET) && has(GROUP) {
        Err(Error::problem("data/secret holds both tests and groups"))
    } else {
        Ok(())
    }
}

/// A setting of 2025-09, or its form in the draft.
fn setting(group: &Yaml, key: &str, in_draft: &str) -> Yaml {
    group.get(key).or(|| group.get("scoring").get(in_draft))
}

fn current_groups(all: &[Members]) -> Result<Vec<Option<Scored>>> {
    refuse_loose_tests(all)?;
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
        members.refuse_deeper(&["max_score", "score_aggregation", "scoring"])?;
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
        self.cases[0].plan.sample
    }

    fn name(&self) -> &str {
        self.cases[0].levels[self.level].0.rsplit('/').next().unwrap_or_default()
    }

    fn refuse_deeper(&self, keys: &[&str]) -> Result<()> {
        if self.cases.iter().any(|case| nearest(&case.levels[self.level + 1..], keys).is_there()) {
            return Err(Error::problem(format!("{} has scored groups within it", self.name())));
        }
        Ok(())
    }
}
