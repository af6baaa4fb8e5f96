//! Kills, failing writes, an unusable cache and two commands at once. Afterwards each of the user's files
//! is complete, either old or new, and the next run succeeds.
#![cfg(target_os = "linux")]

use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::Instant;

use cairn::Random;

use crate::build::small_sale;
use crate::judge::sale_in_c;
use crate::support::{CAIRN, Desk, Ran, have, snapshot};

type Files = BTreeMap<String, Vec<u8>>;

/// The files that a user sees, without what a killed run was still writing.
fn visible(desk: &Desk) -> Files {
    snapshot(&desk.path("")).into_iter().filter(|(name, _)| !name.contains(".cairn-tmp-")).collect()
}

/// While a folder is being replaced, the list beside it names both the old and the new files.
fn without_the_list(files: &Files) -> Files {
    files.clone().into_iter().filter(|(name, _)| !name.ends_with(".cairn-export")).collect()
}

/// Runs `call` once to its end, and then `kills` times from the same start, killed at a random
/// moment. `settled` selects the files that must be all old or all new.
fn survives_kills(desk: &Desk, call: &[&str], code: i32, kills: usize, settled: impl Fn(&Files) -> Files) {
    let old = visible(desk);
    let restore = || {
        visible(desk)
            .keys()
            .filter(|name| !old.contains_key(*name))
            .for_each(|name| std::fs::remove_file(desk.path(name)).unwrap());
        old.iter().for_each(|(name, bytes)| _ = desk.write(name, bytes));
    };
    desk.cairn(call).exits(code);
    restore();
    let start = Instant::now();
    desk.cairn(call).exits(code);
    let (span, new) = (start.elapsed(), settled(&visible(desk)));
    assert_ne!(settled(&old), new);
    let (mut random, mut cut_short) = (Random::new("kills"), 0);
    for _ in 0..kills {
        restore();
        let mut child =
            desk.command(CAIRN).args(call).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(span * random.int(0..=1000) as u32 / 1000);
        child.kill().unwrap();
        cut_short += usize::from(child.wait().unwrap().code().is_none());
        let left = settled(&visible(desk));
        assert!(left == settled(&old) || left == new, "{call:?} left {:?}", left.keys());
        if left != new {
            desk.cairn(call).exits(code);
            assert!(settled(&visible(desk)) == new);
        }
    }
    assert!(cut_short > 0);
    eprintln!("{call:?}: {cut_short} of {kills} kills cut it short");
}

fn many_tests(desk: &Desk) {
    small_sale(desk, &[("t", "uniform\"\ncount = 40 #")]);
}

fn kill_everything(kills: usize) {
    let desk = Desk::new();
    many_tests(&desk);
    desk.cairn(&["build", "sale"]).exits(0);
    desk.write("build/sale/secret/notes.txt", "mine");
    survives_kills(&desk, &["build", "sale", "--seed", "2"], 0, kills, Files::clone);

    for out in ["out.zip", "out"] {
        desk.cairn(&["export", "sale", "--format", "hydro", "--out", out]).exits(0);
        survives_kills(
            &desk,
            &["export", "sale", "--format", "hydro", "--out", out, "--seed", "2"],
            0,
            kills / 2,
            without_the_list,
        );
    }

    let desk = Desk::new();
    desk.write("a.in", desk.cairn(&["gen", "spring-nim", "largest"]).exits(0).stdout.replace('\n', "\r\n"));
    survives_kills(&desk, &["validate", "spring-nim", "a.in", "--fix"], 0, kills, Files::clone);

    if have(&["gcc"]) {
        small_sale(&desk, &[("t", "tiny cases=1")]).write("a.c", sale_in_c("if (m > n) n++"));
        // The kept input is written first, and has no effect until problem.toml names it.
        let named = |files: &Files| {
            let settings = String::from_utf8_lossy(&files["sale/problem.toml"]);
            let counts = |name: &str| {
                name.ends_with(".toml")
                    || name.strip_prefix("sale/").is_some_and(|name| settings.contains(name))
            };
            files
                .iter()
                .filter(|(name, _)| counts(name))
                .map(|(name, bytes)| (name.clone(), bytes.clone()))
                .collect()
        };
        survives_kills(&desk, &["stress", "sale", "a.c", "--keep"], 1, kills, named);
    }
}

#[test]
fn a_few_kills_leave_old_files_or_new() {
    kill_everything(12);
}

#[test]
#[ignore = "kills each of four commands 200 times"]
fn many_kills_leave_old_files_or_new() {
    kill_everything(200);
}

#[test]
fn a_failing_write_changes_nothing() {
    let desk = Desk::new();
    many_tests(&desk);
    desk.write("a.in", desk.cairn(&["gen", "spring-nim", "largest"]).exits(0).stdout.replace('\n', "\r\n"));
    desk.cairn(&["build", "sale"]).exits(0);
    desk.cairn(&["export", "sale", "--format", "hydro", "--out", "out.zip"]).exits(0);
    let before = snapshot(&desk.path(""));
    for call in [
        "build sale --seed 2",
        "build sale --update-lock",
        "export sale --format hydro --out out.zip --seed 2",
        "validate spring-nim a.in --fix",
        "new copy --from hdu1846",
    ] {
        // No file may grow past 512 bytes, as on a disk that has just filled up.
        let limited = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {call}");
        Ran::of(desk.command("sh").args(["-c", &limited, CAIRN]), "").exits(2).says("cannot write");
        assert!(snapshot(&desk.path("")) == before, "{call}");
    }
    Ran::of(desk.command("sh").args(["-c", "exec \"$0\" gen brave-game >/dev/full", CAIRN]), "")
        .exits(2)
        .says("cannot write to standard output");
}

#[test]
fn a_cache_that_cannot_be_written_costs_only_time() {
    let desk = Desk::new();
    desk.write("file", "").cairn(&["new", "p"]).exits(0);
    let mut judge = desk.command(CAIRN);
    Ran::of(
        judge.env("CAIRN_CACHE", desk.path("file/cache")).args(["judge", "p", "p/submissions/accepted"]),
        "",
    )
    .exits(0)
    .says("1 AC");
}

#[test]
fn builds_at_once_leave_one_complete_package() {
    let desk = Desk::new();
    many_tests(&desk);
    let seeds = ["1", "2", "3", "4"];
    let wholes = seeds.map(|seed| {
        (desk.cairn(&["build", "sale", "--seed", seed]).exits(0), snapshot(&desk.path("build"))).1
    });
    for _ in 0..5 {
        std::thread::scope(|scope| {
            for seed in &seeds {
                scope.spawn(|| desk.cairn(&["build", "sale", "--seed", seed]).exits(0));
            }
        });
        assert!(wholes.contains(&snapshot(&desk.path("build"))));
    }
}
