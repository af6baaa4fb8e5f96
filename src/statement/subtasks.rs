//! The table of a problem's groups, with their points, their constraints and their limits.

use pulldown_cmark::{Event, Tag};

use super::facts::time_limit;
use super::sections::{Section, parts};
use super::{markdown, one_line, parser};
use crate::problem::{Group, Problem, Scoring};
use crate::text::{Wording, show_size};

const PLACEHOLDER: &str = "{{subtasks}}";

/// The statement with the table in place of its placeholder. Without one, the table goes at the end of the
/// section about subtasks or after the constraints, unless the author has written a table there.
pub(super) fn insert(text: &str, problem: &Problem, language: &str, wording: Wording) -> String {
    let table = table(problem, language, wording);
    if text.contains(PLACEHOLDER) || problem.groups.is_empty() {
        return text.replace(PLACEHOLDER, &format!("\n{table}"));
    }
    let parts = parts(text);
    let has_table = |body: &str| parser(body).any(|event| matches!(event, Event::Start(Tag::Table(_))));
    let find = |section| parts.iter().find(|part| part.section == section);
    let (own, constraints) = (find(Section::Subtasks), find(Section::Constraints));
    // The statement of another judge's package may have its table anywhere.
    if own.or(constraints).is_some_and(|part| has_table(part.body))
        || problem.trust_answers && has_table(text)
    {
        return text.to_owned();
    }
    let notes =
        parts.iter().find(|part| matches!(part.section, Section::Notes(_))).map(|part| part.range.start);
    let at = own.or(constraints).map(|part| part.range.end).or(notes).unwrap_or(text.len());
    let heading = if own.is_some() { "" } else { wording.either("## Subtasks\n\n", "## 子任务\n\n") };
    format!("{}\n\n{heading}{table}\n{}", text[..at].trim_end(), &text[at..])
}

fn table(problem: &Problem, language: &str, wording: Wording) -> String {
    let tests = |group| problem.tests.iter().filter(move |test| test.group == group && !test.sample);
    if problem.groups.is_empty() {
        let count = tests(None).count();
        let is_even = tests(None).zip(tests(None).skip(1)).all(|(a, b)| a.weight == b.weight);
        return match problem.scoring {
            Scoring::All => {
                wording.either("A solution must pass every test.\n", "必须通过全部测试点才能得分。\n").into()
            }
            Scoring::Sum if is_even => wording.either(
                format!("There are {count} tests, and each is worth an equal part of 100 points.\n"),
                format!("本题共有 {count} 个测试点，各测试点等分，满分 100 分。\n"),
            ),
            Scoring::Sum => wording.either(
                format!("There are {count} tests, and each is scored separately.\n"),
                format!("本题共有 {count} 个测试点，各测试点分别计分。\n"),
            ),
        };
    }
    let (groups, mut columns) = (&problem.groups, Vec::new());
    let mut add = |heading: &'static str, is_shown: bool, cell: &dyn Fn(usize, &Group) -> String| {
        let cells = groups.iter().enumerate().map(|(index, group)| cell(index, group));
        columns.extend(is_shown.then(|| (heading, Vec::from_iter(cells))));
    };
    let (list, none) = (wording.either(", ", "，"), "—".to_owned());
    add(wording.either("Subtask", "子任务"), true, &|index, group| {
        let (number, name) = ((index + 1).to_string(), markdown::escape(&one_line(&group.name)));
        if name.trim_start_matches(char::is_alphabetic) == number {
            number
        } else {
            format!("{number} ({name})")
        }
    });
    add(wording.either("Points", "分值"), true, &|_, group| group.points.to_string());
    add(wording.either("Tests", "测试点数"), true, &|index, _| tests(Some(index)).count().to_string());
    let extra = Vec::from_iter(groups.iter().map(|group| constraints(problem, group, language, wording)));
    add(
        wording.either("Additional constraints", "附加限制"),
        extra.iter().any(|it| !it.is_empty()),
        &|index, _| {
            if extra[index].is_empty() {
                wording.either("none", "无").into()
            } else {
                extra[index].join(list)
            }
        },
    );
    let limits = |index| problem.limits_of_group(Some(index));
    let differs = |has: fn(&Group) -> bool| groups.iter().any(has);
    add(
        wording.either("Time limit", "时间限制"),
        differs(|it| it.limits.time_limit_ms.is_some()),
        &|index, _| time_limit(limits(index), wording),
    );
    add(
        wording.either("Memory limit", "内存限制"),
        differs(|it| it.limits.memory_limit_bytes.is_some()),
        &|index, _| show_size(limits(index).memory),
    );
    add(wording.either("Requires", "依赖"), differs(|it| !it.requires.is_empty()), &|_, group| {
        let numbers = Vec::from_iter(group.requires.iter().map(|index| (index + 1).to_string()));
        if numbers.is_empty() { none.clone() } else { numbers.join(list) }
    });
    let rule = |scoring| match scoring {
        Scoring::All => wording.either("all tests together", "捆绑测试"),
        Scoring::Sum => wording.either("each test", "按测试点计分"),
    };
    let is_mixed = groups.iter().any(|group| group.scoring != groups[0].scoring);
    add(wording.either("Scored by", "计分方式"), is_mixed, &|_, group| rule(group.scoring).to_owned());

    let row = |cells: Vec<&str>| format!("| {} |\n", cells.join(" | "));
    let mut text = match groups[0].scoring {
        _ if is_mixed => "",
        Scoring::All => wording.either(
            "To get the points of a subtask, a solution must pass all its tests.\n\n",
            "本题采用捆绑测试：通过一个子任务的全部测试点，才能得到该子任务的分数。\n\n",
        ),
        Scoring::Sum => wording.either("Each test is scored separately.\n\n", "各测试点分别计分。\n\n"),
    }
    .to_owned();
    text += &(row(columns.iter().map(|column| column.0).collect()) + &row(vec![":-:"; columns.len()]));
    text.extend((0..groups.len()).map(|index| row(columns.iter().map(|column| &*column.1[index]).collect())));
    text
}

/// The constraints that the group has and the problem has not, and then its description.
fn constraints(problem: &Problem, group: &Group, language: &str, wording: Wording) -> Vec<String> {
    let [usual, own] = [&problem.spec, &group.spec]
        .map(|spec| spec.as_ref().map(|it| it.constraints(wording.code())).unwrap_or_default());
    let added = own.lines().filter(|item| usual.lines().all(|other| other != *item));
    let description =
        [language, wording.code(), ""].into_iter().find_map(|code| group.descriptions.get(code));
    let items = added.map(|item| item.trim_start_matches("- ")).chain(description.map(String::as_str));
    items.map(|item| in_cell(&one_line(item))).collect()
}

/// A `|` would end the cell, even in a formula.
pub(super) fn in_cell(item: &str) -> String {
    let (mut text, mut copied) = (String::new(), 0);
    for (_, range) in
        parser(item).into_offset_iter().filter(|(event, _)| matches!(event, Event::InlineMath(_)))
    {
        text += &item[copied..range.start].replace('|', "\\|");
        text += &item[range.clone()].replace("\\|", "\\Vert{}").replace('|', "\\vert{}");
        copied = range.end;
    }
    text + &item[copied..].replace('|', "\\|")
}
