//! A submission gets the files that it names, and never those of a classmate or of the jury.
#![cfg(unix)]

use crate::support::{Desk, have};

/// Each program prints 7. Its first file is the source.
fn all_print_seven(programs: &[&[(&str, &str)]]) {
    for files in programs {
        let desk = Desk::new();
        for (name, text) in *files {
            desk.write(name, text);
        }
        let ran = desk.cairn(&["run", files[0].0]);
        assert_eq!(ran.stdout, "7\n", "{files:?}: {}", ran.stderr);
    }
}

#[test]
fn python_imports_a_module_in_every_way() {
    if !have(&["python3"]) {
        return;
    }
    let (seven, helper) = ("print(7)", ("h.py", "print(7)"));
    let search = |folder| format!("import os, sys, pathlib\nsys.path.append({folder})\nimport h");
    all_print_seven(&[
        &[("a.py", "if 1: import h"), helper],
        &[("a.py", "try: import h\nexcept OSError: pass"), helper],
        &[("a.py", "from p import (\n  g,\n  h,\n)"), ("p/g.py", ""), ("p/h.py", seven)],
        &[("a.py", "import p.q.r"), ("p/q/r.py", "from .. import h"), ("p/h.py", seven)],
        &[("a.py", "import p.g"), ("p/g.py", "import h"), ("p/h.py", "print(0)"), helper],
        &[("a.py", "from p import *"), ("p/__init__.py", "__all__ = ['h']"), ("p/h.py", seven)],
        &[("a.py", "__import__('h')"), helper],
        &[("a.py", "import importlib\nimportlib.import_module(chr(104))"), helper],
        &[("a.py", "import main"), ("main.py", seven)],
        &[("a.py", &search("os.path.join(os.path.dirname(__file__), 'lib')")), ("lib/h.py", seven)],
        &[("s/a.py", &search("str(pathlib.Path(__file__).parent.parent)")), helper],
        // A file replaces a standard module only if it has what the source takes from it.
        &[("a.py", "import queue as q\nq.seven()"), ("queue.py", "def seven(): print(7)")],
        &[("a.py", "from queue import Queue\nprint(7)"), ("queue.py", "print(0)")],
    ]);
}

#[test]
fn compiled_languages_find_their_files_in_every_way() {
    if !have(&["gcc", "g++", "rustc", "javac"]) {
        return;
    }
    let c = |start: &str| format!("{start}\n#include <stdio.h>\nint main() {{ printf(\"%d\\n\", N); }}");
    let rust = |start: &str| format!("{start}\nfn main() {{ println!(\"{{}}\", m::N); }}");
    let java = |start: &str| {
        format!(
            "{start} public class A {{ public static void main(String[] a) {{ System.out.println(H.N); }} }}"
        )
    };
    let class = |start: &str| format!("{start} public class H {{ public static int N = 7; }}");
    let (macro_, constant) = ("#define N 7", "pub const N: u8 = 7;");
    let itself = format!("#if !__INCLUDE_LEVEL__\n{}\n#else\n{macro_}\n#endif", c("#include __FILE__"));
    all_print_seven(&[
        &[("s/a.cpp", &c("#include \"../lib/n.cpp\"")), ("lib/n.cpp", macro_)],
        &[("a.c", &c("#include \"main.c\"")), ("main.c", macro_)],
        &[("a.c", &c("#define H \"n.h\"\n#include H")), ("n.h", macro_)],
        &[("a.c", &c("#import \"n.h\"")), ("n.h", macro_)],
        &[("a.c", &itself)],
        &[
            ("s/a.rs", &rust("#[path = \"../n.rs\"] mod m;")),
            ("n.rs", "mod i; pub use i::N;"),
            ("i.rs", constant),
        ],
        &[("a.rs", &rust("mod m { mod i; pub use i::N; }")), ("m/i.rs", constant)],
        &[("a.rs", &rust("mod m { include!(\"n.rs\"); }")), ("n.rs", constant)],
        &[("A.java", &java("")), ("H.java", &class(""))],
        &[("A.java", &java("package x.y;")), ("H.java", &class("package x.y;"))],
        &[("A.java", &java("import u.*;")), ("u/H.java", &class("package u;"))],
        &[("x/A.java", &java("package x; import u.H;")), ("u/H.java", &class("package u;"))],
    ]);
}

#[test]
fn a_classmates_file_is_never_part_of_a_submission() {
    if !have(&["gcc", "python3", "javac"]) {
        return;
    }
    let desk = Desk::seven();
    let c = "#include <stdio.h>\nint main() { puts(\"7\"); }";
    let java = |name, body| format!("class {name} {{ public static void main(String[] a) {{ {body}; }} }}");
    let class = [
        ("A.java", &*java("A", "System.out.println(7)"), "AC"),
        ("B.java", &java("B", "A.main(a)"), "CE"),
        ("alice.py", "print(7)", "AC"),
        ("bob.py", "import alice", "RE"),
        ("carol.py", "from dataclasses import dataclass\nprint(7)", "AC"),
        ("dataclasses.py", "dataclass = 0\nprint(0)", "WA"),
        ("erin/a.c", "#include \"own.h\"", "AC"),
        ("frank.c", "#include \"erin/own.h\"", "CE"),
        ("grace.c", "#include \"common.h\"", "AC"),
        ("heidi/a.py", "import b", "AC"),
        ("heidi/b.py", "print(7)", "AC"),
        ("ivan.py", "__import__('ali' + 'ce')", "RE"),
    ];
    desk.write("class/erin/own.h", c).write("class/common.h", c);
    for (name, text, _) in class {
        desk.write(&format!("class/{name}"), text);
    }
    let ran = desk.cairn(&["judge", "p", "class", "--json"]);
    assert_eq!(ran.verdicts(), class.map(|(.., verdict)| verdict));
    ran.says("cannot use alice.py, which belongs to another")
        .says("cannot use erin/own.h")
        .says("use A.java");
    let ran = desk.cairn(&["judge", "p", "class/alice.py", "class/bob.py", "--json"]);
    assert_eq!(ran.verdicts(), ["AC", "RE"]);
}

#[test]
fn only_the_problems_own_programs_may_use_its_code() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = Desk::seven();
    desk.write("p/solution.c", "#include <stdio.h>\nint main() { puts(\"7\"); }");
    for (name, path, code) in [
        ("a.c", "p", 1),
        ("p/class/a.c", "..", 1),
        ("p/a.c", ".", 0),
        ("p/submissions/accepted/a.c", "../..", 0),
    ] {
        desk.write(name, format!("#include \"{path}/solution.c\"")).cairn(&["judge", "p", name]).exits(code);
    }
}

#[test]
fn a_compilers_message_names_the_users_own_paths() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("src/x/a.c", "#include \"../src/b.h\"\n#error see src/notes").write("src/src/b.h", "#error b");
    let ran = desk.cairn(&["run", "src/x/a.c"]).exits(1);
    ran.says("from src/x/a.c:1")
        .says("\n../src/b.h:1")
        .says("\nsrc/x/a.c:2")
        .says("error: #error see src/notes");
}

#[test]
fn an_imported_submission_keeps_its_files() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("p/problem.yaml", "name: P")
        .write("p/data/secret/1.in", "\n")
        .write("p/data/secret/1.ans", "7\n");
    for (name, text) in [
        ("a.py", "import main\nprint(7)"),
        ("main.py", "if __name__ == '__main__': print(0)"),
        ("b.c", "#define N \"7\"\n#include \"c.c\""),
        ("c.c", "#ifndef N\n#define N \"0\"\n#endif\n#include <stdio.h>\nint main() { puts(N); }"),
    ] {
        desk.write(&format!("p/submissions/accepted/{name}"), text);
    }
    desk.cairn(&["import", "p", "--out", "q", "--time-limit=2s"]).exits(0);
    let ran = desk.cairn(&["verify", "q"]).says("2 of 4 submissions got the expected result");
    ran.says("accepted/c.c should get AC").says("accepted/main.py should get AC");
}
