//! Tests for parsing specs, and for reading inputs strictly and leniently.

use std::collections::BTreeMap;
use std::io::{self, Read};

use super::*;
use crate::check::Files;
use crate::error::{Error, Fault};
use crate::spec::Coverage;

#[test]
fn files_pass_or_fail_with_their_reason() {
    for &(text, input, expected) in FILES {
        match (spec(text).validate(input.as_bytes(), None), expected) {
            (Ok(cases), Ok(expected)) => assert_eq!(cases, expected, "{input:?}"),
            (Err(error), Err(part)) => {
                assert!(error.to_string().contains(part), "{input:?}: {error}");
                assert_eq!(error.fault(), Fault::Invalid);
            }
            (outcome, _) => panic!("{input:?}: {outcome:?}"),
        }
    }
}

/// An assert in the rows turns their fast loop off.
#[test]
fn the_fast_loop_for_rows_gives_the_result_of_the_general_one() {
    let [fast, general] = ["", "assert x < 100"].map(|assert| {
        spec(&format!("repeat 60 {{\nx: -99..99, y: 0..1e17\n{assert}\n}}\nassert sum(x) % 2 == 0"))
    });
    let (mut random, any) = (Random::new("rows"), spec("repeat 60 { x: -99..99, y: 0..1e17 }"));
    for seed in 0..500 {
        let mut input = valid(&any, "", seed).into_bytes();
        let at = random.index(input.len());
        input[at] = *random.pick(b"09- \n\rx");
        let result =
            |spec: &Spec| spec.validate(&input[..], None).map(|_| ()).map_err(|error| error.headline());
        assert_eq!(result(&fast), result(&general));
    }
}

#[test]
fn a_repeated_value_is_pointed_at_anywhere_in_a_long_array() {
    let spec = spec("a[200]: -999..999 distinct");
    for at in 1..200 {
        let tokens =
            Vec::from_iter((0..200).map(|it| (if it == at { -99 } else { it as i64 - 99 }).to_string()));
        let error = spec.validate((tokens.join(" ") + "\n").as_bytes(), None).map(|_| ()).unwrap_err();
        assert_eq!(error.position().unwrap().column as usize, tokens[..at].join(" ").len() + 2);
    }
}

#[test]
fn invisible_bytes_are_named_and_fixed() {
    let faults: [(&[u8], &str); 12] = [
        (b"2\r\n1 2\r\n0\r\n", "carriage return"),
        (b"2\n1 2\n0\r\n", "carriage return"),
        (b"\xef\xbb\xbf2\n1 2\n0\n", "byte-order mark"),
        (b"\xff\xfe2\0\n\x001\0 \x002\0\n\x000\0\n\0", "UTF-16"),
        (b"2\n1\t2\n0\n", "a tab"),
        (b"2\n1 2 \n0\n", "trailing space"),
        (b"2\n1  2\n0\n", "extra space"),
        (b"2\n1\xc2\xa02\n0\n", "no-break space"),
        (b"2\n1\xa02\n0\n", ""),
        (b"2\n1 2\n0", "newline at the end of the last line"),
        (b"2\n1 2\n\n0\n", "empty line"),
        (b"2\n1 2\n0\n\n", "empty line"),
    ];
    let stones = spec(STONES);
    for (input, name) in faults {
        let error = stones.validate(input, None).unwrap_err();
        let fixed = stones.document(input).map(|document| document.to_bytes()).ok();
        assert!(error.message().contains(name), "{error}");
        assert_eq!(error.remedy().is_some_and(|help| help.contains("--fix")), !name.is_empty(), "{error}");
        assert_eq!(fixed.as_deref(), (!name.is_empty()).then_some(&b"2\n1 2\n0\n"[..]), "{error}");
    }
    assert!(stones.document(b"2\n1 2\n").is_err(), "a truncated file is not a layout error");
}

#[test]
fn invalid_specs_are_rejected_with_the_position() {
    let deep = format!("n: 1..{}1{}", "(".repeat(40), ")".repeat(40));
    let long = format!("k: 1..2, n: 1..k{}", "+k".repeat(300));
    let nested = format!("{}n: 1..2{}", "repeat 2 {".repeat(9), "}".repeat(9));
    for (text, part) in [
        ("", "expected a line of input"),
        ("n: 5..1", "line 1, column 4: this range is empty"),
        ("count: 1..5\na[cont]: 1..2", "did you mean `count`?"),
        ("n: 1..5\nn: 1..5", "already declared"),
        ("n: 1..1e19\nm: 1e19..1e40", "exceeds the limit of 1e36"),
        ("n: 1..5\na[n]: 1..9 distnct", "did you mean `distinct`?"),
        ("n: 1..5\nrepeat n {\n x: 1..2\n", "never closed"),
        ("n: 1..5\ntree n { u v: 1..9 }", "starts with two nodes"),
        ("cases 1..5 { n: 1..2 }", "where the cases end"),
        ("x: 0..0.5", "more decimals"),
        ("n: 1..5\nassert n = 3", "expected a comparison"),
        ("n: 1..5\na[n]: 1..9\nassert a[0] > 1", "count from 1"),
        ("repeat 2 { n: 1..5 }\nm: 1..n", "write `n[i]`"),
        ("repeat 2 { repeat 2 { n: 1..5 } }\nm: 1..n", "only inside its block"),
        ("s: [a-z]+", "needs a limit"),
        ("s: [\\d]{3}", "shorthands are not supported"),
        ("n：1..5", "expected `:`"),
        (&deep, "32 levels"),
        (&long, "200 terms"),
        (&nested, "8 deep"),
    ] {
        let error = Spec::parse(text).unwrap_err();
        assert!(error.to_string().contains(part) && error.fault() == Fault::Problem, "{text}: {error}");
    }
}

#[test]
fn a_corrupted_spec_is_rejected_or_works() {
    let mut random = Random::new("mangle");
    let mut working = 0;
    for round in 0..3000 {
        let mut text = random.pick(&ALL).as_bytes().to_vec();
        let at = random.index(text.len());
        let end = text.len().min(at + random.index(3));
        let pieces = ["", "-", "0", "9", "n", "^99", "*n", "/", "%", "\"", "[", "}", "\n", "..", "e9", "题"];
        text.splice(at..end, random.pick(&pieces).bytes());
        let Ok(spec) = Spec::parse(str::from_utf8(&text).unwrap()) else { continue };
        let is_small = spec.model.variables.iter().all(|variable| variable.widest.low < 1000);
        if is_small && let Ok(input) = generate(&spec, "size=15", round) {
            working += 1;
            spec.validate(input.as_bytes(), None)
                .unwrap_or_else(|error| panic!("{}\n{error}", spec.model.text));
        }
    }
    assert!(working > 200, "{working}");
}

#[test]
fn arithmetic_is_exact_beyond_64_bits() {
    let spec = spec("n: 1..1e18\nk: 0..min(7, n*n*n*n, 2^n - 1), m: n*n/n..n");
    assert!(spec.validate(&b"1000000000000000000\n7 1000000000000000000\n"[..], None).is_ok());
    assert!(spec.validate(&b"2\n4 2\n"[..], None).is_err());
    let undefined = super::spec("n: 0..5\nk: 0..9/n").validate(&b"0\n1\n"[..], None).unwrap_err();
    assert_eq!(undefined.fault(), Fault::Problem);
}

#[test]
fn bounds_follow_names_and_constants() {
    let trees = spec(TREES);
    assert_eq!((trees.bounds("u"), trees.bounds("x")), (Some(1..=200_000), None));
    assert_eq!((spec(STONES).case_bounds(), spec(GRID).case_bounds()), (Some(1..=10_000), None));
    let small = trees.with_constants(&BTreeMap::from([("MAX_N".into(), 10)])).unwrap();
    assert_eq!(small.bounds("n"), Some(2..=10));
    assert_ne!(small.digest(), trees.digest());
    let error = trees.with_constants(&BTreeMap::from([("MAXN".into(), 10)])).unwrap_err();
    assert_eq!(error.remedy(), Some("did you mean `MAX_N`?"));
}

#[test]
fn the_sampler_version_is_in_the_digest_and_survives_new_constants() {
    let two = spec(TREES);
    assert_ne!(two.digest(), in_format_1(TREES).digest());
    assert_eq!(two.with_constants(&BTreeMap::new()).unwrap().digest(), two.digest());
}

fn shown_cases(text: &str, input: &str) -> Result<Vec<String>> {
    let mut shown = Vec::new();
    let mut files = Files::new(input.as_bytes(), io::empty(), io::empty());
    spec(text).each_case(&mut files.input, |case| {
        shown.push(format!("{}: {case}", case.number()));
        Ok::<(), Error>(())
    })?;
    Ok(shown)
}

#[test]
fn cases_are_read_leniently_and_displayed_as_a_summary() {
    assert_eq!(
        shown_cases(STONES, "\u{feff} 3 2\t1\r\n\n3 1 9").unwrap(),
        ["1: n=3 piles=[2 1 3]", "2: n=1 piles=[9]"]
    );
    assert_eq!(shown_cases(PAIRS, &format!("101 {}", "3 5 ".repeat(101))).unwrap()[100], "101: n=3 m=5");
    assert_eq!(shown_cases("a[12]: 1..1", &"1 ".repeat(12)).unwrap(), ["1: a=[1 1 1 1 1 1 1 1 1 1 …]"]);
    assert_eq!(shown_cases(GRID, "2 1 . #").unwrap(), ["1: h=2 w=1 row=[. #]"]);
    assert_eq!(shown_cases(SALE, "3 5 0 1").unwrap_err().fault(), Fault::Invalid);
}

#[test]
fn a_failed_read_does_not_make_the_input_invalid() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("unplugged"))
        }
    }
    assert_eq!(spec(SALE).validate(b"3 5\n".chain(Broken), None).unwrap_err().fault(), Fault::Tool);
}

#[test]
fn a_document_gives_any_of_its_cases_as_a_whole_input() {
    let pairs = spec(PAIRS).document(b"3 1 2 3 4 5 6").unwrap();
    assert_eq!((pairs.cases(), pairs.with_cases(&[2, 0])), (3, b"2\n5 6\n1 2\n".to_vec()));
    assert_eq!((pairs.case_text(1), pairs.describe_case(1)), (b"3 4\n".to_vec(), "n=3 m=4".to_owned()));
    assert_eq!(spec(STONES).document(b"1 5 2 6 7 0").unwrap().with_cases(&[1]), b"2\n6 7\n0\n");
}

#[test]
fn coverage_distinguishes_dependent_bounds_from_absolute_ones() {
    let gaps = |text, inputs: &[&str]| {
        let spec = spec(text);
        let mut coverage = Coverage::new(&spec);
        inputs.iter().for_each(|input| drop(spec.validate(input.as_bytes(), Some(&mut coverage))));
        let missing: Vec<String> = coverage.missing().into_iter().map(|gap| gap.what).collect();
        (Coverage::new(&spec).missing().len(), missing.join("; "))
    };
    let (total, missing) = gaps(QUERIES, &["2 1\n0 5\n2 1 1\n", "1 1\n1000000000\ninvalid"]);
    assert_eq!(total, 16);
    assert_eq!(
        missing,
        "n = 1; n = 200000; q = 200000; a[i] = 1000000000; i = 1; i = n; x = 0; x = 1000000000; l = n; r = n; \
         a line that starts with \"1\""
    );
    assert_eq!(gaps("n: 0..9\nm: 1..min(5, n)", &["2\n2\n"]).1, "n = 9; m = 1; m = 5");
}

#[test]
fn constraints_read_like_a_statement() {
    assert_eq!(
        spec(TREES).constraints("en"),
        "- $1 \\le T \\le 10^{4}$\n- $2 \\le n \\le 2 \\cdot 10^{5}$\n- $1 \\le u, v \\le n$\n- $1 \\le w \\le 10^{9}$\n\
         - The edges form a tree\n- The sum of $n$ over all cases is at most $2 \\cdot 10^{5}$\n"
    );
    assert_eq!(
        spec(STONES).constraints("zh"),
        "- 共有 $1$ 至 $10^{4}$ 组数据\n- $1 \\le n \\le 10$\n- $1 \\le \\mathit{piles}_{i} \\le 100$\n"
    );
    let max_edges = "\\min(2 \\cdot 10^{5}, \\lfloor n \\cdot (n - 1) / 2 \\rfloor)";
    assert!(spec(GRAPH).constraints("en").contains(max_edges));
}
