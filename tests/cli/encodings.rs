//! The encoding of a source, or of a test, never changes a verdict.
#![cfg(unix)]

use encoding_rs::{BIG5, Encoding, GBK, SHIFT_JIS, UTF_8, WINDOWS_1251};

use crate::support::{Desk, have};

/// Each prints its input line, and then `WORD`.
const PROGRAMS: [(&str, &str); 3] = [
    ("c", "#include <stdio.h>\nint main() { char s[99]; scanf(\"%s\", s); printf(\"%s WORD\\n\", s); }"),
    ("py", "print(input(), 'WORD')"),
    (
        "java",
        "class A { public static void main(String[] a) {
            System.out.println(new java.util.Scanner(System.in).next() + \" WORD\"); } }",
    ),
];

fn saved(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    encoding.encode(text).0.into_owned()
}

#[test]
fn the_same_text_is_the_same_answer_in_every_encoding() {
    if !have(&["gcc", "python3", "javac"]) {
        return;
    }
    let desk = Desk::new();
    for (extension, text) in PROGRAMS {
        for encoding in [UTF_8, GBK] {
            for (folder, word) in [("right", "是"), ("wrong", "否")] {
                let name = format!("{folder}/{}.{extension}", encoding.name());
                desk.write(&name, saved(&text.replace("WORD", word), encoding));
            }
        }
    }
    for encoding in [UTF_8, GBK] {
        desk.write("p/1.in", saved("答案\n", encoding)).write("p/1.ans", saved("答案 是\n", encoding));
        let verdicts = desk.cairn(&["judge", "p", "right", "wrong", "--json"]).verdicts();
        assert_eq!(verdicts, [["AC"; 6], ["WA"; 6]].concat(), "{}", encoding.name());
    }
    desk.cairn(&["judge", "p", "wrong/GBK.c"]).exits(1).says("with the test in UTF-8");
}

#[test]
fn other_encodings_keep_their_bytes_or_are_declared() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let [(_, c), (_, python), _] = PROGRAMS;
    let declared = format!("# -*- coding: cp1251 -*-\n{python}");
    // The second byte of 表 and of 功 is a backslash.
    for (name, text, word, encoding, answers) in [
        ("a.c", c, "これは表です", SHIFT_JIS, &[SHIFT_JIS][..]),
        ("a.c", c, "我們已經找到答案了，成功", BIG5, &[BIG5]),
        ("a.py", &declared, "да", WINDOWS_1251, &[WINDOWS_1251, UTF_8]),
    ] {
        for answer in answers {
            let desk = Desk::new();
            desk.write("p/1.in", "1\n").write("p/1.ans", saved(&format!("1 {word}\n"), answer));
            desk.write(name, saved(&text.replace("WORD", word), encoding))
                .cairn(&["judge", "p", name])
                .exits(0);
        }
    }
}

#[test]
fn a_program_may_rely_on_the_size_of_its_characters() {
    if !have(&["g++"]) {
        return;
    }
    let desk = Desk::new();
    for (name, code) in [
        ("class/array.cpp", "char digits[2][3] = {\"零\", \"一\"}; puts(digits[1]);"),
        ("class/offset.cpp", "puts(\"零一\" + 2);"),
    ] {
        desk.write(name, saved(&format!("#include <cstdio>\nint main() {{ {code} }}"), GBK));
    }
    for encoding in [UTF_8, GBK] {
        desk.write("p/1.in", "\n")
            .write("p/1.ans", saved("一\n", encoding))
            .cairn(&["judge", "p", "class"])
            .exits(0);
    }
}

#[test]
fn a_comment_does_not_change_the_encoding_of_the_code() {
    if !have(&["gcc", "python3", "javac"]) {
        return;
    }
    let desk = Desk::new();
    for (extension, text) in PROGRAMS {
        let comment = if extension == "py" { &b"# caf\xe9\n"[..] } else { b"// caf\xe9\n" };
        desk.write(
            &format!("class/a.{extension}"),
            [comment, text.replace("WORD", "是").as_bytes()].concat(),
        );
    }
    desk.write("p/1.in", "1\n").write("p/1.ans", "1 是\n").cairn(&["judge", "p", "class"]).exits(0);
}

#[test]
fn a_reference_in_gbk_agrees_with_its_stored_sample() {
    if !have(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    let test = "[[tests]]\nname = 'a'\ngenerator = 'spec'";
    desk.write("p/problem.toml", format!("format = 1\ntitle = 'P'\nreference = 'r.py'\n{test}"))
        .write("p/input.spec", "n: 1..9");
    desk.write("p/r.py", saved("print('是')", GBK)).write("p/samples/1.in", "1\n");
    for (answer, code) in [("是\n", 0), ("否\n", 3)] {
        desk.write("p/samples/1.ans", saved(answer, GBK)).cairn(&["build", "p"]).exits(code);
    }
}
