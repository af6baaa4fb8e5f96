//! Tests that generated inputs are valid, that presets work, and that the bytes never change.

use std::collections::BTreeMap;

use super::*;
use crate::spec::Coverage;

fn small_trees() -> Spec {
    spec(TREES).with_constants(&BTreeMap::from([("MAX_N".into(), 1000)])).unwrap()
}

/// The lines that contain one number.
fn singles(input: &str) -> Vec<i64> {
    input.lines().filter_map(|line| line.parse().ok()).collect()
}

#[test]
fn every_generated_input_is_valid_and_is_printed_back_unchanged() {
    for spec in [ALL.map(spec), ALL.map(in_format_1)].concat() {
        for seed in 0..120 {
            let input =
                valid(&spec, &if seed < 3 { String::new() } else { format!("size={}", seed % 60) }, seed);
            assert!(spec.document(input.as_bytes()).unwrap().to_bytes() == input.as_bytes(), "{input}");
        }
    }
}

#[test]
fn presets_control_the_values_that_they_depend_on() {
    for (text, presets, start) in [
        (STONES, "cases=1 n=max piles=7", "10\n7 7 7 7 7 7 7 7 7 7\n0\n"),
        (PAIRS, "cases=1 n=min m=max", "1\n1 1000\n"),
        (GRAPH, "n=8 m=max", "8 28\n"),
        (GRAPH, "n=min m=7", "5 7\n"),
        (GRAPH, "n=max graph=complete", "632 199396\n"),
        (TREES, "n=max", "1\n200000\n"),
        (TREES, "n=MAX_N/1000 cases=3 tree=star", "3\n200\n"),
        (EXTRAS, "n=1 x=0.25 op=remove q=max", "1 0.25 remove 999999999999999989\n"),
        ("n m: 1..1e4\nassert n*m <= 1e4", "m=max", "1 10000\n"),
        ("n: 1..99, k: 1..9\na[n]: 1..k distinct", "n=max", "9 9\n"),
    ] {
        for input in [spec(text), in_format_1(text)].map(|spec| valid(&spec, presets, 1)) {
            assert!(input.starts_with(start), "{presets}: {input:.60}");
        }
    }
}

#[test]
fn impossible_requests_are_rejected_with_the_reason() {
    for (text, presets, part) in [
        (STONES, "n=11", "no input with n=11 can satisfy `n: 1..10`"),
        (STONES, "pile=1", "did you mean `piles`?"),
        (STONES, "n=big", "cannot be `big`"),
        (STONES, "size=101", "from 0 to 100"),
        (TREES, "tree=pth", "did you mean `path`?"),
        (TREES, "n=1000 cases=1000", "can satisfy `sum n <= MAX_N`"),
        (GRAPH, "n=4 m=7", "can satisfy `m: n-1.."),
        (DAGS, "n=4 m=7", "can satisfy `graph n m simple directed acyclic`"),
        (GRAPH, "n=5 p=1", "p[n]: 1..n distinct"),
        (GRAPH, "n=1", "assert p[1] != n"),
        (
            "a[3]: 1..1e9\nassert (a[1] * a[2] + a[3]) % 999999937 == 5 and a[3] % 1009 == a[1] % 1009",
            "",
            "could not generate an input that satisfies `assert (a[1]",
        ),
        ("n: 1..1e9\nrepeat n { a[n]: 0..1 }", "n=1e8", "would contain more than"),
    ] {
        let error = generate(&spec(text), presets, 1).map(|input| input.len()).unwrap_err();
        assert!(error.to_string().contains(part), "{presets}: {error}");
    }
}

#[test]
fn a_sum_is_divided_into_many_small_cases_or_one_huge_case() {
    let trees = small_trees();
    let files: Vec<Vec<i64>> = (0..200).map(|seed| singles(&valid(&trees, "", seed))).collect();
    assert!(files.iter().any(|sizes| sizes[0] == 500));
    assert!(files.iter().any(|sizes| sizes[0] > 1 && sizes[1..].iter().any(|&n| n > 900)));
    for seed in 0..20 {
        assert_eq!(singles(&valid(&trees, "sum=max n=2..9", seed))[1..].iter().sum::<i64>(), 1000);
    }
}

#[test]
fn a_spec_with_huge_limits_gives_inputs_of_reasonable_size() {
    let cube = spec("T: 1..1e4\ncases T {\nh w: 1..1e6\nrepeat h { row: [ab]{w} }\n}");
    let lists = spec("n: 1..1e5\nrepeat n { k: 1..1e6, a[k]: 0..1 }");
    for (spec, seed) in [cube, lists].iter().flat_map(|spec| (0..8).map(move |seed| (spec, seed))) {
        let mut limited = vec![0; 20 << 20];
        spec.generate_into(&Presets::default(), &mut Random::new(&seed.to_string()), &mut &mut limited[..])
            .unwrap();
    }
}

#[test]
fn the_suggested_preset_reaches_the_missing_bound() {
    let queries = spec(&QUERIES.replace("2e5", "300"));
    for spec in [spec(STONES), spec(SALE), spec(DAGS), spec(EXTRAS), queries, small_trees()] {
        for gap in Coverage::new(&spec).missing() {
            let Some(preset) = &gap.preset else { continue };
            let mut coverage = Coverage::new(&spec);
            for seed in 0..3 {
                spec.validate(valid(&spec, preset, seed).as_bytes(), Some(&mut coverage)).unwrap();
            }
            assert!(!coverage.missing().contains(&gap), "{gap:?}");
        }
    }
}

/// Each table has the start of the SHA-256 of what `cairn gen PROBLEM spec PRESETS` prints in that format.
#[test]
fn each_sampler_version_generates_the_released_bytes_for_every_rule_and_shape() {
    let tables = [
        (SamplerVersion::One, include_str!("../../../tests/seeds/sampler-version-1.txt")),
        (SamplerVersion::Two, include_str!("../../../tests/seeds/sampler-version-2.txt")),
    ];
    for (version, line) in
        tables.into_iter().flat_map(|(version, table)| table.lines().map(move |line| (version, line)))
    {
        let [digest, name, presets] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let path = format!("{}/tests/seeds/spec/{name}", env!("CARGO_MANIFEST_DIR"));
        let seed = Digest::of_parts(["cairn", "0", "spec"].into_iter().chain(presets.split(' ')));
        let input = generate_from(
            &spec(&std::fs::read_to_string(path).unwrap()).with_sampler(version),
            presets,
            seed,
        )
        .unwrap();
        assert!(Digest::of(input.as_bytes()).to_string().starts_with(digest), "{version:?} {name} {presets}");
    }
}

/// A change here changes every user's tests.
#[test]
fn generated_bytes_are_frozen() {
    let digest = |text| {
        let inputs = ["", "size=10", "size=40", "size=0..60"].into_iter().zip(0..);
        let inputs = inputs.map(|(presets, seed)| generate(&in_format_1(text), presets, seed).unwrap());
        Digest::of_parts(inputs).to_string()[..8].to_owned()
    };
    assert_eq!(
        ALL.map(digest).join(" "),
        "daf6da9b 66a29520 bae5978f 1cf604cf 776ddc19 e89e1dd3 1e48e65c 8c954c83 e630be8e 2ae69e03"
    );
}
