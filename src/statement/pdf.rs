//! Statements as a PDF, through Typst.
//!
//! Typst runs only Cairn's own two scripts, which read the statements as data. So no text of an author
//! becomes Typst code, and Typst can read no file outside its temporary folder.

use std::path::Path;
use std::process::{Command, Output, Stdio};

use super::html::Body;
use super::{Booklet, Picture, Rendered};
use crate::error::{Error, Result};
use crate::files::{Blob, private_temporary_folder, write_atomically};
use crate::text::is_han;

const SCRIPTS: [(&str, &str); 2] =
    [("main.typ", include_str!("booklet.typ")), ("mathml.typ", include_str!("mathml.typ"))];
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
fn compile(files: impl Iterator<Item = (String, Blob)>, out: &str) -> Result<Blob> {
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

fn script(name: &str, text: String) -> (String, Blob) {
    (name.to_owned(), Blob::new(text.into_bytes()))
}

pub(super) fn render(booklet: Booklet) -> Result<Rendered> {
    // Two problems may each have a picture of the same name.
    let name =
        |picture: &Picture| Ok(format!("{}-{}", &picture.content.digest()?.to_string()[..8], picture.name));
    let body = Body::new(booklet, &name)?;
    let (xml, mut notes) = (body.to_string(), body.notes);
    let has_font =
        |fonts: Output| CHINESE_FONTS.iter().any(|it| String::from_utf8_lossy(&fonts.stdout).contains(it));
    if xml.contains(is_han) && !typst(&["fonts"], Path::new(".")).map_or(true, has_font) {
        notes.push(
            "Typst finds no Chinese font, so Chinese text is missing from the PDF; install Noto Serif CJK"
                .into(),
        );
    }
    let texts = booklet
        .statements
        .iter()
        .map(|it| &it.prose)
        .chain(booklet.cover.and_then(|it| it.instructions.as_ref()));
    let pictures = texts.flat_map(|prose| &prose.pictures).map(|it| Ok((name(it)?, it.content.clone())));
    let scripts = SCRIPTS.map(|(name, text)| script(name, text.to_owned()));
    let files =
        pictures.collect::<Result<Vec<_>>>()?.into_iter().chain(scripts).chain([script("body.xml", xml)]);
    Ok(Rendered { content: compile(files, "out.pdf")?, files: Vec::new(), notes })
}

pub(super) fn as_png(picture: &Picture) -> Result<Blob> {
    // The name has only letters, digits, `-`, `_` and `.`.
    let text = format!("#set page(width: auto, height: auto, margin: 0pt)\n#image(\"{}\")", picture.name);
    compile(
        [script("main.typ", text), (picture.name.clone(), picture.content.clone())].into_iter(),
        "out.png",
    )
}
