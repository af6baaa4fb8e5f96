//! Statements as pages and PDFs, what `verify` finds in them, and what exports keep of them.

use crate::contest::two_problems;
use crate::marking::PROBE;
use crate::support::{CAIRN, Desk, Ran, have, snapshot};

/// One black pixel.
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x01\0\0\0\0\x37\x6e\xf9\x24\0\0\0\nIDAT\x78\x01\x63\x60\0\0\0\x02\0\x01\x73\x75\x01\x18\0\0\0\0IEND\xae\x42\x60\x82";
const SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><script>top.ran=1</script><rect width="9" height="9"/></svg>"#;

/// The problem `p`, with two subtasks, two samples and two pictures.
fn problem(statement: &str) -> Desk {
    let desk = Desk::new();
    let groups = "[groups.easy]\npoints = 30\nconstants.LEN = 3\ndescription = 'all of `|` are $|x|$'\ndescriptions.zh = '特殊'\n\
                  [groups.subtask2]\npoints = 70\nrequires = ['easy']\n";
    let test =
        |group| format!("[[tests]]\nname = 't'\ninput = \"ab\\n\"\noutput = \"2\\n\"\ngroup = '{group}'\n");
    desk.write(
        "p/problem.toml",
        format!(
            "format = 2\ntitle = 'Length'\ntime_limit = 1.5\n{groups}{}{}",
            test("easy"),
            test("subtask2")
        ),
    );
    desk.write("p/input.spec", "const LEN = 50\ns: [a-z]{1..LEN}\n").write("p/statement.md", statement);
    desk.write("p/samples/1.in", "first\n")
        .write("p/samples/1.ans", "5\n")
        .write("p/samples/2.in", "other\n")
        .write("p/samples/2.ans", "5\n");
    desk.write("p/dot.png", PNG).write("p/art/a b.svg", SVG);
    desk
}

const STATEMENT: &str = "Find $\\frac{|s|}{1}$.\n\n![A dot](dot.png) ![A box](art/a%20b.svg)\n\n## Input\n\nA word.\n\n\
                         ## Constraints\n\n{{constraints}}\n\n## Notes\n\nAt last.\n\n## Explanation of sample 1\n\nIt has five.\n";

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    parts
        .iter()
        .fold(text, |rest, part| rest.split_once(part).unwrap_or_else(|| panic!("{part} in {rest}")).1);
}

#[test]
fn a_page_needs_no_other_program_and_no_other_file() {
    let desk = problem(STATEMENT);
    let alone = |out| Ran::of(desk.command(CAIRN).env("PATH", "").args(["statement", "p", "--out", out]), "");
    assert_eq!(alone("p.html").exits(0).stderr, "");
    alone("p.pdf").exits(2).says("needs `typst` on PATH").says("write an .html file");
    alone("p.doc").exits(2).says(".html, .pdf");
    let page = desk.read("p.html");
    let order = [
        "Length",
        "1.5 seconds",
        "standard input",
        "<mfrac>",
        "data:image/png;base64,iVBOR",
        "data:image/svg+xml",
        "<mn>50</mn>",
        "Subtasks",
        "1 (easy)",
        "30",
        "<mn>3</mn>",
        "<code>|</code>",
        "70",
        "none",
        "first",
        "It has five",
        "other",
        "At last",
    ];
    assert_in_order(page.split_once("<body>").unwrap().1, &order);
    if have(&["chromium"]) {
        desk.in_browser(&page, PROBE).says("active 0, pictures 2/2, formulas 6, wide false, ran undefined");
    }
    desk.write("p/statement.md", "求字符串 $s$ 的长度。\n\n{{samples}}\n\n{{ subtasks }}\n")
        .run("statement p --language zh")
        .exits(0);
    assert_in_order(
        &desk.read("statement.html"),
        &["lang=\"zh\"", "时间限制", "样例输入 2", "附加限制", "特殊"],
    );
}

#[test]
fn hostile_text_stays_text_in_a_booklet() {
    let (desk, code) = (two_problems(""), "#panic(1) ]*_$@x <b onload=1> \\\" #read(\"/x\") // `");
    let title = format!("title = {code:?}");
    desk.write("c/contest.toml", format!("format = 2\n{title}\nsubtitle = {code:?}\nproblems = ['candy', 'pair']\nlabels = ['#panic(2)', '<i>']"));
    desk.write("c/candy/problem.toml", desk.read("c/candy/problem.toml").replace("title = 'candy'", &title));
    let text = "#panic(3) <script>window.ran=1</script> [a](javascript:alert(1)) $\\text{\\#panic(4)<b>}$ `#panic(5)` &#1; ![x](../contest.toml)";
    desk.write("c/candy/statement.md", text).write("c/cover.md", "#panic(6) <svg onload='window.ran=1'>");
    desk.write("c/candy/samples/1.in", format!("\n</pre>#panic(7)\x01 {}\n", "x".repeat(300)))
        .write("c/candy/samples/1.ans", "```\n");
    desk.run("statement c").exits(0).says("../contest.toml is outside").says("pair: write the statement");
    if have(&["chromium"]) {
        desk.in_browser(&desk.read("statement.html"), PROBE)
            .says("active 0, pictures 0/0, formulas 1, wide false, ran undefined");
    }
    if have(&["typst", "pdftotext"]) {
        desk.run("statement c --out c.pdf").exits(0);
        let text = desk.pdf_text("c.pdf");
        assert!(
            (1..=7).all(|number| text.contains(&format!("#panic({number})"))) && text.contains("<script>"),
            "{text}"
        );
        assert_eq!((text.matches('x').count() >= 300, text.matches('\x0c').count()), (true, 3));
    }
}

#[test]
fn only_the_cover_of_an_exam_has_the_number_of_tests() {
    let desk = two_problems("scoring = 'sum'");
    let shows_tests = || {
        desk.run("statement c").exits(0);
        desk.read("statement.html").contains(">Tests<")
    };
    assert!(shows_tests());
    desk.write("c/pair/problem.toml", format!("scoring = 'all'\n{}", desk.read("c/pair/problem.toml")));
    assert!(!shows_tests());
}

#[test]
fn every_kind_of_formula_is_set_in_a_pdf_and_the_bytes_repeat() {
    if !have(&["typst", "pdftotext"]) {
        return;
    }
    let formulas = [
        r"\sum_{i=1}^{101} \binom{102}{k} \sqrt[103]{x_{104}^{105}}",
        r"\begin{cases} 106 & x \\ 107 \end{cases}",
        r"\overline{108} \hat{x} \underbrace{109}_{110} f'(111)",
        r"\left\lfloor \dfrac{112}{113} \right. \bmod 114 \big( \color{red} 115",
        r"\begin{aligned} a &= 116 \\ &= 117 \end{aligned}",
        r"\operatorname{mex} \texttt{118} \xrightarrow{119} \cancel{120} {}^{121}x {}",
        r"\sqrt{122} \underline{123} \overbrace{124} \phantom{x}",
    ];
    let desk = problem(
        &(STATEMENT.to_owned()
            + &formulas.map(|formula| format!("\n${formula}$ and $${formula}$$\n")).concat()),
    );
    assert_eq!(desk.run("statement p --out 1.pdf").exits(0).stderr, "");
    let text = desk.pdf_text("1.pdf");
    assert!(
        (101..=124).all(|number| text.matches(&number.to_string()).count() == 2) && !text.contains('\\'),
        "{text}"
    );
    desk.write("q/statement.md", "![A page](page.pdf)")
        .write("q/page.pdf", std::fs::read(desk.path("1.pdf")).unwrap());
    desk.write("q/problem.toml", "format = 2\ntitle = ''\n[[tests]]\nname = 't'\ninput = ''\noutput = ''\n");
    assert!(
        desk.run("statement q").exits(0).stderr.is_empty()
            && desk.read("statement.html").contains("image/png")
    );
    desk.run("statement p --out 2.pdf").exits(0);
    assert!(std::fs::read(desk.path("1.pdf")).unwrap() == std::fs::read(desk.path("2.pdf")).unwrap());
}

#[test]
fn verify_finds_a_missing_picture_and_broken_maths() {
    let findings = |statement: &str| {
        let desk = problem(statement);
        desk.write("outside.png", PNG);
        let report = desk.run("verify p --json").json();
        let check = report["problems"][0]["checks"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["name"] == "statement")
            .unwrap()
            .clone();
        let line = |it: &serde_json::Value| {
            ["severity", "name", "message"].map(|key| it[key].as_str().unwrap()).join(" ")
        };
        Vec::from_iter(check["findings"].as_array().unwrap().iter().map(line)).join("\n")
    };
    assert_eq!(
        findings(&format!("{STATEMENT}\nIt costs $5 or \\$x^2.\n\n`$a{{`\n\n```\n$\\oops\n```\n")),
        ""
    );
    for (statement, kind, message) in [
        ("a\n\n![x](Dot.jpg)", "error picture-missing", "statement.md:3: the picture Dot.jpg does not exist"),
        ("![x](../outside.png)", "error picture-missing", "is outside the problem's folder"),
        ("![x](samples/1.ans)", "error picture-missing", "is not a PNG"),
        ("![x](https://example.com/a.png)", "warning picture-not-included", "is on the web"),
        ("$\\frac{1}$", "error maths-broken", "in $\\frac{1}$"),
        (
            "\n$n \\leqq\\lte 5$",
            "error maths-broken",
            "statement.md:2: in $n \\leqq\\lte 5$: Unknown command",
        ),
        ("$\\frac{1}{2$", "error maths-broken", "is not read as a formula"),
        ("$1 \\le n $", "error maths-broken", "is not read as a formula"),
        ("the number $n is", "warning maths-not-closed", "$n is"),
    ] {
        let found = findings(statement);
        assert!(found.starts_with(kind) && found.contains(message), "{statement}: {found}");
    }
}

#[test]
fn pictures_and_the_subtask_table_reach_every_export_that_has_a_statement() {
    if !have(&["typst"]) {
        return;
    }
    let desk = problem(STATEMENT);
    for (format, file, reference, picture) in [
        ("icpc", "statement/problem.en.tex", "\\includegraphics{dot.png}", Some("statement/dot.png")),
        ("domjudge", "problem_statement/problem.html", "base64,iVBOR", Some("problem_statement/dot.png")),
        (
            "polygon",
            "statements/english/problem-properties.json",
            "includegraphics{dot.png}",
            Some("statements/english/dot.png"),
        ),
        ("hydro", "p/problem_en.md", "(file://dot.png)", Some("p/additional_file/dot.png")),
        ("dmoj", "statement.en.md", "(dot.png)", Some("dot.png")),
        ("plain", "statement.en.md", "(dot.png)", Some("dot.png")),
        ("fps", "problems.xml", "/dot.png</src><base64>iVBOR", None),
        ("qduoj", "1/problem.json", "base64,iVBOR", None),
        ("cms", "att/statement.html", "base64,iVBOR", None),
        ("lemon", "statements/p.html", "base64,iVBOR", None),
    ] {
        desk.run(&format!("export p --format {format} --out {format}")).exits(0);
        let (files, text) = (snapshot(&desk.path(format)), desk.read(&format!("{format}/{file}")));
        assert!(text.contains(reference) && text.contains("1 (easy)"), "{format}: {text}");
        assert!(picture.is_none_or(|name| files[name] == PNG), "{format}");
        if ["icpc", "polygon"].contains(&format) {
            assert!(
                text.contains("-svg.png}") && files.keys().any(|name| name.ends_with("-svg.png")),
                "{format}"
            );
        }
    }
    desk.run("import hydro --out back").exits(0);
    assert_eq!(desk.run("statement back").exits(0).stderr, "");
    let page = desk.read("statement.html");
    assert!(page.contains("base64,iVBOR") && page.matches("1 (easy)").count() == 1);
}

#[test]
fn the_tex_statement_of_a_package_is_converted_and_said_to_be() {
    let desk = problem(&STATEMENT.replace(" ![A box](art/a%20b.svg)", ""));
    for format in ["icpc", "polygon"] {
        desk.run(&format!("export p --format {format} --out {format}")).exits(0);
        let ran = desk
            .run(&format!("statement {format}"))
            .exits(0)
            .says("is converted from TeX, so compare the two\n");
        assert_eq!(ran.stderr.lines().count(), 1, "{}", ran.stderr);
        let page = desk.read("statement.html");
        assert_in_order(
            &page,
            &["<mfrac>", "base64,iVBOR", "<h2>Input</h2>", "<td>1 (easy)</td>", "other", "At last"],
        );
        assert_eq!(page.matches("<table").count(), 1);
    }
}
