//! One self-contained page: the matrix, times against the limit, and each failure a click away.
//! It has no script, and its policy forbids any.

use super::{failure_facts, failure_place, group_scores, shared_folder, show_milliseconds};
use crate::diff::{Difference, Line};
use crate::judge::{Judged, Report, TestResult};
use crate::text::{counted, printable_lines, show_size};
use crate::verdict::Verdict;

/// Anybody's text as the content of an element or a quoted attribute, in HTML or XML.
pub(crate) fn escaped(text: &str) -> String {
    quick_xml::escape::escape(printable_lines(text.as_bytes())).into_owned()
}

/// A whole page around `body`, which is already HTML.
pub(crate) fn page(title: &str, body: &str) -> String {
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>\n{}</style>\n</head>\n<body>\n{body}</body>\n</html>\n",
        escaped(title),
        include_str!("page.css")
    )
}

pub(crate) fn judging(report: &Report) -> String {
    let accepted = report.submissions.iter().filter(|judged| judged.verdict == Verdict::Accepted).count();
    let mut body = format!(
        "<h1>{}</h1>\n<p>{accepted} of {} accepted · {} · {} · {} · seed {}</p>\n",
        escaped(&report.title),
        counted(report.submissions.len(), "submission"),
        counted(report.test_names.len(), "test"),
        show_milliseconds(report.time_limit_ms),
        show_size(report.memory_limit_bytes),
        escaped(&report.seed),
    );
    body.extend(
        report
            .confinement_warning
            .iter()
            .map(|warning| format!("<p class=\"warning\">{}</p>\n", escaped(warning))),
    );
    let (table, panels) = matrix(report, "");
    page(&format!("{}: verdicts", report.title), &format!("{body}{table}{panels}"))
}

/// The table of submissions against tests, and the panels that its links open. Their ids start
/// with `scope`, which keeps several tables on one page apart.
pub(crate) fn matrix(report: &Report, scope: &str) -> (String, String) {
    let columns: String = report
        .test_names
        .iter()
        .map(|name| format!("<th class=\"test\"><span>{}</span></th>", escaped(name)))
        .collect();
    let mut table = format!(
        "<div class=\"scroll\"><table class=\"matrix\">\n<thead><tr><th>Submission</th><th>Verdict</th><th>Score</th>\
         <th>Slowest test</th><th>Memory</th>{columns}</tr></thead>\n<tbody>\n"
    );
    let mut panels = String::new();
    let folder = shared_folder(report.submissions.iter().map(|judged| judged.path.as_str()));
    for (number, judged) in (1..).zip(&report.submissions) {
        table +=
            &row(report, judged, &judged.path[folder.len()..], &format!("{scope}s{number}"), &mut panels);
    }
    (
        table
            + "</tbody></table></div>\n<p class=\"legend\">Click a failure to see its case. A passed test fills up with its share of the time limit.</p>\n",
        panels,
    )
}

fn row(report: &Report, judged: &Judged, name: &str, row_id: &str, panels: &mut String) -> String {
    let limit = judged.time_limit_ms.unwrap_or(report.time_limit_ms).max(1);
    let percent = |cpu_ms: u64| (cpu_ms.saturating_mul(100) / limit).min(100);
    let (mut cells, mut target) = (String::new(), None);
    for (column, result) in (1..).zip(judged.row(&report.test_names)) {
        let Some(test) = result else {
            cells += "<td class=\"cell\" title=\"not run\"></td>";
            continue;
        };
        let about = escaped(&format!(
            "{}: {}, {}, {}",
            test.name,
            test.verdict,
            show_milliseconds(test.cpu_ms),
            show_size(test.memory_kib << 10)
        ));
        if test.verdict == Verdict::Accepted {
            cells += &format!(
                "<td class=\"cell AC\" style=\"--time:{}%\" title=\"{about}\"></td>",
                percent(test.cpu_ms)
            );
            continue;
        }
        let id = format!("{row_id}t{column}");
        cells += &format!(
            "<td class=\"cell {0}\" title=\"{about}\"><a href=\"#{id}\">{1}</a></td>",
            test.verdict,
            &test.verdict.code()[..1]
        );
        *panels += &panel(&id, judged, test.verdict, &format!(" on {}", failure_place(test)), &failure(test));
        target = target.or((test.verdict == judged.verdict).then_some(id));
    }
    if let Some(message) = &judged.message {
        let id = target.insert(row_id.to_owned());
        *panels += &panel(id, judged, judged.verdict, "", &format!("<pre>{}</pre>", escaped(message)));
    }
    let verdict = match target {
        Some(id) => format!("<a class=\"verdict {0}\" href=\"#{id}\">{0}</a>", judged.verdict),
        None => format!("<span class=\"verdict {0}\">{0}</span>", judged.verdict),
    };
    let time = judged.most_cpu_ms().map_or(String::new(), |cpu_ms| {
        format!(
            "<span class=\"bar\" style=\"--time:{}%\"></span>{}",
            percent(cpu_ms),
            show_milliseconds(cpu_ms)
        )
    });
    format!(
        "<tr><th>{}</th><td>{verdict}</td><td>{} <small>{}</small></td><td>{time}</td><td>{}</td>{cells}</tr>\n",
        escaped(name),
        judged.score,
        escaped(&group_scores(&judged.groups)),
        judged.most_memory_kib().map(|kib| show_size(kib << 10)).unwrap_or_default(),
    )
}

fn panel(id: &str, judged: &Judged, verdict: Verdict, place: &str, content: &str) -> String {
    format!(
        "<section class=\"panel\" id=\"{id}\"><a class=\"close\" href=\"#closed\">Close</a>\n<h2>{}</h2>\n\
         <p><span class=\"verdict {verdict}\">{verdict}</span> {}{}</p>\n{content}</section>\n",
        escaped(&judged.path),
        verdict.words(),
        escaped(place),
    )
}

fn failure(test: &TestResult) -> String {
    let facts: String = failure_facts(test)
        .iter()
        .map(|(label, text)| format!("<dt>{label}</dt><dd><pre>{}</pre></dd>\n", escaped(text)))
        .collect();
    let difference = test.failure.as_ref().and_then(|failure| failure.difference.as_ref());
    format!(
        "<p>{}</p>\n<dl>\n{facts}</dl>\n{}",
        escaped(&test.message),
        difference.map(side_by_side).unwrap_or_default()
    )
}

fn side_by_side(difference: &Difference) -> String {
    let side = |line: &Option<Line>, tag: &str| {
        let Some(Line { number, spans }) = line else { return "<td></td><td></td>".to_owned() };
        let spans = spans.iter().map(|span| {
            if span.changed { format!("<{tag}>{}</{tag}>", escaped(&span.text)) } else { escaped(&span.text) }
        });
        format!("<td>{number}</td><td>{}</td>", spans.collect::<String>())
    };
    let hunks = difference.hunks.iter().map(|hunk| {
        let rows = hunk
            .rows
            .iter()
            .map(|row| format!("<tr>{}{}</tr>\n", side(&row.expected, "ins"), side(&row.actual, "del")));
        format!("<tbody>{}</tbody>", rows.collect::<String>())
    });
    format!(
        "<table class=\"diff\"><thead><tr><th></th><th>expected</th><th></th><th>printed</th></tr></thead>\n{}</table>\n",
        hunks.collect::<String>()
    )
}
