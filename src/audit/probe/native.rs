//! Builds a C or C++ solution so that it records its branches and comparisons.

use super::{Block, Branch, Site};
use crate::error::Result;
use crate::files::Blob;
use crate::jury::Jury;
use crate::run::{Compiled, Program, Source};
use crate::syntax::{CodeToken, Syntax, closing, tokens};

pub(super) const TRACE_FILE: &str = "cairn-trace";

/// The arms of a site: the statement is reached, its `else` is entered, or its own block is entered.
const REACHED: usize = 0;
const ELSE: usize = 2;
const ENTERED: usize = 4;

/// A mark is a statement that ends with `else`, so it can stand before any statement without braces.
const PROLOGUE: &str = r#"#ifdef __cplusplus
extern "C"
#endif
int cairn_mark(int, int);
#if defined(__cplusplus) && (__GNUC__ >= 9 || defined(__clang__))
#define CAIRN_MARK(site, arm) if (!__builtin_is_constant_evaluated() && cairn_mark(site, arm)) {} else
#else
#define CAIRN_MARK(site, arm) if (cairn_mark(site, arm)) {} else
#endif
#line 1
"#;

pub(super) fn traced(
    jury: &Jury,
    source: &Source,
    solution: &Program,
    text: &str,
) -> Result<Option<(Program, Vec<Branch>)>> {
    let tracer = Source {
        language: Some(solution.language().to_owned()),
        flags: vec!["-c".to_owned()],
        ..Source::in_memory("the tracer", Blob::new(&include_bytes!("tracer.c")[..]))
    };
    let Compiled::Ready(tracer) = jury.compile_alone(&tracer)? else { return Ok(None) };
    let Some(object) = tracer.compiled_file() else { return Ok(None) };
    // The marks may not compile in unusual code, and GCC before 8 cannot trace comparisons. Each is useful alone.
    let comparisons = Some("-fsanitize-coverage=trace-cmp");
    let (marked, unmarked) = (marked(text), (text.to_owned(), Vec::new()));
    for ((text, branches), flag) in [(marked.clone(), comparisons), (unmarked, comparisons), (marked, None)] {
        let mut traced = Source { content: Blob::new(text.into_bytes()), ..source.clone() };
        traced.extra.push(("cairn-tracer.o".to_owned(), object.clone()));
        traced.flags.extend(["-O1", "-w", "src/cairn-tracer.o"].into_iter().chain(flag).map(str::to_owned));
        if let Compiled::Ready(program) = jury.compile(&traced)? {
            return Ok(Some((program, branches)));
        }
    }
    Ok(None)
}

pub(super) fn sites(trace: &[u8]) -> Vec<Site> {
    Site::all_of(&Vec::from_iter(trace.as_chunks().0.iter().map(|bytes| i64::from_ne_bytes(*bytes))))
}

/// The source with a mark before each `if` and loop, and at the start of each of their blocks.
fn marked(text: &str) -> (String, Vec<Branch>) {
    let code = Vec::from_iter(tokens(text, Syntax::C).into_iter().filter(|token| !token.in_directive));
    let word = |at: usize| code.get(at).map_or("", |token| token.text);
    let line = |token: &CodeToken| text[..token.start].matches('\n').count() + 1;
    let (mut marks, mut branches) = (Vec::new(), Vec::new());
    for (at, token) in code.iter().enumerate().filter(|&(at, _)| word(at + 1) == "(") {
        let what = match token.text {
            "if" => Block::If,
            "for" | "while" => Block::Loop,
            _ => continue,
        };
        // A `while` before a semicolon may be the end of a `do`.
        let Some(close) = closing(&code, at + 1).filter(|&close| word(close + 1) != ";") else { continue };
        let site = at as u32;
        marks.extend([(token.start, site, REACHED), (code[close].end(), site, ENTERED)]);
        branches.push(Branch { what, line: line(token), site, arm: ENTERED });
        let after = end_of_statement(&code, close + 1).map_or(code.len(), |last| last + 1);
        if what == Block::If && word(after) == "else" && word(after + 1) != "if" {
            marks.push((code[after].end(), site, ELSE));
            branches.push(Branch { what: Block::Else, line: line(&code[after]), site, arm: ELSE });
        }
    }
    marks.sort_unstable();
    let (mut marked, mut copied) = (PROLOGUE.to_owned(), 0);
    for (offset, site, arm) in marks {
        marked +=
            &format!("{} CAIRN_MARK({site}, {arm}) ", &text[std::mem::replace(&mut copied, offset)..offset]);
    }
    (marked + &text[copied..], branches)
}

/// The last token of the block or the simple statement that starts at `start`.
fn end_of_statement(code: &[CodeToken], start: usize) -> Option<usize> {
    match code.get(start)?.text {
        "{" => closing(code, start),
        "if" | "for" | "while" | "do" => None,
        _ => (start..code.len()).find(|&at| code[at].text == ";"),
    }
}
