//! The pictures of a statement. Only a real picture inside the problem's folder is ever read, so a statement
//! cannot publish any other file.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use pulldown_cmark::{Event, Tag};

use super::parser;
use super::typst::as_png;
use crate::error::Result;
use crate::files::{Blob, Folder, inner_name};
use crate::problem::Statement;

/// The extension and the media type of each kind of picture, and the bytes that such a file has near its start.
const KINDS: [(&str, &str, &[u8]); 5] = [
    ("png", "image/png", b"\x89PNG\r\n"),
    ("jpg", "image/jpeg", b"\xff\xd8\xff"),
    ("gif", "image/gif", b"GIF8"),
    ("webp", "image/webp", b"WEBPVP8"),
    ("svg", "image/svg+xml", b"<svg"),
];

#[derive(Clone)]
pub(crate) struct Picture {
    /// A name that is safe in a URL, in TeX and on any disk. Its extension fits its content.
    pub(crate) name: String,
    pub(crate) content: Blob,
    media_type: &'static str,
    /// Its path, starting beside the statement, and its content there.
    original: (String, Blob),
}

pub(super) fn is_web_address(url: &str) -> bool {
    ["http://", "https://", "mailto:"].iter().any(|scheme| url.starts_with(scheme))
}

impl Picture {
    /// The picture that `url` names in the statement `file`. The error completes "the picture URL …".
    pub(super) fn find(folder: &Folder, file: &str, url: &str) -> Result<Self, &'static str> {
        // Hydro's statements name the files of `additional_file/` in this way, and may add `?type=image`.
        let hydro = url.strip_prefix("file://").and_then(|name| name.split('?').next());
        let path = hydro.map_or(url.to_owned(), |name| format!("additional_file/{name}"));
        let beside = &file[..file.rfind('/').map_or(0, |slash| slash + 1)];
        let outside = "is outside the problem's folder";
        let read = |path: String| {
            inner_name(&path).ok_or(outside)?;
            let name = inner_name(&format!("{beside}{path}")).ok_or(outside)?;
            Ok((folder.file(&name).ok().flatten().ok_or("does not exist")?, path))
        };
        let (content, path) =
            read(percent_decoded(&path)).or_else(|reason: &str| read(path).or(Err(reason)))?;
        if let Some((root, real)) = folder.path().zip(content.path()) {
            let is_inside = root.canonicalize().and_then(|root| Ok(real.canonicalize()?.starts_with(root)));
            is_inside.unwrap_or(false).then_some(()).ok_or(outside)?;
        }
        let bytes = content.text_bytes().map_err(|_| "cannot be read, or is larger than 16 MiB")?;
        let original = (path.clone(), content.clone());
        let content = match bytes.starts_with(b"%PDF-") {
            true => as_png("pdf", &content)
                .map_err(|_| "is a PDF, which only Typst can convert, and it did not")?,
            false => content.clone(),
        };
        let bytes = content.bytes().map_err(|_| "cannot be read")?;
        let is_kind = |(extension, _, mark): &(&str, &str, &[u8])| {
            let start = if *extension == "svg" { 4096 } else { 16 };
            memchr::memmem::find(&bytes[..bytes.len().min(start)], mark).is_some()
        };
        let (extension, media_type, _) =
            KINDS.into_iter().find(is_kind).ok_or("is not a PNG, JPEG, GIF, WebP, SVG or PDF file")?;
        let own = hydro.unwrap_or(&path);
        let stem = own.strip_suffix(extension).and_then(|stem| stem.strip_suffix('.')).unwrap_or_default();
        let is_plain = stem.starts_with(|it: char| it.is_ascii_alphanumeric())
            && stem.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        let digest = content.digest().map_err(|_| "cannot be read")?.to_string();
        let name = if is_plain { own.to_owned() } else { format!("picture-{}.{extension}", &digest[..10]) };
        Ok(Self { name, content: content.clone(), media_type, original })
    }

    pub(crate) fn base64(&self) -> Result<String> {
        Ok(STANDARD.encode(self.content.bytes()?))
    }

    /// A URL that contains the picture itself. A browser runs no script of an SVG file in an `<img>`.
    pub(crate) fn data_url(&self) -> Result<String> {
        Ok(format!("data:{};base64,{}", self.media_type, self.base64()?))
    }
}

/// Editors write a space in a path as `%20`.
fn percent_decoded(path: &str) -> String {
    let mut parts = path.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        match part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].into_iter().chain(part.bytes().skip(2))),
            None => bytes.extend(b"%".iter().copied().chain(part.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The pictures that a copy of this statement needs, with their paths beside it.
pub(crate) fn picture_files(folder: &Folder, statement: &Statement) -> Result<Vec<(String, Blob)>> {
    let file = |event| {
        let Event::Start(Tag::Image { dest_url, .. }) = event else { return None };
        let (path, content) = Picture::find(folder, &statement.file, &dest_url).ok()?.original;
        Some((inner_name(&path)?, content))
    };
    Ok(parser(&statement.text.text()?).filter_map(file).collect())
}
