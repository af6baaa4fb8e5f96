//! Embeds every file under data/ in the library, so that the built-in problems work from any folder.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=data");
    // Relocating the command's tables at every start would cost as much as starting a process.
    let setting = |name: &str| env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    if setting("OS") == "linux" && setting("ENV") == "gnu" && !setting("FEATURE").contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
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
            // Litter, and what `cairn build` leaves when it is run inside a problem.
            "build" | "__pycache__" => {}
            hidden if hidden.starts_with('.') => {}
            _ if Path::new(&path).is_dir() => collect(&path, names)?,
            _ => names.push(path),
        }
    }
    Ok(())
}
