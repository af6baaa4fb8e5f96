//! Random specs that combine all rules. What is generated from them is valid, and shrinks to a small valid input.

use std::time::{Duration, Instant};

use super::{Random, Spec, generate, spec, valid};

/// Each part may use `n`. `@` makes its names its own, and `$(a;b)$` is a random one of the choices.
const PARTS: &[&str] = &[
    "a@[n]: $(1..20;-5..9 | 30;2..60 prime)$$(; distinct; increasing; nondecreasing; decreasing)$",
    "repeat n { t@: 1..40 $(increasing;distinct;nonincreasing)$, v@: 1..9 }",
    "repeat n {\nx@ y@: 0..4, s@: [ab]{1..3}\n$(distinct;increasing;nonincreasing)$ $(x@ y@;s@ x@;s@)$\n}",
    "m@: n..n+2\ngraph n m@ $(directed strongly connected;simple directed strongly connected;path 1 n;\
     simple directed path n 2;directed acyclic path 1 n;bipartite;simple connected)$ { u@ v@: 1..n$(;, w@: 1..9)$ }",
    "m@: 0..n+2\ngraph n m@ $(forest;simple bipartite;connected bipartite;directed)$ { u@ v@: 0..n-1$(;\nassert u@ != v@\n)$ }",
    "tree n { u@ v@: 1..n$(;\nassert u@ < v@\n)$ }",
    "w@: 1..5\ngrid n w@ connected '.' { row@: [.#]{w@} }$(;\nsum count(row@, '.') >= 2)$",
    "w@: 1..5\nrepeat n { row@: [.#S]{w@} }\nsum count(row@, 'S') $(== 1;>= 2;<= 1)$",
    "p@$(;[n])$: $(0..1;-2.5..2.5)$ decimals $(0..6;1..3;2;0..16)$",
    "a@$(;[n])$: $(0..2^64-1;-10^30..10^30;digits 1..40;digits 2..30 signed)$",
    "a@[n]: $(0..9;-3..3)$\nsum a@ $(== n;>= 1;<= 5;== 2*n)$",
    "repeat n { a@ b@: 0..9 }\nsum $(a@;a@ + b@)$ >= $(3;2*n)$",
    "p@[n]: permutation$(;\nassert all i in 1..n: p@[i] != i)$",
    "s@: brackets {$(2*n;2..12)$}",
    "polygon n $(convex;simple)$ { x@ y@: $(-9..9;0..1e9)$ }",
    "x@: -1 | 1..9\nif x@ > 0 { y@[x@]: 0..1<<n }$(; else { \"none\" })$",
    "a@[n]: 1..$(3;99)$\nassert $(any i in 1..n: a@[i] == 2;all i in 2..n: a@[i] != a@[i-1];not all i in 1..n: a@[i] > 1)$",
    "\"\"\nk@: 1..2",
    "repeat n as i@ {\nx@: 1..3\nassert i@ == 1 or x@ != x@[i@-1]\n}$(;\nassert x@[n] != 1)$",
    "w@[n]: [a-c]{1..3}$(; distinct; increasing)$",
    "$(\"ABC\" ~ k@: [0-9]{3};h@: 0..23 width 2 ~ \":\" ~ m@: 0..59 width 2;c@: [a-h] ~ r@: 1..8)$",
    "repeat n one of {\n\"1\", i@: 1..n, x@: -9..9\n\"2\", l@: 1..n, r@: l@..n\n}",
    "s@: [a-c]{n}\nt@: [a-c]{1..n}",
];

const FRAMES: [&str; 4] = [
    "n: 4..9\n@",
    "T: 1..3\ncases T {\nn: 4..9\n@}\nsum n <= 20",
    "cases 1..3 until \"0\" {\nn: 4..9\n@}",
    "n: 4..9\n@",
];

fn chosen(template: &str, random: &mut Random) -> String {
    let Some((before, rest)) = template.split_once("$(") else { return template.to_owned() };
    let (choices, after) = rest.split_once(")$").unwrap();
    format!("{before}{}{}", random.pick(&Vec::from_iter(choices.split(';'))), chosen(after, random))
}

/// A spec with these parts.
fn of_parts(parts: impl Iterator<Item = usize>, random: &mut Random) -> String {
    let part =
        |(number, part): (usize, usize)| chosen(PARTS[part], random).replace('@', &number.to_string()) + "\n";
    let body: String = parts.enumerate().map(part).collect();
    random.pick(&FRAMES).replace('@', &body)
}

/// Specs among which each part occurs `rounds` times.
pub(super) fn texts(rounds: usize, parts_in_each: usize) -> Vec<String> {
    let mut random = Random::new("specs");
    let mut round = |_| {
        let mut order = Vec::from_iter(0..PARTS.len());
        random.shuffle(&mut order);
        Vec::from_iter(order.chunks(parts_in_each).map(|parts| of_parts(parts.iter().copied(), &mut random)))
    };
    (0..rounds).flat_map(&mut round).collect()
}

fn specs(rounds: usize) -> Vec<Spec> {
    Vec::from_iter(texts(rounds, 2).iter().map(|text| spec(text)))
}

#[test]
fn generated_inputs_are_valid_and_are_printed_back_unchanged() {
    for spec in specs(20) {
        for (seed, presets) in ["", "", "", "", "n=min", "n=max", "size=0", "size=40"].into_iter().enumerate()
        {
            let input = valid(&spec, presets, seed);
            assert_eq!(
                String::from_utf8(spec.document(input.as_bytes()).unwrap().to_bytes()).unwrap(),
                input
            );
        }
    }
}

#[test]
fn any_shapes_give_a_valid_input_or_an_error() {
    let (mut random, mut made, mut refused) = (Random::new("shapes"), 0, 0);
    for spec in specs(6) {
        let shapes = spec.shapes();
        for seed in 0..12 {
            let preset = |_| {
                let shape = random.pick(&shapes);
                format!("{}={} ", random.pick(&shape.keys), shape.name)
            };
            let presets: String = (0..1 + seed % 2).map(preset).collect();
            match generate(&spec, &presets, seed) {
                Ok(_) => made += usize::from(!valid(&spec, &presets, seed).is_empty()),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(made > refused, "{made} made, {refused} refused");
}

#[test]
fn shrinking_keeps_inputs_valid_and_reaches_the_smallest_size() {
    for spec in specs(8) {
        let mut smallest = valid(&spec, "n=max", 0).into_bytes();
        let finished = spec.shrink(&smallest.clone(), Instant::now() + Duration::from_secs(600), |input| {
            spec.validate(input, None)?;
            smallest = input.to_vec();
            Ok(true)
        });
        let text = String::from_utf8(smallest).unwrap();
        let start = if spec.model.text.starts_with('T') { "1\n4\n" } else { "4\n" };
        assert!(finished.unwrap() && text.starts_with(start), "{}\n{text}", spec.model.text);
    }
}
