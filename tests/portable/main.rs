//! What Cairn must do on every system, with any runner and at any level of confinement.
//!
//! The C++ here is C++11, because Dev-C++ has no newer one.

mod packages;
mod programs;
#[allow(dead_code)]
#[path = "../cli/support.rs"]
mod support;
#[cfg(windows)]
mod windows;

use std::sync::LazyLock;

use serde_json::Value;
use support::{Desk, skip};

/// The compiler or interpreter that Cairn has found for a language. On Windows it may not be on `PATH`.
fn tool(language: &str) -> Option<&'static str> {
    static DOCTOR: LazyLock<Value> = LazyLock::new(|| Desk::new().run("doctor --json").exits(0).json());
    DOCTOR["languages"].as_array()?.iter().find(|row| row["name"] == language)?["tool"].as_str()
}

/// Whether Cairn can run all these languages; if not, the test is reported as skipped.
fn have(languages: &[&str]) -> bool {
    languages.iter().find(|language| tool(language).is_none()).inspect(|missing| skip(missing)).is_none()
}

/// A C++ program with this body of `main`.
fn cpp(body: &str) -> String {
    let headers = ["cstdio", "cstdlib", "ctime", "chrono", "iostream", "thread", "vector"];
    headers.map(|name| format!("#include <{name}>\n")).concat() + &format!("int main() {{ {body} }}\n")
}
