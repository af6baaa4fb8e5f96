//! The output spec: its rulings, its errors, its searches against plain scans, and its C++ against itself.

use std::io::Read;
use std::process::{Command, Stdio};

use super::output_specs::{EXAMPLES, Example, PATH};
use super::*;
use crate::builtin::REGISTRY;
use crate::check::{Files, Ruling, Status};
use crate::spec::OutputSpec;

fn output_spec(input_spec: &str, text: &str) -> OutputSpec {
    OutputSpec::parse(text, &spec(input_spec)).unwrap_or_else(|error| panic!("{text}\n{error}"))
}

fn rule(spec: &OutputSpec, input: &str, output: &str, answer: &str) -> Ruling {
    spec.check(Files::new(input.as_bytes(), output.as_bytes(), answer.as_bytes()), true)
}

/// Changes, removes, adds or swaps a few tokens or characters.
fn corrupt(text: &str, random: &mut Random) -> String {
    let mut tokens = Vec::from_iter(text.split_inclusive([' ', '\n']).map(str::to_owned));
    for _ in 0..*random.pick(&[1, 1, 1, 2, 3]) {
        tokens.extend(tokens.is_empty().then(|| "1\n".to_owned()));
        let (at, other) = (random.index(tokens.len()), random.index(tokens.len()));
        let end = tokens[at][tokens[at].trim_end().len()..].to_owned();
        match random.index(9) {
            0 => drop(tokens.remove(at)),
            1 => tokens.insert(at, tokens[other].clone()),
            2 => tokens.swap(at, other),
            3 => tokens[at] = tokens[other].trim_end().to_owned() + &end,
            4 => {
                let odd = [
                    "-1",
                    "0",
                    "x",
                    "01",
                    "+1",
                    "1.5",
                    "1e0",
                    "99999999999999999999",
                    "none",
                    "NO",
                    "\0",
                    "\n",
                ];
                tokens[at] = random.pick(&odd).to_string() + &end;
            }
            5 => {
                let mut bytes = tokens[at].trim_end().as_bytes().to_vec();
                bytes.push(*random.pick(text.as_bytes()));
                random.shuffle(&mut bytes);
                bytes.truncate(bytes.len() - random.index(2));
                tokens[at] = String::from_utf8(bytes).unwrap() + &end;
            }
            _ => tokens[at] = format!("{}{end}", random.int(1..=5)),
        }
    }
    tokens.concat()
}

#[test]
fn each_output_gets_its_ruling() {
    let mut wrong = Vec::new();
    for Example { input_spec, spec, input, answer, outputs } in EXAMPLES {
        let spec = output_spec(input_spec, spec);
        for (output, status, message) in outputs.iter().chain([&(*answer, Status::Accepted, "")]) {
            let ruling = rule(&spec, input, output, answer);
            if ruling.status() != *status || !ruling.message().contains(message) {
                wrong.push(format!("{output:?}: {ruling}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_mistake_in_the_jurys_files_is_never_the_contestants() {
    let spec = output_spec("T: 1..9\ncases T {\n  n m: 0..9\n  graph n m { u v: 1..n, w: 1..9 }\n}", PATH);
    let (input, right) = ("2\n2 1\n1 2 5\n2 1\n2 1 5\n", "2 1 2\n2 1 2\n");
    for (input, output, answer, message) in [
        (
            input,
            right,
            "2 1 2\n-1\n",
            "case 2: the jury's answer is \"-1\", but the output is a valid solution",
        ),
        (input, "x", "2 1 2\n2 2 2\n", "case 2: in the jury's answer"),
        (input, "x", "2 1 2\n2 1 2\n7\n", "in the jury's answer, line 3"),
        ("2\n2 1\n1 2 5\n", "x", right, "in the input"),
    ] {
        let ruling = rule(&spec, input, output, answer);
        assert!(ruling.status() == Status::JuryFailure && ruling.message().contains(message), "{ruling}");
    }
}

#[test]
fn a_huge_output_is_not_read_into_memory() {
    let spec = output_spec("n: 1..9", "k: 1..n\ns: [a-z]{1..k}\nb[1..n]: 1..9");
    for (start, byte) in [("", b'1'), ("1 ", b'a'), ("1 a 1", b'\0')] {
        let mut endless = start.as_bytes().chain(std::io::repeat(byte).take(1 << 30));
        let ruling = spec.check(Files::new(&b"3\n"[..], &mut endless, &b"1 a 1\n"[..]), true);
        assert!(matches!(ruling.status(), Status::WrongAnswer | Status::PresentationError), "{ruling}");
        assert!(endless.get_ref().1.limit() > 1 << 29, "{ruling}");
    }
}

#[test]
fn a_mistake_in_a_spec_is_explained() {
    for (text, expected) in [
        ("x: 1..n\nassert y > 0", "`y`"),
        ("x: 1..n\nassert edge(x, x)", "needs an input with one graph"),
        ("x: 1..n\nminimize n", "does not depend on the output"),
        ("x: 0..1 real\nsame x", "`within` and a tolerance"),
        ("x: 0..1 real\nsame x within 1e6", "less than 1"),
        ("x: 0..1 real\nassert a[x] > 0", "expected an integer, found a real"),
        ("either -1 or { x: 1..n }", "either \"-1\" or"),
        ("s: [a-z]{n}\nassert s < \"b\"", "only be compared with another string"),
        ("x[n]: 1..n\nlet y = previous(x[1])", "gives a whole array"),
        ("x: real", "a real needs a range"),
        ("repeat 2 { w[n]: [a-z]{1..9} }\nsum len(w) == 2", "two things"),
        ("repeat 2 { w[n]: [a-z]{1..9} }\nassert len(w[1]) == 2", "only in its own row"),
        ("repeat 2 { w[n]: [a-z]{1..9} }\nassert w[1][1] == \"a\"", "only in its own row"),
        ("x: 1..n\nlet y = y + x", "earlier elements"),
        ("T: 1..9\ncases T { x: 1..n }", "cases"),
    ] {
        let error = OutputSpec::parse(text, &spec("n: 1..9\na[n]: 1..9")).unwrap_err();
        assert!(error.position().is_some() && error.to_string().contains(expected), "{text}\n{error}");
    }
}

/// `not (a != b)` means the same as `a == b`, but hides the equation from the index.
#[test]
fn an_indexed_search_gives_the_result_of_a_scan() {
    let input_spec = "T: 1..9\ncases T {\n  n: 1..6\n  repeat n { u v: 1..3 }\n}";
    let text = |equal: &dyn Fn(&str, &str) -> String| {
        let (first, second) = (equal("u[j]", "x[i]"), equal("v[j] + 1", "x[i] + y[i]"));
        format!(
            "repeat 2 {{ x y: 1..3 }}\nsame sum(i in 1..2: count(j in 1..n: {first}) + 10 * sum(j in 2..n where {first}: j) \
             + 1000 * (any j in 1..n: {first} and {second}) + 10000 * (all j in 1..n where {second}: u[j] < 3))"
        )
    };
    let indexed = output_spec(input_spec, &text(&|a, b| format!("{a} == {b}")));
    let scanned = output_spec(input_spec, &text(&|a, b| format!("(not ({a} != {b})) + 0")));
    assert!(indexed.to_cpp().matches("search(").count() >= scanned.to_cpp().matches("search(").count() + 4);
    let mut random = Random::new("search");
    for seed in 0..300 {
        let input = valid(&spec(input_spec), "cases=3", seed);
        let answer = String::from_iter((0..12).map(|_| format!("{} ", random.int(1..=3))));
        let output = corrupt(&answer, &mut random);
        // The messages differ in how they name the sum, and end with its two values.
        let values =
            |spec| rule(spec, &input, &output, &answer).to_string().rsplit(")=").next().map(str::to_owned);
        assert_eq!(values(&indexed), values(&scanned), "{input}{output}");
    }
}

/// A fold with `where` evaluates its terms one by one.
#[test]
fn a_fold_in_batches_gives_the_result_of_single_terms() {
    let input_spec = "n m: 1..700\ngraph 9 m { u v: 1..9, w: -9..9 }\nb[n]: -4e18..4e18";
    let terms = [
        "a[i] != 0",
        "a[i] == 0",
        "a[i] * b[i]",
        "b[i] + b[n+1-i] * (a[i] == 0) * 2",
        "i < 70 or a[i-69] <= a[a[i] + 1] + 8",
        "abs(-a[i]) - 90 / a[i]",
        "a[a[i]]",
        "edge(a[i], a[n+1-i])",
        "edge(a[i], a[i] + (i > 300) * 2^32).w",
    ];
    let mut random = Random::new("batch");
    for (fold, term) in
        ["all", "any", "sum", "count", "min", "max"].iter().flat_map(|it| terms.map(|term| (it, term)))
    {
        let [batches, singles] = ["", "where i > 0"].map(|filter| {
            let open = if ["all", "any"].contains(fold) { format!("({fold} ") } else { format!("{fold}(") };
            let value = format!("{open}i in 1..n {filter}: {term})");
            output_spec(
                input_spec,
                &format!("k: 0..1\na[n]: 0..9\nlet r = if k == 0 then 0 else {value} % 1000003\nsame r"),
            )
        });
        for seed in 0..6 {
            let input = valid(&spec(input_spec), "n=600 m=500", seed);
            let mut numbers = Vec::from_iter((0..600).map(|_| random.int(1..=9).to_string()));
            (seed % 2 == 0).then(|| numbers[random.index(600)] = "0".to_owned());
            let [answer, output] = [0, 1].map(|k| format!("{k} {}", numbers.join(" ")));
            let [first, second] =
                [&batches, &singles].map(|spec| rule(spec, &input, &output, &answer).to_string());
            assert_eq!(first.replace("n :", "n where i > 0:"), second, "{fold} {term}");
        }
    }
}

#[test]
fn edge_gives_the_result_of_a_search() {
    for direction in ["", "directed"] {
        let input_spec = format!("n: 1..30, m: 0..600\ngraph n m {direction} {{ u v: 0..n-1, w: -9..9 }}");
        let joins = format!(
            "u[j] == a and v[j] == b or {} == 1 and u[j] == b and v[j] == a",
            u8::from(direction.is_empty())
        );
        let text = format!(
            "x: 1..1\nassert all a in -1..n: all b in -40..40: edge(a, b) == (any j in 1..m: {joins}) and not edge(a, b + 2^32)\n\
             assert all a in 0..n: all b in 0..n where edge(a, b): edge(a, b).w == min(j in 1..m where {joins}: w[j])"
        );
        let ours = output_spec(&input_spec, &text);
        for seed in 0..12 {
            let ruling = rule(&ours, &valid(&spec(&input_spec), "", seed), "1", "1");
            assert_eq!(ruling.status(), Status::Accepted, "{ruling}");
        }
    }
}

/// These two pairs of nodes differ only in the high bits of their keys, for which a place has no room.
#[test]
fn edge_is_exact_in_a_graph_with_very_many_nodes() {
    let input_spec = "n m: 1..2e9\ngraph n m directed { u v: 0..n-1 }";
    let ours = output_spec(
        input_spec,
        "x: 1..1\nassert all j in 1..m-1: edge(u[j], v[j]) and not edge(u[j] + 2^26, v[j])",
    );
    let edges = String::from_iter((0..2000).map(|node| format!("0 {node}\n")));
    let input = format!("{0} 2001\n{edges}{1} {1}\n", 1 << 27, (1 << 27) - 1);
    assert!((0..200).all(|_| rule(&ours, &input, "1", "1").status() == Status::Accepted));
}

#[test]
fn public_sale_as_an_output_spec_agrees_with_the_built_in_checker() {
    let sale = REGISTRY.find("public-sale").unwrap();
    let text = "either \"none\" or {\n  bid: 1..N\n  assert bid >= M or (M - bid) % (N + 1) == 0\n}";
    let input_spec = sale.spec().unwrap();
    let ours = OutputSpec::parse(text, &input_spec).unwrap();
    let (mut random, mut accepted) = (Random::new("sale"), 0);
    let mut compare = |input: &str, output: &str, answer: &str| {
        let files = Files::new(input.as_bytes(), output.as_bytes(), answer.as_bytes());
        let both = [sale.check("one", &input_spec, files, true), rule(&ours, input, output, answer)];
        let [theirs, ours] =
            both.each_ref().map(|it| (it.status() == Status::Accepted, it.status() == Status::JuryFailure));
        assert_eq!(theirs, ours, "{input}{output:?}\n{both:?}");
        accepted += usize::from(ours.0);
    };
    let solve = |input: &str| {
        let (mut files, mut answer) = (Files::new(input.as_bytes(), &b""[..], &b""[..]), String::new());
        let add = |case: &_| sale.answer("one", case).map(|line| answer += &format!("{line}\n"));
        input_spec.each_case(&mut files.input, add).map(|()| answer).unwrap()
    };
    for (cost, most) in (1..=25).flat_map(|cost| (1..=25).map(move |most| (cost, most))) {
        let input = format!("{cost} {most}\n");
        let answer = solve(&input);
        (-1..=27).for_each(|bid| compare(&input, &format!("{bid}\n"), &answer));
        ["none\n", "None\n", ""].iter().for_each(|word| compare(&input, word, &answer));
    }
    for _ in 0..3000 {
        let input =
            String::from_iter((0..4).map(|_| format!("{} {}\n", random.int(1..=7), random.int(1..=6))));
        let answer = solve(&input);
        let output = corrupt(&answer, &mut random);
        // The built-in checker also wants each case on its own line, and a spec allows any layout.
        compare(
            &input,
            &String::from_iter(output.split_whitespace().map(|token| format!("{token}\n"))),
            &answer,
        );
    }
    assert!(accepted > 1000);
}

#[test]
fn the_cpp_checker_gives_our_verdicts() {
    let Some(folder) = cpp::workplace() else { return };
    let compare = |&(number, example): &(usize, &Example)| {
        let Example { input_spec, spec, input, answer, outputs } = example;
        let ours = output_spec(input_spec, spec);
        let source = [
            "#include <string>\n#include <vector>\nnamespace cairn { const std::vector<std::string> SETTINGS = {\"\"}; }\n",
            include_str!("../../../checkers/portable/adapters/testlib.hpp"),
            include_str!("../../../checkers/portable/checker.hpp"),
            &ours.to_cpp(),
        ];
        let program = cpp::compile(folder.path(), number, &source.concat());
        let (mut random, files) =
            (Random::new(spec), ["in", "out", "ans"].map(|end| program.with_extension(end)));
        let mut trials = Vec::from_iter(outputs.iter().map(|it| (it.0.to_owned(), answer.to_string())));
        for _ in 0..250 {
            let start = *random.pick(&[*answer, outputs[0].0]);
            let (corrupted, other) = (corrupt(start, &mut random), random.pick(outputs).0.to_owned());
            trials.push(if random.chance(1, 6) {
                (other, corrupted)
            } else {
                (corrupted, answer.to_string())
            });
        }
        for (output, answer) in trials {
            files
                .iter()
                .zip([*input, &output, &answer])
                .for_each(|(file, text)| std::fs::write(file, text).unwrap());
            let theirs = Command::new(&program).args(&files).stderr(Stdio::null()).status().unwrap().code();
            let ruling = rule(&ours, input, &output, &answer);
            let expected = crate::check::Protocol::Testlib.reply(&ruling).exit_code;
            // The C++ checks a rule after its last value, so it may meet a later token of the wrong form first.
            let has_rule =
                ["tree", "distinct", "permutation", "nondecreasing"].iter().any(|it| spec.contains(it));
            let is_later_mistake = has_rule && (expected, theirs) == (1, Some(2));
            assert!(
                theirs == Some(expected.into()) || is_later_mistake,
                "{spec}\noutput {output:?}\nanswer {answer:?}\n{ruling}\n{theirs:?}"
            );
        }
    };
    let examples = Vec::from_iter(EXAMPLES.iter().enumerate());
    crate::parallel::map_until(crate::parallel::default_jobs(), &examples, compare, |()| false);
}
