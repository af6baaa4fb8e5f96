//! Tests of the mutations in each language.

use super::{Kind, Syntax, guiding_mutations, mutations};
use crate::random::Random;

/// The changed lines of the mutants of these kinds.
fn changed(source: &str, language: Syntax, kinds: &[Kind]) -> Vec<String> {
    let wanted = mutations(source, language).into_iter().filter(|mutation| kinds.contains(&mutation.kind));
    wanted.map(|mutation| mutation.describe(source).after).collect()
}

#[test]
fn comments_strings_type_arguments_and_streams_are_not_mutated() {
    let cpp = "#include <map>\n// a < 1\nmap<int, vector<int>> *seen; /* 2 + 2 */\n\
               void f(int &x, T *y) { cout << \"1 < 2\\\" + 3\" << '+' << R\"x(\" 4)x\"; return 0; }";
    let python = "# a < 1\nprint('1 < 2', \"\"\"\n3 + \"4\" \"\"\")\n";
    let rust = "#[cfg(a = \"1\")]\nfn f<'a>(x: &'a Vec<Vec<u8>>) { let g = |y| h(y, '<', r#\"\" 1\"#); }";
    for (source, language) in [(cpp, Syntax::C), (python, Syntax::Python), (rust, Syntax::Rust)] {
        let found: Vec<_> = mutations(source, language).iter().map(|it| it.describe(source).after).collect();
        assert!(found.is_empty(), "{found:#?}");
    }
}

#[test]
fn each_kind_of_mistake_is_made_in_c() {
    let source = "#define N 100\nint main() {\nwhile (next()) {\nlong long sum = 1LL;\n\
                  if (i<n) sum += a[i];\nelse seen.clear();\n}\n}";
    let of = |kind| changed(source, Syntax::C, &[kind]);
    assert_eq!(of(Kind::Narrowing), ["int sum = 1LL;", "long long sum = 1;"]);
    assert_eq!(of(Kind::NotReset), ["static long long sum = 1LL;"]);
    assert_eq!(of(Kind::Comparison), ["if (i<=n) sum += a[i];", "if (i+ 1 <n) sum += a[i];"]);
    assert_eq!(
        of(Kind::Constant),
        ["#define N 99", "#define N 101", "long long sum = 0LL;", "long long sum = 2LL;"]
    );
    assert_eq!(of(Kind::Dropped), ["if (i<n) ;", "else ;"]);
    assert_eq!(of(Kind::Operator), ["if (i<n) sum = a[i];"]);
}

#[test]
fn each_kind_of_mistake_is_made_in_python_and_rust() {
    let python = "for i in range(n):\n    best = []\n    best.append(\n        i)\n";
    assert_eq!(
        changed(python, Syntax::Python, &[Kind::NotReset, Kind::Bound, Kind::Dropped]),
        ["best = locals().get(\"best\", [])", "for i in range(n - 1):", "for i in range(n + 1):", "pass"]
    );
    let rust = "fn f() {\nlet x: i64 = y;\nfor i in a..b {\nv.push(i);\n}\n}";
    assert_eq!(
        changed(rust, Syntax::Rust, &[Kind::Narrowing, Kind::Bound, Kind::Dropped]),
        ["let x: i32 = y;", "for i in a..=b {", ";"]
    );
}

#[test]
fn any_text_gives_mutants_that_differ_from_it() {
    let pieces: Vec<_> =
        "a|int|long|range|if|else|1|1e|'|\"|\\|题|r#|R\"|(|)|{|}|[|<|>|=|;|#|define|/*|//|\n| |+|.."
            .split('|')
            .collect();
    let mut random = Random::new("junk");
    for _ in 0..3000 {
        let source: String = (0..random.index(25)).map(|_| *random.pick(&pieces)).collect();
        for language in [Syntax::C, Syntax::Python, Syntax::Rust] {
            for mutation in mutations(&source, language) {
                assert_ne!(mutation.apply(&source), source);
                assert!(mutation.describe(&source).line <= source.lines().count());
            }
        }
    }
}

#[test]
fn guiding_mutants_ignore_a_condition_or_a_call_run_a_loop_once_and_compare_remainders() {
    let source = "def f(x): pass\nwhile a % 7 and f(b) != c + 1:\n    pass\n";
    let guiding = guiding_mutations(source, Syntax::Python);
    let lines =
        Vec::from_iter(guiding.iter().map(|mutation| mutation.describe(source).after.replace(' ', "")));
    for line in [
        "whileTrueandf(b)!=c+1:",
        "whilea%7and(b)!=c+1:",
        "ifa%7andf(b)!=c+1:",
        "whilea%7and((f(b))-(c+1))%7!=0:",
    ] {
        assert!(lines.iter().any(|it| it == line), "{line} is not in {lines:#?}");
    }
}
