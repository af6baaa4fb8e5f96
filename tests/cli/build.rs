//! `cairn build`: complete packages, the same bytes every time, and other people's files left alone.

use sha2::{Digest, Sha256};

use crate::games::GAMES;
use crate::support::{CAIRN, Desk, Ran, snapshot};

/// A copy of Public Sale in `sale/` with these tests, each a name and a family with its keys.
pub(crate) fn small_sale<'a>(desk: &'a Desk, tests: &[(&str, &str)]) -> &'a Desk {
    let entry = |(name, recipe): &(&str, &str)| {
        format!("[[tests]]\nname = \"{name}\"\ngenerator = \"builtin:public-sale {recipe}\"\n")
    };
    let head = "format = 1\ntitle = \"Sale\"\nreference = \"builtin:public-sale\"\nchecker = \"builtin:public-sale\"\n";
    desk.write("sale/input.spec", "cases 1..20 until eof { M N: 1..50 }\n");
    desk.write("sale/problem.toml", head.to_owned() + &tests.iter().map(entry).collect::<String>())
}

#[test]
fn the_four_packages_are_complete_match_their_locks_and_mix_outcomes() {
    let desk = Desk::new();
    desk.cairn(&["build", "--locked"]).exits(0).says("won");
    for game in GAMES {
        let files = snapshot(&desk.path(&format!("build/{game}")));
        let manifest: serde_json::Value = serde_json::from_slice(&files["manifest.json"]).unwrap();
        let tests = manifest["tests"].as_array().unwrap();
        assert!((20..=40).contains(&tests.len()) && files.len() == 2 * tests.len() + 1, "{game}");
        assert!(files.values().map(Vec::len).sum::<usize>() < 10_000_000);
        let mut mixed = 0;
        for test in tests {
            for file in [&test["input"], &test["answer"]] {
                let digest: String = Sha256::digest(&files[file["path"].as_str().unwrap()])
                    .iter()
                    .map(|byte| format!("{byte:02x}"))
                    .collect();
                assert_eq!(file["sha256"], digest);
            }
            let answer = str::from_utf8(&files[test["answer"]["path"].as_str().unwrap()]).unwrap();
            let lost = answer.lines().filter(|line| ["0", "second", "none"].contains(line)).count();
            mixed += usize::from(0 < lost && lost < answer.lines().count());
        }
        assert!(mixed * 3 > tests.len() * 2, "{game}: {mixed}");
        let last = tests[tests.len() - 3]["name"].as_str().unwrap();
        assert_eq!(
            desk.cairn(&["gen", game, "--test", last]).exits(0).stdout.as_bytes(),
            files[&format!("{last}.in")]
        );
    }
}

#[test]
fn bytes_depend_on_the_seed_and_not_on_threads_or_other_tests() {
    let desk = Desk::new();
    let build = |jobs: &str, seed: &str| {
        Ran::of(desk.command(CAIRN).env("CAIRN_JOBS", jobs).args(["build", "sale", "--seed", seed]), "")
            .exits(0);
        snapshot(&desk.path("build/sale"))
    };
    small_sale(&desk, &[("a", "uniform"), ("b", "period"), ("c", "edges")]);
    let first = build("1", "7");
    assert_eq!(first, build("5", "7"));
    assert_ne!(first["secret/01-a.in"], build("1", "8")["secret/01-a.in"]);
    small_sale(&desk, &[("new", "diagonal"), ("a", "uniform")]);
    assert_eq!(first["secret/01-a.in"], build("1", "7")["secret/02-a.in"]);
}

#[test]
fn a_rebuild_removes_its_own_stale_tests_and_nothing_else() {
    let desk = Desk::new();
    small_sale(&desk, &[("a", "uniform"), ("b", "period"), ("c", "edges")])
        .cairn(&["build", "sale"])
        .exits(0);
    desk.write("build/sale/secret/99-mine.in", "1 1\n").write("build/sale/.notes/todo", "keep");
    desk.write("build/sale/secret/03-c.in", "edited").write("build/sale/secret/01-a.ans", "damaged");
    small_sale(&desk, &[("a", "uniform")])
        .cairn(&["build", "sale"])
        .exits(0)
        .says("99-mine.in is not part of the package");
    let files = snapshot(&desk.path("build"));
    let expected = [
        ".notes/todo",
        "input.spec",
        "manifest.json",
        "secret/01-a.ans",
        "secret/01-a.in",
        "secret/03-c.in",
        "secret/99-mine.in",
    ];
    assert_eq!(files.keys().map(|name| &name["sale/".len()..]).collect::<Vec<_>>(), expected);
    assert_ne!(files["sale/secret/01-a.ans"], b"damaged");

    desk.write("build/sale/secret/02-b.in", "mine");
    small_sale(&desk, &[("a", "uniform"), ("b", "period")])
        .cairn(&["build", "sale"])
        .exits(2)
        .says("02-b.in already exists");
    assert_eq!(desk.read("build/sale/secret/02-b.in"), "mine");
    desk.cairn(&["build", "sale", "--out", "."]).exits(2).says("--out would overwrite sale");
    desk.write("other/sale/problem.toml", "");
    desk.cairn(&["build", "sale", "--out", "other"]).exits(2).says("it is a problem folder");
}

#[test]
fn a_failed_build_leaves_the_previous_package_unchanged() {
    let desk = Desk::new();
    small_sale(&desk, &[("a", "uniform")]).cairn(&["build", "sale"]).exits(0);
    let before = snapshot(&desk.path("build"));
    small_sale(&desk, &[("b", "period"), ("c", "uniform M=1 outcome=lost")]);
    desk.cairn(&["build", "sale"])
        .exits(3)
        .says("while generating secret/02-c")
        .says("cairn gen sale --test secret/02-c");
    assert_eq!(snapshot(&desk.path("build")), before);
}

#[test]
fn the_lock_is_enforced_until_it_is_rewritten_on_purpose() {
    let desk = Desk::new();
    small_sale(&desk, &[("a", "uniform")])
        .cairn(&["build", "sale", "--locked"])
        .exits(2)
        .says("--update-lock");
    desk.cairn(&["build", "sale", "--update-lock"]).exits(0);
    desk.cairn(&["build", "sale", "--locked"]).exits(0);
    desk.cairn(&["build", "sale", "--locked", "--seed", "2"]).exits(2);
    small_sale(&desk, &[("a", "period")])
        .cairn(&["build", "sale", "--locked"])
        .exits(1)
        .says("secret/01-a.in has changed");
    desk.cairn(&["build", "sale"]).exits(0);
    desk.cairn(&["build", "sale", "--locked"]).exits(1);
    desk.cairn(&["build", "public-sale", "--update-lock"]).exits(2);
}

#[test]
fn with_no_problem_named_the_one_in_the_current_directory_is_built() {
    let desk = Desk::new();
    small_sale(&desk, &[("a", "uniform")]);
    let built = Ran::of(desk.command(CAIRN).current_dir(desk.path("sale")).args(["build", "--json"]), "")
        .exits(0)
        .json();
    assert_eq!(built["packages"][0]["cases"], 20);
    assert!(desk.path("sale/build/sale/secret/01-a.in").is_file());
}
