//! Tests of the rows, the diagnoses and the two views of a diff.

use unicode_width::UnicodeWidthStr;

use super::*;
use crate::random::Random;

fn with(options: &Options, expected: impl AsRef<[u8]>, actual: impl AsRef<[u8]>) -> Difference {
    compare(&Blob::new(expected.as_ref().to_vec()), &Blob::new(actual.as_ref().to_vec()), options).unwrap()
}

/// An empty name means no checker.
fn under(checker: &str, expected: impl AsRef<[u8]>, actual: impl AsRef<[u8]>) -> Difference {
    let checker = Standard::parse(&checker.split(' ').collect::<Vec<_>>()).ok();
    with(&Options { checker, ..Options::default() }, expected, actual)
}

fn rows(difference: &Difference) -> impl Iterator<Item = &Row> {
    difference.hunks.iter().flat_map(|hunk| &hunk.rows)
}

/// The rows that differ, as `3:a [b] / 3:a [c]`.
fn changes(difference: &Difference) -> Vec<String> {
    let span = |span: &Span| if span.changed { format!("[{}]", span.text) } else { span.text.clone() };
    let line = |line: &Option<Line>| {
        line.as_ref().map_or("-".to_owned(), |line| {
            format!("{}:{}", line.number, line.spans.iter().map(span).collect::<String>())
        })
    };
    let differing = rows(difference).filter(|row| row.kind != Kind::Same);
    differing.map(|row| format!("{} / {}", line(&row.expected), line(&row.actual))).collect()
}

fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

#[test]
fn the_checker_decides_which_rows_are_equal() {
    let cases: &[(&str, &str, &str, &[&str])] = &[
        ("", "a b c\n", "a x c\n", &["1:a [b] c / 1:a [x] c"]),
        ("", "1\n2\n", "1 \n2", &["1:1 / 1:1[·]", "2:2[\\n] / 2:2"]),
        ("", "1\n", "1\r\n", &["1:1 / 1:1[\\r]"]),
        ("", "1\n", "1\0\x1b\n", &["1:[1] / 1:[1\\0\\x1b]"]),
        ("", "1\n2\n3\n", "1\nn=5\n2\n3\n", &["- / 2:[n=5]"]),
        ("", "0\n1\n0\n1\n1\n", "1\n0\n0\n1\n1\n", &["1:[0] / 1:[1]", "2:[1] / 2:[0]"]),
        ("exact", "1\n2\n", "\u{feff}1\r\n3\r\n\r\n", &["2:[2] / 2:[3]"]),
        ("tokens", "1\n2\n3\n4\n", "1 2 9 4", &["3:[3] / 1:[9]"]),
        ("tokens", "1\n2\n3\n4\n", "1 2 3", &["4:[4] / -"]),
        ("tokens", "1 2\n3\n", "1  2 7\n\n3\n", &["1:1 2 / 1:1  2 [7]"]),
        ("lines", "1 2\n3\n", "1\n2 3\n", &["1:1 [2] / 1:1", "2:3 / 2:[2] 3"]),
        ("kattis", "Yes\nNo\n", "YES\nYES\n", &["2:[No] / 2:[YES]"]),
        ("float 1e-3", "1.0 2.0\n3.0\n", "1.0001 2.1\n3.0002\n", &["1:1.0 [2.0] / 1:1.0001 [2.1]"]),
        ("set-per-line", "1 2\n3 4 5\n", "2 1\n5 3 3\n", &["2:3 [4] 5 / 2:5 3 [3]"]),
        ("unordered-lines", "a\nb\nc\n", "c\nx\na\n", &["2:[b] / -", "- / 2:[x]"]),
        ("uncmp", "1 2 3\n", "3\n1\n", &["1:[2] / -"]),
    ];
    for (checker, expected, actual, wanted) in cases {
        assert_eq!(changes(&under(checker, expected, actual)), *wanted, "{checker}: {expected:?} {actual:?}");
    }
    assert!(under("tokens", "1\n2\n", "1 2").same);
}

#[test]
fn each_diagnosis_fits_its_case() {
    let cases: &[(&str, &[u8], &str)] = &[
        ("1\n", b" \n", "the output is empty"),
        ("1\n", b"\xff\xfe1\0\n\0", "the output is UTF-16"),
        ("1\n", b"\xef\xbb\xbf1\n", "the output starts with a byte-order mark"),
        ("1\n", b"1", "only white space differs: the output has no final line break"),
        ("1\n2\n", b"1\r\n2\r\n", "the output ends its lines with CRLF"),
        ("1\n2\n", b"1 \n2\n", "spaces at the end of a line"),
        ("1 2\n", b"1\t2\n", "the spacing within lines"),
        ("1\n2\n", b"1\n\n2\n", "differs: blank lines"),
        ("1\n2\n", b"1 2\n", "the line breaks are in different places"),
        ("Yes\n", b"YES\n", "only letter case differs"),
        ("first\nsecond\nfirst\n", b"first\nsec", "stops early, after 2 of 3 lines"),
        ("1 2 3\n", b"1 2\n", "stops early, after 2 of 3 tokens"),
        ("1\n2\n", b"1\n2\n0\n", "correct except for 1 extra line at the end, from line 3: \"0\""),
        ("1\n2\n", b"x=4\n1\nx=5\n2\n", "2 extra lines, perhaps debug output, from line 1: \"x=4\""),
        ("1 2\n", b"1\xc2\xa02\n", "an invisible character: a no-break space"),
        ("3 4 5\n", b"5 4 3\n", "the same values are in a different order"),
        ("3\n9000000000000000000\n", b"4\n9000000000000000001\n", "2 numbers are off by 1, too large"),
        ("0.5 2\n", b"0.501 1.9995\n", "2 numbers are off by up to 1.00e-3"),
        ("0.5\n", b"0.500\n", "1 number is equal in value"),
    ];
    for (expected, actual, wanted) in cases {
        let diagnosis = under("", expected, actual).diagnosis.unwrap_or_default();
        assert!(diagnosis.contains(wanted), "{diagnosis:?} should say {wanted:?}");
    }
    assert_eq!(under("", "first\n", "second\n").diagnosis, None);
    assert_eq!(under("", "1".repeat(30), "1".repeat(29) + "2").diagnosis, None);
    assert!(under("ncmp", "x\n", "1\n").diagnosis.unwrap().contains("jury's answer"));
}

#[test]
fn both_views_show_numbers_labels_and_context() {
    let labeller = |line| Some(format!("case {line}\x07"));
    let options = Options { labeller: Some(&labeller), context: 1, ..Options::default() };
    let difference = with(&options, "a\nb\n10 20 30 40\nd\ne\nf\ng\n", "a\nb\n10 20 31 40\nd\ne\nf\n");
    let unified = "\
@@ -2,3 +2,3 @@
  2 2 | b
case 3\\x07
- 3   | 10 20 30 40
      |       ^^
+   3 | 10 20 31 40
      |       ^^
  4 4 | d
@@ -6,2 +6,1 @@
  6 6 | f
case 7\\x07
- 7   | g
";
    assert_eq!(plain(&difference.unified()), unified);
    let side_by_side = "   expected          actual
2  b              2  b
case 3\\x07
3  10 20 30 40  | 3  10 20 31 40
4  d              4  d
⋮
6  f              6  f
case 7\\x07
7  g            <
";
    assert_eq!(plain(&difference.side_by_side(80)), side_by_side);
}

#[test]
fn a_change_in_the_middle_of_a_long_line_or_token_is_shown() {
    for filler in ["7 ", "7", "石"] {
        let line = |middle| format!("{0}{middle}{0}\n", filler.repeat(50_000));
        let difference = under("", line("left"), line("right"));
        for view in [difference.unified(), difference.side_by_side(80)].map(|view| plain(&view)) {
            assert!(view.contains("left") && view.contains("right") && view.len() < 700, "{view}");
        }
        assert!(plain(&difference.side_by_side(60)).lines().all(|line| line.width() <= 60));
    }
}

#[test]
fn outputs_that_differ_everywhere_give_a_bounded_difference() {
    let lines =
        |count: u32, step: u32| (0..count).map(|at| format!("{}\n", at * step + step)).collect::<String>();
    for checker in ["", "tokens", "unordered-lines"] {
        let difference = under(checker, lines(30_000, 2), lines(20_000, 7));
        assert!(difference.truncated);
        assert_eq!(changes(&difference).len(), Options::default().limit);
    }
}

#[test]
fn the_rows_contain_both_files_and_mark_exactly_the_lines_that_differ() {
    let mut random = Random::new("diff rows");
    let options = Options { context: 100, limit: 100, ..Options::default() };
    for _ in 0..500 {
        let mut file =
            || (0..random.int(0..=25)).map(|_| *random.pick(&["0", "1", "1 0", ""])).collect::<Vec<_>>();
        let files = [file(), file()];
        let [expected, actual] =
            files.each_ref().map(|lines| lines.iter().map(|line| format!("{line}\n")).collect::<String>());
        let difference = with(&options, &expected, &actual);
        assert_eq!(difference.same, expected == actual);
        let mut rebuilt = [Vec::new(), Vec::new()];
        for row in rows(&difference) {
            let texts = [(0, &row.expected), (1, &row.actual)].map(|(side, line)| {
                let line = line.as_ref()?;
                let shown: String = line.spans.iter().map(|span| span.text.as_str()).collect();
                rebuilt[side].push(shown.replace('·', " ").replace("\\n", ""));
                assert_eq!(line.number, rebuilt[side].len() as u64);
                rebuilt[side].last().cloned()
            });
            assert_eq!(row.kind == Kind::Same, texts[0] == texts[1]);
        }
        assert!(difference.same || rebuilt == files, "{expected:?} {actual:?}");
    }
}

#[test]
fn any_bytes_under_any_checker_are_explained_safely() {
    let mut random = Random::new("diff bytes");
    let parts: [&[u8]; 12] = [
        b"1",
        b"2.5",
        b"yes",
        b" ",
        b" ",
        b"\n",
        b"\n",
        b"\r",
        b"\x0c",
        b"\x1b",
        b"\xe7\x9f",
        b"\xef\xbb\xbf",
    ];
    for _ in 0..3000 {
        let mut file =
            |most| (0..random.int(0..=most)).flat_map(|_| *random.pick(&parts)).copied().collect::<Vec<_>>();
        let (shared, long) = (file(8), b"3 ".repeat(file(3).len() * 30));
        let [expected, actual] = [file(6), file(6)].map(|own| [&shared[..], &long, &own].concat());
        let checker = match *random.pick(Standard::NAMES) {
            "float" => "float 1e-6",
            "kattis" => *random.pick(&["kattis", "kattis space_change_sensitive", ""]),
            name => name,
        };
        let difference = under(checker, &expected, &actual);
        assert!(difference.same || !difference.hunks.is_empty() || difference.diagnosis.is_some());
        let mut spans = difference.lines().flat_map(|line| &line.spans);
        assert!(spans.all(|span| !span.text.contains(char::is_control)));
        let numbered = rows(&difference).flat_map(|row| &row.actual).count();
        for view in [difference.unified(), difference.side_by_side(random.index(90))] {
            assert!(view.lines().count() >= numbered);
        }
    }
}
