//! Runs Typst, in a temporary folder outside which it can read no file.

use std::path::Path;
use std::process::{Command, Output, Stdio};

use crate::cache::{Key, Section};
use crate::error::{Error, Result};
use crate::files::{Blob, private_temporary_folder, write_atomically};

const OLDEST: [u32; 2] = [0, 14];
/// The names of fonts with Chinese characters contain one of these.
const CHINESE_FONTS: [&str; 11] =
    ["CJK", " SC", "Han ", "Hei", "Song", "Kai", "SimSun", "PingFang", "DengXian", "AR PL", "Fallback"];

fn typst(arguments: &[&str], folder: &Path) -> std::io::Result<Output> {
    Command::new("typst").args(arguments).current_dir(folder).stdin(Stdio::null()).output()
}

/// Fails unless a Typst that is new enough is on `PATH`.
pub(crate) fn require_typst() -> Result<()> {
    let advice = "install Typst 0.14 or later (https://typst.app/open-source), or write an .html file and print it from a browser";
    let version = typst(&["--version"], Path::new(".")).map_err(|cause| {
        Error::tool(format!("a PDF needs `typst` on PATH, which cannot be run: {cause}")).help(advice)
    })?;
    let version = String::from_utf8_lossy(&version.stdout);
    let numbers = Vec::from_iter(version.split([' ', '.']).filter_map(|part| part.parse::<u32>().ok()));
    match numbers[..] < OLDEST[..] {
        true => Err(Error::tool(format!("a PDF needs a newer Typst than `{}`", version.trim())).help(advice)),
        false => Ok(()),
    }
}

/// Compiles `main.typ` to the file `out`, in a folder that has only these files.
pub(super) fn compile(files: impl Iterator<Item = (String, Blob)>, out: &str) -> Result<Blob> {
    require_typst()?;
    let folder = private_temporary_folder()?;
    for (name, content) in files {
        write_atomically(&folder.path().join(name), &content.bytes()?)?;
    }
    let arguments = ["compile", "--root=.", "--diagnostic-format=short", "main.typ", out];
    let ran = typst(&arguments, folder.path()).map_err(Error::io("run", Path::new("typst")))?;
    if !ran.status.success() {
        let errors = String::from_utf8_lossy(&ran.stderr);
        let errors = Vec::from_iter(errors.lines().filter(|line| !line.contains("warning:")).take(5));
        let error = Error::tool("Typst could not set the statement").note(errors.join("\n"));
        return Err(error.help("check that its pictures are not damaged, or write an .html file instead"));
    }
    Ok(Blob::new(Blob::file(folder.path().join(out))?.bytes()?.into_owned()))
}

pub(super) fn script(name: &str, text: String) -> (String, Blob) {
    (name.to_owned(), Blob::new(text.into_bytes()))
}

pub(super) fn has_chinese_font() -> bool {
    let has_one =
        |fonts: Output| CHINESE_FONTS.iter().any(|it| String::from_utf8_lossy(&fonts.stdout).contains(it));
    typst(&["fonts"], Path::new(".")).map_or(true, has_one)
}

/// Converts a picture, or the first page of a PDF. `extension` is one that Cairn knows.
pub(super) fn as_png(extension: &str, content: &Blob) -> Result<Blob> {
    require_typst()?;
    let (name, page) = (format!("in.{extension}"), "#set page(width: auto, height: auto, margin: 0pt)");
    let files = [script("main.typ", format!("{page}\n#image(\"{name}\")")), (name, content.clone())];
    Key::new(Section::Steps)
        .with("PNG")
        .with(content.digest()?)
        .data_or(|| compile(files.into_iter(), "out.png"))
}
