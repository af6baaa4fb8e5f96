//! Marking a contest: the ranking, what contestants hand in, the pages, the cache and the shards.

use std::fs;

use serde_json::json;

use crate::contest::{DOUBLE, rows, two_problems};
use crate::support::{CAIRN, Desk, Ran, have};

pub(crate) const PROBE: &str = include_str!("../fixtures/judge/describe_page.js");
const HALF: &str = "print(min(4, 2 * int(input())))\n";

fn exam() -> Desk {
    let desk = two_problems("scoring = 'sum'");
    for (student, candy, pair) in
        [("s1", DOUBLE, HALF), ("s2", HALF, DOUBLE), ("s10", DOUBLE, DOUBLE), ("s3", "print(", HALF)]
    {
        desk.write(&format!("src/{student}/candy.py"), candy)
            .write(&format!("src/{student}/pair/pair.py"), pair);
    }
    desk
}

#[test]
fn equal_totals_share_a_rank_in_every_report() {
    if !have(&["python3"]) {
        return;
    }
    let desk = exam();
    let expected = [
        "1 s10 200: AC 100, AC 100",
        "2 s1 150: AC 100, WA 50",
        "2 s2 150: WA 50, AC 100",
        "4 s3 50: CE 0, WA 50",
    ];
    assert_eq!(rows(&desk.run("judge c src --json").exits(1).json()), expected);
    desk.run("judge c src")
        .says("   2  s2            150   50 WA  100 AC")
        .says("cairn judge c/pair src/s1/pair/pair.py");
    desk.run("judge c src --csv")
        .says("rank,contestant,total,candy,pair,candy verdict,pair verdict\r\n1,s10,200,100,100,AC,AC\r\n");
    // One contestant's folder, and one source, need no other arguments.
    assert_eq!(rows(&desk.run("judge c src/s10 --json").exits(0).json()), expected[..1]);
    desk.run("judge c src/s1/candy.py").exits(0).says("AC accepted on 4 tests");
    desk.run("judge c c/candy").exits(2).says("has no contestant with a source");
    desk.run("judge c src --junit x.xml").exits(2).says("not for a contest");
}

#[test]
fn a_near_miss_is_named_and_nothing_that_is_handed_in_stops_the_others() {
    if !have(&["python3"]) {
        return;
    }
    let desk = two_problems("");
    for file in [
        "case/Candy.py",
        "case/pair.py.txt",
        "deep/exam/day1/candy.py",
        "deep/candy/pair.py",
        "main/candy/main.py",
        "main/piar.py",
        "stray/candy.py",
        "stray/candy.in",
        "stray/test.py",
        "stray/pair.out",
        "two/candy.py",
        "two/candy/candy.py",
        "two/pair.exe",
        "folder/candy.py/x",
        "notes.txt",
        ".git/candy.py",
    ] {
        desk.write(&format!("src/{file}"), DOUBLE);
    }
    fs::create_dir(desk.path("src/absent")).unwrap();
    desk.write("src/junk/candy.py", [0, 159, 146, 150]).write("src/junk/pair.py", "");
    let ran = desk
        .run("judge c src --json")
        .exits(1)
        .says("skipped 1 file outside the contestants' folders, such as src/notes.txt");
    assert_eq!(
        rows(&ran.json()),
        [
            "1 stray 100: AC 100, missing 0",
            "1 two 100: AC 100, misnamed 0 pair.exe",
            "3 absent 0: missing 0, missing 0",
            "3 case 0: misnamed 0 Candy.py, misnamed 0 pair.py.txt",
            "3 deep 0: misplaced 0 exam/day1/candy.py, misplaced 0 candy/pair.py",
            "3 folder 0: missing 0, missing 0",
            "3 junk 0: CE 0, WA 0",
            "3 main 0: misnamed 0 candy/main.py, misnamed 0 piar.py",
        ]
    );
    assert_eq!(ran.json()["ranking"][1]["problems"]["candy"]["ignored"], "candy.py");
}

#[cfg(unix)]
#[test]
fn a_link_or_an_include_cannot_borrow_a_solution() {
    use std::os::unix::ffi::OsStrExt;
    if !have(&["python3", "gcc"]) {
        return;
    }
    let (desk, double) = (
        two_problems(""),
        "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", 2 * n); }\n",
    );
    desk.write("src/own/candy.py", DOUBLE).write("src/own/pair.c", double).write("solution.c", double);
    desk.write("src/link/pair.c", "#include \"../own/pair.c\"\n")
        .write("src/loop/pair.c", "#include \"../../solution.c\"\n");
    std::os::unix::fs::symlink("../own/candy.py", desk.path("src/link/candy.py")).unwrap();
    std::os::unix::fs::symlink(".", desk.path("src/loop/candy")).unwrap();
    // A zip from Windows unpacks to such a name: it is 张三丰 in GBK.
    let old = desk.path("src").join(std::ffi::OsStr::from_bytes(b"\xd5\xc5\xc8\xfd\xb7\xe1"));
    if fs::create_dir(&old).is_ok() {
        fs::write(old.join("candy.py"), DOUBLE).unwrap();
    }
    let found = rows(&desk.run("judge c src --json").exits(1).json());
    assert_eq!(found[0], "1 own 200: AC 100, AC 100");
    assert!(!old.exists() || found[1].ends_with(" 100: AC 100, missing 0"), "{found:?}");
    let last = &found[found.len() - 2..];
    assert!(
        last[0].ends_with("link 0: misplaced 0 candy.py -> …, CE 0")
            && last[1].ends_with("loop 0: misnamed 0 candy, CE 0"),
        "{last:?}"
    );
}

#[test]
fn only_what_has_changed_is_judged_again() {
    if !have(&["python3"]) {
        return;
    }
    let desk = exam();
    let judge = |flags: &str| {
        let mut command = desk.command(CAIRN);
        let line = format!("judge c src --json{flags}");
        let report = Ran::of(command.env("CAIRN_CACHE", desk.path("cache")).args(line.split(' ')), "").json();
        let first =
            report["ranking"].as_array().unwrap().iter().find(|row| row["contestant"] == "s1").unwrap();
        json!([report["submissions_run"], first["total"]])
    };
    assert_eq!(
        [judge(""), judge(" --html pages"), judge(" --rejudge")],
        [json!([7, 150]), json!([0, 150]), json!([7, 150])]
    );
    desk.write("src/s1/candy.py", "print(2)\n");
    assert_eq!(judge(""), json!([1, 75]));
    let settings = desk.read("c/pair/problem.toml");
    for (changed, total) in [
        (settings.replace("\"8\\n\"", "\"4\\n\""), 100),
        (format!("scoring = 'all'\n{settings}"), 25),
        (settings.replacen("name = 't'", "name = 't'\nweight = 2", 1), 85),
        (format!("checker = 'kattis float_tolerance 0.5'\n{settings}"), 125),
        (format!("time_limit = 2\n{settings}"), 75),
    ] {
        desk.write("c/pair/problem.toml", &changed);
        assert_eq!(judge(""), json!([4, total]), "{changed}");
    }
    desk.write("c/pair/problem.toml", settings.replace("title = 'pair'", "title = 'Another title'"));
    assert_eq!(judge(""), json!([0, 75]));
}

#[test]
fn a_judge_error_is_not_the_contestants_fault() {
    if !have(&["python3"]) {
        return;
    }
    let desk = exam();
    desk.write(
        "c/pair/check.py",
        "import sys\nassert open(sys.argv[2]).read() == open(sys.argv[3]).read()\n",
    );
    desk.write("c/pair/problem.toml", format!("checker = 'check.py'\n{}", desk.read("c/pair/problem.toml")));
    desk.run("judge c src --html pages").exits(3).says("150?").says("JE pair: ").says("is not final");
    let page = desk.read("pages/contestants/s1.html");
    assert!(page.contains("not your fault") && !page.contains("AssertionError"));
}

#[test]
fn each_contestant_gets_a_page_of_only_their_own_failures() {
    if !have(&["python3"]) {
        return;
    }
    let desk = exam();
    desk.write("src/s2/candy.py", "print(77077)\n").write("pages/contestants/mine.html", "mine");
    desk.run("judge c src --html pages/").exits(1).says("pages/index.html");
    let [coach, own, other] =
        ["index", "contestants/s2", "contestants/s1"].map(|page| desk.read(&format!("pages/{page}.html")));
    assert!(
        own.contains("77077")
            && !other.contains("77077")
            && !["s1", "s3", "Rank"].iter().any(|it| own.contains(it))
    );
    for text in [
        r#"<a href="contestants/s2.html">s2</a>"#,
        "Mean 125 · median 125",
        "<td>secret/03-t</td><td class=\"number\">2 / 4</td><td>2 WA",
    ] {
        assert!(coach.contains(text), "{text} in {coach}");
    }
    fs::remove_dir_all(desk.path("src/s3")).unwrap();
    desk.run("judge c src --html pages --language zh").exits(1);
    assert!(
        !desk.path("pages/contestants/s3.html").exists()
            && desk.read("pages/contestants/mine.html") == "mine"
    );
    assert!(desk.read("pages/index.html").contains("出错最多的测试点"));
    assert!(
        desk.read("pages/contestants/s2.html")
            .contains("第 1 行第 1 列：应为 &quot;2&quot;，实际为 &quot;77077&quot;")
    );

    desk.write("site/index.html", "mine")
        .run("judge c src --html site")
        .exits(2)
        .says("not a page of results");
    for flags in ["--html src", "--html c", "--csv src/s1/candy.py", "--csv c/contest.toml"] {
        desk.run(&format!("judge c src {flags}")).exits(2).says("would overwrite");
    }
    assert!(!desk.run("judge c src --html").stdout.contains("href=\"contestants"));
}

#[cfg(unix)]
#[test]
fn hostile_names_stay_text_and_the_pages_print() {
    if !have(&["python3", "chromium", "pdftotext"]) {
        return;
    }
    let (desk, tag) = (exam(), "<img src=x onerror='window.ran=1'>");
    desk.write(
        "c/contest.toml",
        format!("format = 2\nproblems = ['candy', 'pair']\ntitle = \"</title>{tag}\"\nscoring = 'sum'"),
    );
    for student in [tag, "=cmd|' A'!A0", "a\x1b[2Jb", "A?b#c", "a_b_c"] {
        desk.write(&format!("src/{student}/candy.py"), format!("print(\"</pre>{tag}\" * 99)\n"));
        desk.write(&format!("src/{student}/{tag}/pair.py"), "");
    }
    let ran = desk.run("judge c src --html pages --csv marks.csv").exits(1);
    assert!(!ran.stdout.contains('\x1b') && desk.read("marks.csv").contains(",'=cmd|"));
    assert_eq!(fs::read_dir(desk.path("pages/contestants")).unwrap().count(), 9);
    for page in ["index", "contestants/_img_src_x_onerror__window_ran_1__"] {
        let page = format!("pages/{page}.html");
        desk.in_browser(&desk.read(&page), PROBE)
            .says("active 0, pictures 0/0, formulas 0, wide false, ran undefined");
        desk.chromium(&["--print-to-pdf=page.pdf", &page]);
        let text = desk.pdf_text("page.pdf");
        assert!(
            text.contains("<img") && text.contains("pair") && text.matches('\x0c').count() <= 2,
            "{text}"
        );
    }
}

#[test]
fn shards_that_run_under_gnu_parallel_merge_into_the_same_ranking() {
    if !have(&["python3", "parallel"]) {
        return;
    }
    let desk = exam();
    let whole = desk.run("judge c src --json --html whole --language zh").json();
    let line = format!("'{CAIRN}' judge c src --language zh --shard {{}}/5 --json > shard-{{}}.json");
    let mut parallel = desk.command("parallel");
    parallel.env("PARALLEL_HOME", desk.path("")).args([&line, ":::", "1", "2", "3", "4", "5"]);
    // Its exit code is the number of shards with a failure. The last has no contestant.
    Ran::of(&mut parallel, "").exits(3);
    let merge = |shards: &[u8], flags: &str| {
        desk.run(
            &shards.iter().fold(format!("merge {flags}"), |line, shard| format!("{line} shard-{shard}.json")),
        )
    };
    for _ in 0..2 {
        assert_eq!(rows(&merge(&[5, 3, 1, 2, 4], "--html merged --json").exits(1).json()), rows(&whole));
    }
    assert_eq!(desk.read("merged/contestants/s2.html"), desk.read("whole/contestants/s2.html"));
    merge(&[1, 2, 4, 5], "--json").exits(2).says("shard 3/5 is missing");
    desk.write("shard-2.json", desk.run("judge c src --shard 2/5 --json --time-limit 3s").stdout);
    merge(&[1, 2, 3, 4, 5], "--json").exits(2).says("different tests or limits");
    desk.write("shard-1.json", whole.to_string());
    merge(&[1, 1], "--json").exits(2).says("is in two reports");
}

#[test]
fn outputs_are_found_in_a_folder_or_beside_the_sources() {
    let desk = two_problems("scoring = 'sum'");
    desk.write("c/pair/problem.toml", format!("kind = 'output-only'\n{}", desk.read("c/pair/problem.toml")));
    desk.write("src/a/pair/1.out", "2\n")
        .write("src/a/pair/2.out", "4\n")
        .write("src/b/03-t.out", "6\n")
        .write("src/c/pair.py", DOUBLE);
    let expected =
        ["1 a 50: missing 0, WA 50", "2 b 25: missing 0, WA 25", "3 c 0: missing 0, misnamed 0 pair.py"];
    assert_eq!(rows(&desk.run("judge c src --json").exits(1).json()), expected);
}
