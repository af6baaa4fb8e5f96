//! Embeds every file under data/ in the library, so that the built-in problems work from any folder.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=data");
    let [system, abi] =
        ["OS", "ENV"].map(|name| env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default());
    let link_argument = match (&*system, &*abi) {
        // Loading libgcc_s takes a tenth of the start-up time, and a judge starts a checker for every test.
        ("linux", "gnu") => Some("-Wl,--push-state,-Bstatic,--whole-archive,-lgcc_eh,--pop-state"),
        // The limits on nesting were chosen for the 8 MiB stack that the main thread has on Unix.
        ("windows", "gnu") => Some("-Wl,--stack,8388608"),
        ("windows", "msvc") => Some("/STACK:8388608"),
        _ => None,
    };
    if let Some(argument) = link_argument {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    let mut names = Vec::new();
    collect("data", &mut names)?;
    names.sort();
    let mut table = String::from("&[\n");
    for name in names {
        let _ = writeln!(
            table,
            "({name:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {name:?}))),"
        );
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(folder.join("data.rs"), table + "]\n")
}

fn collect(folder: &str, names: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let path = format!("{folder}/{name}");
        match name.as_str() {
            // Skip generated files, such as those that `cairn build` writes inside a problem folder.
            "build" | "__pycache__" => {}
            hidden if hidden.starts_with('.') => {}
            _ if Path::new(&path).is_dir() => collect(&path, names)?,
            _ => names.push(path),
        }
    }
    Ok(())
}
