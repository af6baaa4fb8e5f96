//! Compiles many mutants of a C or C++ solution as one program, because compiling takes most of their time.
//!
//! Each block of statements gets a copy for each mutation in it, and a variable of the environment selects
//! the copy that runs. A mutation outside all such blocks, as of a global type, cannot be compiled in this way.

use std::collections::BTreeSet;
use std::ops::Range;

use super::Mutation;
use crate::error::Result;
use crate::files::Blob;
use crate::jury::Jury;
use crate::run::{Compiled, Program, Source};
use crate::syntax::{CodeToken, Syntax, closing, tokens};

const VARIABLE: &str = "CAIRN_MUTANT";
/// A compiler's messages name a copy by this, and then its number.
const FILE_NAME: &str = "cairn-mutant-";
/// Each attempt leaves out the mutants that the compiler rejected in the one before.
const ATTEMPTS: usize = 3;

const PROLOGUE: &str = r#"#define CAIRN_TEXT(text) #text
#define CAIRN_SYMBOL(prefix, name) __asm__(CAIRN_TEXT(prefix) name)
extern const char *cairn_getenv(const char *) CAIRN_SYMBOL(__USER_LABEL_PREFIX__, "getenv");
static long cairn_mutant;
static const char *volatile cairn_present;
__attribute__((constructor)) static void cairn_choose(void) {
    for (const char *digit = cairn_getenv("CAIRN_MUTANT"); *digit; digit++) cairn_mutant = cairn_mutant * 10 + *digit - '0';
}
"#;

pub(in crate::audit) enum Combined {
    /// The mutant, and the same program without any mutation.
    Ready([Program; 2]),
    /// The compiler has removed the code around the mutation, so the mutant is the solution itself.
    Unused,
    /// It must be compiled by itself, and may not compile at all.
    Apart,
}

/// The result for each of the mutations.
pub(in crate::audit) fn compile_together(
    jury: &Jury,
    source: &Source,
    text: &str,
    mutations: &[Mutation],
) -> Result<Vec<Combined>> {
    let blocks = blocks(&tokens(text, Syntax::C));
    let mut placed = Vec::from_iter(mutations.iter().map(|mutation| block_of(&blocks, mutation)));
    for _ in 0..ATTEMPTS {
        if placed.iter().all(Option::is_none) {
            break;
        }
        let content = Blob::new(combined(text, mutations, &placed).into_bytes());
        // More optimisation would take longer than it saves, because each mutant runs only a few times.
        let flags = [&source.flags[..], &["-O1", "-w"].map(str::to_owned)].concat();
        let messages = match jury.compile(&Source { content, flags, ..source.clone() })? {
            Compiled::Ready(program) => {
                let Some(code) = program.compiled_file() else { break };
                let (code, variant) =
                    (code.bytes()?, |number: usize| program.with_variable(VARIABLE, &number.to_string()));
                let is_present = |number| {
                    memchr::memmem::find(&code, format!("{FILE_NAME}{number};").as_bytes()).is_some()
                };
                let mutant = |(number, block): (usize, &Option<_>)| match block {
                    None => Combined::Apart,
                    Some(_) if is_present(number) => Combined::Ready([number, mutations.len()].map(variant)),
                    Some(_) => Combined::Unused,
                };
                return Ok(placed.iter().enumerate().map(mutant).collect());
            }
            Compiled::Failed(messages) => messages,
        };
        let number = |rest: &str| rest.split(':').next()?.parse::<usize>().ok();
        let rejected = BTreeSet::from_iter(messages.split(FILE_NAME).skip(1).filter_map(number));
        let kept = placed
            .iter_mut()
            .enumerate()
            .filter(|(number, _)| rejected.is_empty() || rejected.contains(number));
        kept.for_each(|(_, block)| *block = None);
    }
    Ok(mutations.iter().map(|_| Combined::Apart).collect())
}

pub(in crate::audit) fn is_in_block(text: &str, mutation: &Mutation) -> bool {
    block_of(&blocks(&tokens(text, Syntax::C)), mutation).is_some()
}

/// The innermost block around a mutation.
fn block_of<'a>(blocks: &'a [Range<usize>], mutation: &Mutation) -> Option<&'a Range<usize>> {
    blocks.iter().rfind(|block| block.start < mutation.range.start && mutation.range.end < block.end)
}

/// The blocks of statements, with their braces, in the order in which they start.
fn blocks(code: &[CodeToken]) -> Vec<Range<usize>> {
    let (mut blocks, mut at) = (Vec::new(), 1);
    while at < code.len() {
        let head = code[..at].iter().rev().take_while(|token| !matches!(token.text, ";" | "{" | "}"));
        let has = |words: &[&str]| head.clone().any(|token| words.contains(&token.text));
        if let Some(close) =
            (code[at].text == "{" && !code[at].in_directive).then(|| closing(code, at)).flatten()
        {
            let is_statements = matches!(code[at - 1].text, ")" | "else" | "do" | "const");
            if is_statements && has(&["constexpr", "consteval"]) {
                at = close;
            } else if is_statements
                && !has(&["switch"])
                && !code[at..close].iter().any(|it| it.text == "define")
            {
                blocks.push(code[at].start..code[close].end());
            }
        }
        at += 1;
    }
    blocks
}

/// `{ a }` becomes `{ if (mutant == 1) { a1 } else if (mutant == 2) { a2 } else { a } }`.
fn combined(text: &str, mutations: &[Mutation], placed: &[Option<&Range<usize>>]) -> String {
    let mut insertions = Vec::new();
    for (number, (mutation, block)) in mutations.iter().zip(placed).enumerate() {
        let Some(block) = block else { continue };
        let copy = [
            &text[block.start..mutation.range.start],
            &mutation.replacement,
            &text[mutation.range.end..block.end],
        ];
        let copy = format!(
            "{{ if (cairn_mutant == {number} && (cairn_present = \"{FILE_NAME}{number};\"))\n#line 1 \"{FILE_NAME}{number}\"\n{}\n#line 1 \"solution\"\nelse ",
            copy.concat()
        );
        insertions.extend([(block.start, 1, copy), (block.end, 0, "}".to_owned())]);
    }
    insertions.sort_by_key(|&(offset, order, _)| (offset, order));
    let (mut combined, mut copied) = (PROLOGUE.to_owned(), 0);
    for (offset, _, inserted) in insertions {
        combined += &text[std::mem::replace(&mut copied, offset)..offset];
        combined += &inserted;
    }
    combined + &text[copied..]
}
