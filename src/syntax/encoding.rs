//! Finds the encoding of a source. What the program does depends on its code, and not on its comments.

use encoding_rs::{Encoding, UTF_8};

use super::scanner::{Syntax, tokens};
use crate::text::encoding_of;

pub(crate) fn source_encoding(bytes: &[u8], syntax: Option<Syntax>) -> &'static Encoding {
    let detected = encoding_of(bytes);
    let Some(syntax) = syntax.filter(|_| detected != UTF_8 && detected.is_ascii_compatible()) else {
        return detected;
    };
    let text = String::from_utf8_lossy(bytes);
    let declared = text.lines().take(2).find_map(declared_encoding).filter(|_| syntax == Syntax::Python);
    let code: String = tokens(&text, syntax).iter().map(|token| token.text).collect();
    let code_is_utf8 = !code.is_ascii() && !code.contains(char::REPLACEMENT_CHARACTER);
    // An editor does not change the declaration when it saves a file in another encoding.
    let declared = declared.and_then(|name| Encoding::for_label(name.replace("latin-", "latin").as_bytes()));
    declared.filter(|&declared| declared != UTF_8).unwrap_or(if code_is_utf8 { UTF_8 } else { detected })
}

/// The name in a Python comment such as `# coding: gbk`.
pub(crate) fn declared_encoding(line: &str) -> Option<&str> {
    let (_, rest) = line.trim_start().strip_prefix('#')?.split_once("coding")?;
    rest.strip_prefix([':', '='])?.split_whitespace().next()
}
