//! What each rule accepts, generates, shrinks to and says in a statement.

use std::collections::BTreeSet;

use super::shrinking::shrinks_to;
use super::{generate, in_format_1, spec, valid};
use crate::spec::Coverage;

/// A spec, the form of its inputs, the characters for each `?` in that form, and how many of those inputs are
/// valid. The counts are known sequences, or were counted by hand.
const TINY: &[(&str, &str, &str, usize)] = &[
    ("repeat 3 { t: 1..4 increasing, v: 1..2 }", "? ?/? ?/? ?/", "1234", 32),
    ("repeat 2 {\nx y: 0..1\ndistinct x y\n}", "? ?/? ?/", "01", 12),
    ("repeat 2 { s: [ab]{2} decreasing }", "??/??/", "ab", 6),
    ("graph 3 3 directed {\nu v: 1..3\nassert u != v\n}", "? ?/? ?/? ?/", "123", 216),
    ("graph 3 3 directed strongly connected { u v: 1..3 }", "? ?/? ?/? ?/", "123", 12),
    ("graph 3 2 directed path 1 3 { u v: 1..3 }", "? ?/? ?/", "123", 19),
    ("graph 3 3 bipartite { u v: 1..3 }", "? ?/? ?/? ?/", "123", 168),
    ("graph 4 2 forest { u v: 1..4 }", "? ?/? ?/", "1234", 120),
    ("graph 3 2 directed acyclic { u v: 1..3 }", "? ?/? ?/", "123", 30),
    ("tree 3 { u v: 1..3 }", "? ?/? ?/", "123", 24),
    ("grid 2 3 connected '.' { row: [.#]{3} }", "???/???/", ".#", 41),
    ("repeat 2 { row: [.S]{2} }\nsum count(row, 'S') == 1", "??/??/", ".S", 4),
    ("a[3]: 0..3\nsum a == 3", "? ? ?/", "0123", 10),
    ("a[3]: 0..2\nsum a >= 1", "? ? ?/", "012", 26),
    ("p[4]: permutation\nassert all i in 1..4: p[i] != i", "? ? ? ?/", "1234", 9),
    ("s: brackets {8}", "????????/", "()", 14),
    ("polygon 3 convex { x y: 0..1 }", "? ?/? ?/? ?/", "01", 12),
    ("polygon 4 simple { x y: 0..1 }", "? ?/? ?/? ?/? ?/", "01", 8),
    ("x y: 0 | 3..4", "? ?/", "01234", 9),
    ("a[3]: 1..3\nassert any i in 1..3: a[i] == 2", "? ? ?/", "123", 19),
    ("a[5]: 1..3\nassert all i in 2..5: a[i] != a[i-1]", "? ? ? ? ?/", "123", 48),
    ("repeat 3 as i {\nx: 1..3\nassert i == 1 or x != x[i-1]\n}\nassert x[3] != x[1]", "?/?/?/", "123", 6),
    ("w[2]: [ab]{2} distinct", "?? ??/", "ab", 12),
    ("\"A\" ~ k: [01]{2}, h: 0..2 width 2", "A?? 0?/", "0123", 12),
    ("p: 0..0.2 decimals 0..1", "0.?/", "0123", 3),
    ("a: digits 2..2 signed", "-??/", "0123456789", 90),
    ("n k: 1..9\nassert k*k == n", "? ?/", "0123456789", 3),
];

#[test]
fn the_plain_generator_reaches_every_valid_input_of_a_tiny_spec() {
    for &(text, form, characters, count) in TINY {
        let filled = |inputs: Vec<String>, _| {
            let each = |input: String| {
                characters.chars().map(move |character| input.replacen('?', &character.to_string(), 1))
            };
            inputs.into_iter().flat_map(each).collect()
        };
        let (spec, all) = (spec(text), form.matches('?').fold(vec![form.replace('/', "\n")], filled));
        let mut missing = BTreeSet::from_iter(
            all.into_iter().filter(|input| spec.validate(input.as_bytes(), None).is_ok()),
        );
        assert_eq!(missing.len(), count, "{text}");
        let _ = (0..20_000).find(|&seed| missing.remove(&valid(&spec, "", seed)) && missing.is_empty());
        assert!(missing.is_empty(), "{text}: {missing:?}");
    }
}

#[test]
fn a_violation_names_the_rule_and_the_values() {
    for (text, input, part) in [
        ("repeat 2 { t: 1..9 increasing }", "3/3/", "found t[2] = 3 after 3"),
        ("repeat 2 {\nx y: 0..9\ndistinct x y\n}", "1 2/1 2/", "found (x, y)[2] = (1, 2) again"),
        ("graph 2 1 directed strongly connected { u v: 1..2 }", "1 2/", "no path from 2 to 1"),
        ("graph 3 1 path 1 3 { u v: 1..3 }", "1 2/", "no path between 1 and 3"),
        ("graph 3 3 bipartite { u v: 1..3 }", "1 2/2 3/3 1/", "the edge 3 1 closes a cycle of odd length"),
        ("graph 3 2 forest { u v: 1..3 }", "1 2/2 1/", "the edge 2 1 closes a cycle"),
        ("grid 2 2 connected '.' { row: [.#]{2} }", ".#/#./", "from row 1, column 1 to row 2, column 2"),
        ("p: 0..1 decimals 0..2", "0.125/", "with 0 to 2 decimals"),
        ("a: 0..2^64-1", "18446744073709551616/", "a in 0..18446744073709551615"),
        ("a: digits 1..9 signed", "-0/", "without a leading zero or -0"),
        ("repeat 2 { row: [.S]{2} }\nsum count(row, 'S') == 1", "../../", "the sum is 0"),
        ("p[3]: permutation", "1 3 1/", "p[3] = 1 again"),
        ("s: brackets {4}", "())(/", "position 3 closes nothing"),
        ("polygon 3 convex { x y: 0..9 }", "0 0/0 1/1 0/", "turns clockwise at vertex 1"),
        ("polygon 5 convex { x y: -9..9 }", "0 5/-3 -4/5 2/-5 2/3 -4/", "goes round more than once"),
        ("polygon 4 simple { x y: 0..9 }", "0 0/1 1/1 0/0 1/", "the vertices 1 and 3 meet"),
        ("x: -1 | 1..9", "0/", "expected x in -1 | 1..9, found 0"),
        ("k: 0..1\nif k > 0 { x: 1..9 }", "0/5/", "expected the end of the file"),
        ("\"ABC\" ~ k: [0-9]{3}", "ABC 123/", "found an extra space"),
    ] {
        let error = spec(text).validate(input.replace('/', "\n").as_bytes(), None).unwrap_err();
        assert!(error.message().contains(part), "{text}: {error}");
    }
}

#[test]
fn presets_combine_and_depend_on_other_values() {
    let numbers = |text, presets| -> Vec<i64> {
        let input = valid(&in_format_1(text), presets, 1);
        input.split_whitespace().map(|word| word.parse().unwrap()).collect()
    };
    let array = &numbers("n: 1..99\na[n]: 1..1e9", "n=max a=1..3 a=few a=sorted")[1..];
    assert!(array.len() == 99 && array.is_sorted() && array[98] <= 3);
    assert_eq!(numbers("n: 1..99, k: 1..1e9", "n=10 k=n*n/2"), [10, 50]);
    assert_eq!(numbers("n: 1..10, k: 1..10\nassert k*k == n", "n=max"), [9, 3]);
    assert_eq!(numbers("n: 2..99, m: 0..999\ngraph n m connected { u v: 1..n }", "n=9 m=n-1")[..2], [9, 8]);
    assert!(numbers("repeat 50 { l: 1..99, r: l..99 }", "r=l").chunks(2).all(|ends| ends[0] == ends[1]));
    let before = numbers("k: 1..1e9\na[9]: 1..1e9", "k=sum(a)+1");
    assert_eq!(before[0], before[1..].iter().sum::<i64>() + 1);
    let kinds = numbers("repeat 1000 one of {\n\"1\"\n\"2\"\n\"3\"\n}", "queries=1:9,3:1");
    let count = |kind| kinds.iter().filter(|&&own| own == kind).count();
    assert!(count(2) == 0 && (850..950).contains(&count(1)));
    let text = valid(&spec("s: [a-z]{1..50}"), "s=max s=[xy] s=equal", 1);
    assert!(["x", "y"].iter().any(|letter| text.trim_end() == letter.repeat(50)), "{text}");
}

#[test]
fn sums_and_asserts_do_not_spoil_a_shape() {
    let is_few = |most| move |numbers: &[i64]| BTreeSet::from_iter(numbers).len() <= most;
    type HasShape<'a> = &'a dyn Fn(&[i64]) -> bool;
    let checks: [(&str, &str, HasShape); 8] = [
        ("a[50]: 0..1e9\nsum a == 350", "a=equal", &is_few(1)),
        ("a[50]: 0..1e9\nsum a <= 1000", "a=two", &is_few(2)),
        ("repeat 50 { a: 0..1e9 }\nsum a <= 1000", "a=equal", &is_few(1)),
        ("cases 50..50 until eof { n: 1..1e5 }\nsum n <= 1e5", "n=few", &is_few(6)),
        ("a[50]: 0..1e9\nassert all i in 2..50: a[i] != a[i-1]", "a=few", &is_few(6)),
        ("a[50]: 0..1e9\nsum a == 5000", "a=uniform", &|numbers| !is_few(9)(numbers)),
        ("a[50]: 0..1e9\nsum a == 5000", "a=sorted", &|numbers| numbers.is_sorted()),
        ("a[50]: 1..9\nassert all i in 2..50: a[i] != a[i-1]", "a=prime", &|all| {
            all.iter().all(|a| [2, 3, 5, 7].contains(a))
        }),
    ];
    for ((text, presets, has_shape), seed) in
        checks.iter().flat_map(|check| (0..10).map(move |seed| (check, seed)))
    {
        let numbers = Vec::from_iter(
            valid(&spec(text), presets, seed).split_whitespace().map(|word| word.parse().unwrap()),
        );
        assert!(has_shape(&numbers), "{text}: {presets}: {numbers:?}");
    }
}

#[test]
fn a_preset_that_cannot_be_satisfied_is_an_error() {
    for (text, presets) in [
        ("a[9]: 1..99", "a=1..3 a=5..6"),
        ("a[9]: 1..99", "a=min a=max"),
        ("a[9]: 1..99", "a=sorted a=zigzag"),
        ("a[9]: 1..99", "a=mostly-zero"),
        ("a[9]: 1..99", "a=near-modulus"),
        ("a[9]: 1..99 distinct", "a=equal"),
        ("a[9]: 1..99 increasing", "a=reversed"),
        ("a[9]: 1..99\nsum a == 10", "a=equal"),
        ("a[9]: 1..99\nassert all i in 2..9: a[i] != a[i-1]", "a=equal"),
        ("s: [a-z]{8}\nassert all i in 2..8: s[i] != s[i-1]", "s=palindrome"),
        ("n: 24..28", "n=prime"),
        ("s: [a-z]{9}", "s=[0-9]"),
        ("s: [a-z]{9}\nt: [a-z]{8}", "t=copy(s)"),
        ("tree 9 { u v: 1..9 }", "u=1"),
        ("tree 9 { u v: 1..9 }", "tree=path tree=star"),
        ("graph 9 20 simple { u v: 1..9 }", "graph=cycle"),
        ("grid 3 3 connected '.' { row: [.#]{3} }", "grid=checkerboard"),
        ("repeat 9 { l: 1..5, r: l..5 }", "intervals=disjoint"),
        ("repeat 9 one of {\n\"1\"\n\"2\"\n}", "queries=3"),
        ("n: 1..9, k: 1..9", "k=n+9"),
    ] {
        assert!(generate(&spec(text), presets, 1).is_err(), "{text}: {presets}");
    }
}

#[test]
fn only_the_possible_shapes_are_listed() {
    let names = Vec::from_iter(spec("a[9]: 1..99 distinct").shapes().into_iter().map(|shape| shape.name));
    let is_listed = |name: &str| names.iter().any(|listed| listed == name);
    assert_eq!(
        ["prime", "zigzag", "equal", "near-modulus", "alternating"].map(is_listed),
        [true, true, false, false, false]
    );
}

#[test]
fn a_case_is_never_the_terminator() {
    for text in
        ["cases 1..9 until \"0\" { s: [01]{1..2} }", "cases 1..9 until \"0 0\" { n: 0..1, a[n]: 0..1 }"]
    {
        for spec in [spec(text), in_format_1(text)] {
            (0..100).for_each(|seed| drop(valid(&spec, "", seed)));
        }
    }
}

#[test]
fn rules_survive_shrinking() {
    let has_lines = |count| move |input: &[u8]| input.split(|&byte| byte == b'\n').count() > count;
    for (text, lines, minimum) in [
        ("n: 1..40\nrepeat n { t: 1..1e9 increasing, v: 1..9 }", 4, "3 / 1 1 / 2 1 / 3 1"),
        ("n: 1..40\nrepeat n {\nx y: 0..99\ndistinct x y\n}", 3, "2 / 0 0 / 0 1"),
        ("n: 2..20, m: n..40\ngraph n m directed strongly connected { u v: 1..n }", 1, "2 2 / 1 2 / 2 1"),
        ("n: 2..20, m: 1..40\ngraph n m path 1 n { u v: 1..n }", 1, "2 1 / 1 2"),
        ("n: 3..40\na[n]: 0..99\nsum a == n", 1, "3 / 0 0 3"),
        ("n: 3..40\np[n]: permutation", 1, "3 / 1 2 3"),
        ("n: 2..40\ns: brackets {2*n}", 1, "2 / (())"),
        ("h w: 1..9\nrepeat h { row: [.#S]{w} }\nsum count(row, 'S') == 1", 1, "1 1 / S"),
        ("h w: 2..9\ngrid h w connected '.' { row: [.#]{w} }", 1, "2 2 / ## / ##"),
        ("a: 10^20..10^30", 1, "100000000000000000000"),
        ("k: 0..9\nif k > 0 { a[k]: -1 | 3..9 }", 2, "1 / -1"),
        ("k: 1..1e9, p: 0.5..1 decimals 0..6", 1, "1 0.5"),
    ] {
        shrinks_to(text, "", minimum, has_lines(lines));
    }
}

#[test]
fn coverage_counts_the_bounds_of_the_new_rules() {
    let spec = spec(
        "x: -1 | 1..9, p: 0..1 decimals 0..2, b: 0..2^64-1\nif x > 0 { y: 1..1 }\na[2]: 0..9\nsum a >= 1",
    );
    let mut coverage = Coverage::new(&spec);
    spec.validate(&b"9 1 0\n1\n0 9\n"[..], Some(&mut coverage)).unwrap();
    assert_eq!(
        Vec::from_iter(coverage.missing().into_iter().map(|gap| gap.what)),
        [
            "x = -1",
            "x = 1",
            "p = 0",
            "p with 2 decimals",
            "b = 18446744073709551615",
            "a place where x > 0 is false",
            "sum a = 1"
        ]
    );
}

#[test]
fn constraints_read_as_a_setter_writes_them() {
    for (text, part) in [
        ("n: 1..9\nrepeat n { t: 1..1e9 increasing, v: 1..9 }", "$ are strictly increasing"),
        ("n: 1..9\nrepeat n {\nx y: 0..9\ndistinct x y\n}", "All pairs $(x, y)$ are distinct"),
        ("n: 1..9\nrepeat n { s: [a-z]{1..5} distinct }", "All values of $s$ are distinct"),
        (
            "n m: 1..9\ngraph n m directed strongly connected { u v: 1..n }",
            "Every node can be reached from every other node",
        ),
        (
            "n m: 1..9\ngraph n m simple bipartite path 1 n { u v: 1..n }",
            "bipartite\n- There is a path from node $1$ to node $n$",
        ),
        ("n m: 1..9\ngraph n m forest { u v: 1..n }", "The edges form a forest"),
        (
            "n m: 1..9\ngrid n m connected '.' { row: [.#S]{m} }\nsum count(row, 'S') == 1",
            "connected through their sides\n- The number of `S` in all rows is exactly $1$",
        ),
        (
            "p: 0..1 decimals 0..6, a: 0..2^64-1, b: digits 1..2e6 signed",
            "with at most 6 decimals\n- $0 \\le a \\le 2^{64} - 1$\n- $b$ is an integer with at most",
        ),
        (
            "n: 1..9\na[n]: 0..9\nsum a == n\nb[n]: 0..9\nsum b >= 1",
            "$a_i$ is exactly $n$\n- The sum of $b_i$ is at least $1$",
        ),
        (
            "n: 1..9\np[n]: permutation\ns: brackets {2*n}",
            "a permutation of $1, \\ldots, n$\n- $|s| = 2 \\cdot n$; $s$ is a balanced",
        ),
        ("n: 3..9\npolygon n convex { x y: -1e9..1e9 }", "convex polygon in counter-clockwise order"),
        ("n: 3..9\npolygon n simple { x y: -1e9..1e9 }", "does not cross or touch itself"),
        (
            "n: 1..9, x: -1 | 1..9\nif x > 0 { k: 0..1<<n }\na[n]: 1..9\nassert any i in 1..n: a[i] == 1",
            "$x = -1$ or $1 \\le x \\le 9$\n- If $x > 0$: $0 \\le k \\le 2^{n}$",
        ),
        (
            "n: 1..9\nrepeat n as i {\nx: 1..9\nassert i == 1 or x != x[i-1]\n}",
            "$x_{i} \\ne x_{i - 1} \\quad (i \\ne 1)$",
        ),
        (
            "n: 1..9\nw[n]: [a-z]{1..9}\n\"ABC\" ~ k: [0-9]{3}, h: 0..23 width 2",
            "written with 2 digits and leading zeros",
        ),
        (
            "n: 1..9\nrepeat n one of {\n\"1\", l: 1..n, r: l..n\n\"2\", l: 1..n, r: l..n, x: 1..9\n}",
            "9$\n- $1 \\le l \\le r \\le n$\n- $1 \\le x \\le 9$\n",
        ),
        (
            "const PATH = 0\nn: 2..9\ntree n {\nu v: 1..n\nassert not PATH or v == u + 1\n}",
            "\\le n$\n- The edges form a tree",
        ),
        (
            "const PATH = 1\nn: 2..9\ntree n {\nu v: 1..n\nassert PATH == 0 or v == u + 1\n}",
            "\\le n$\n- $v = u + 1$\n",
        ),
    ] {
        let [english, chinese] = ["en", "zh"].map(|language| spec(text).constraints(language));
        assert!(english.contains(part) && english.lines().count() == chinese.lines().count(), "{english}");
    }
}

#[test]
fn a_spec_that_probably_means_something_else_gets_a_warning() {
    for (text, part) in [
        ("n: [1, 5]", "write `1..5`"),
        ("int n: 1..5", "remove `int`"),
        ("n m: 1..5\ng[n]: [.#]{m}", "write `repeat n { g: [.#]{m} }`"),
        ("a[9]: 1..99\nassert all i in 2..9: a[i] > a[i-1]", "`increasing`"),
    ] {
        assert!(matches!(&spec(text).warnings()[..], [(_, warning)] if warning.contains(part)), "{text}");
    }
    let filtered = "a[9]: 1..3\nassert all i in 2..9: a[i] != a[i-1]";
    assert!(
        in_format_1(filtered).warnings()[0].1.contains("format = 2") && spec(filtered).warnings().is_empty()
    );
    assert!(super::ALL.iter().all(|text| spec(text).warnings().is_empty()));
    assert!(
        crate::Spec::parse("n m: 1..5\na[n][m]: 0..9")
            .unwrap_err()
            .to_string()
            .contains("repeat n { a[m]: 0..9 }")
    );
}
