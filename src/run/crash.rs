//! Reads from a program's stderr which error ended it, or ended one of its threads.

use crate::syntax::Syntax;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Crash<'a> {
    /// The line that names the error.
    pub(super) error: &'a str,
    /// It ended a thread other than the main one, so the program may still have exited with code 0.
    pub(super) in_thread: bool,
    pub(super) is_out_of_memory: bool,
}

pub(super) fn read(stderr: &str, syntax: Syntax) -> Option<Crash<'_>> {
    let lines: Vec<&str> = stderr.lines().collect();
    match syntax {
        Syntax::Python => python(&lines),
        Syntax::Java => java(&lines),
        Syntax::Rust => rust(&lines),
        Syntax::C => {
            let is_report =
                |line: &&&str| line.contains("terminate called after") || line.contains("libc++abi:");
            let error = lines.iter().rfind(is_report)?;
            Some(Crash { error, in_thread: false, is_out_of_memory: error.contains("std::bad_alloc") })
        }
    }
}

fn python<'a>(lines: &[&'a str]) -> Option<Crash<'a>> {
    // Without enough memory, Python prints no traceback.
    let start = lines.iter().rposition(|line| line.ends_with("Traceback (most recent call last):"));
    let error = match start {
        Some(start) => lines[start + 1..].iter().find(|line| !line.starts_with(' '))?,
        None => lines.last()?,
    };
    let name = error.split(':').next()?;
    Some(Crash {
        error,
        in_thread: lines[..start.unwrap_or(0)].iter().any(|line| line.contains("Exception in thread ")),
        is_out_of_memory: name == "MemoryError" || name.ends_with("._ArrayMemoryError"),
    })
}

fn java<'a>(lines: &[&'a str]) -> Option<Crash<'a>> {
    let uncaught =
        lines.iter().find_map(|line| line.split_once("Exception in thread \"")?.1.split_once("\" "));
    // A program may also catch the error, print it and exit with another code.
    let is_out_of_memory = |line: &&str| {
        let error =
            ["Caused by: ", "Exception: "].iter().find_map(|it| line.strip_prefix(it)).unwrap_or(line);
        error.starts_with("java.lang.OutOfMemoryError") && !error.contains("native thread")
    };
    let out_of_memory =
        uncaught.map(|it| it.1).into_iter().chain(lines.iter().copied()).find(is_out_of_memory);
    Some(Crash {
        error: uncaught.map(|it| it.1).or(out_of_memory)?,
        in_thread: uncaught.is_some_and(|it| it.0 != "main"),
        is_out_of_memory: out_of_memory.is_some(),
    })
}

fn rust<'a>(lines: &[&'a str]) -> Option<Crash<'a>> {
    let failed = |line: &&&str| line.starts_with("memory allocation of ") && line.ends_with(" bytes failed");
    let Some(at) = lines.iter().position(|it| it.starts_with("thread '") && it.contains(" panicked at "))
    else {
        return Some(Crash { error: lines.iter().find(failed)?, in_thread: false, is_out_of_memory: true });
    };
    let in_thread = !lines[at].starts_with("thread 'main'");
    Some(Crash { error: lines.get(at + 1)?, in_thread, is_out_of_memory: false })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_error_itself_means_that_memory_ran_out() {
        let traceback = "Traceback (most recent call last):\n  File \"a.py\"\n    f()  # MemoryError\n";
        let java = "Exception in thread \"main\" java.lang.";
        for (syntax, stderr, expected) in [
            (Syntax::Python, format!("{traceback}MemoryError"), true),
            (Syntax::Python, format!("{traceback}numpy._exceptions._ArrayMemoryError: 8 TiB"), true),
            (Syntax::Python, "MemoryError".to_owned(), true),
            (Syntax::Python, format!("MemoryError\n{traceback}KeyError: 'MemoryError'"), false),
            (Syntax::Java, format!("{java}OutOfMemoryError: Java heap space\n\tat Main"), true),
            (Syntax::Java, format!("{java}RuntimeException\nCaused by: java.lang.OutOfMemoryError"), true),
            (Syntax::Java, format!("{java}Error: java.lang.OutOfMemoryError"), false),
            (Syntax::Java, format!("{java}OutOfMemoryError: unable to create native thread"), false),
            (Syntax::C, "terminate called after throwing an instance of 'std::bad_alloc'".to_owned(), true),
            (Syntax::C, "Assertion `!\"std::bad_alloc\"' failed.".to_owned(), false),
            (Syntax::Rust, "memory allocation of 8 bytes failed".to_owned(), true),
            (
                Syntax::Rust,
                "thread 'main' panicked at a.rs\nmemory allocation of 8 bytes failed".to_owned(),
                false,
            ),
        ] {
            assert_eq!(read(&stderr, syntax).is_some_and(|it| it.is_out_of_memory), expected, "{stderr}");
        }
    }
}
