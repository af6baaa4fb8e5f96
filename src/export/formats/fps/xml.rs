//! Writes and reads the XML of an FPS document. Tests can be large, so both work on one block at a time.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::sync::Arc;

use quick_xml::events::{BytesCData, BytesStart, Event};

use crate::error::{Error, Result};
use crate::export::FileMap;
use crate::export::archive::Unpacked;
use crate::files::{Blob, Folder, private_temporary_folder};

const BLOCK_SIZE: u64 = 4 << 20;
/// The only element that contains other elements.
const PICTURE: &str = "img";

/// The elements of one problem.
#[derive(Default)]
pub(super) struct Item {
    /// The text of each element. A key is its position, a space, and what is inside its start tag.
    pub(super) elements: FileMap,
    pub(super) has_forbidden_text: bool,
}

impl Item {
    pub(super) fn add(&mut self, name: &str, attribute: Option<(&str, &str)>, text: &str) {
        self.has_forbidden_text |= !is_allowed(text);
        self.add_data(name, attribute, &Blob::new(text.as_bytes().to_vec()));
    }

    /// Neither text may have a character that XML would need to escape.
    pub(super) fn add_picture(&mut self, source: &str, base64: &str) {
        self.add(PICTURE, None, &format!("<src>{source}</src><base64>{base64}</base64>"));
    }

    /// `content` must have passed [`inspect`].
    pub(super) fn add_data(&mut self, name: &str, attribute: Option<(&str, &str)>, content: &Blob) {
        let tag = BytesStart::new(name).with_attributes(attribute);
        self.elements.insert(format!("{:09} {}", self.elements.len(), &*tag), content.clone());
    }
}

pub(super) fn is_allowed(text: &str) -> bool {
    !text.contains(
        |it| matches!(it, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}'),
    )
}

/// Whether a test has CRLF, or `None` if XML cannot hold it.
pub(super) fn inspect(content: &Blob) -> Result<Option<bool>> {
    let (mut is_valid, mut has_crlf) = (true, false);
    each_block(content.open()?, |block| {
        is_valid = is_valid
            && str::from_utf8(block).is_ok_and(is_allowed)
            && memchr::memchr_iter(b'\r', block).all(|at| block.get(at + 1) == Some(&b'\n'));
        has_crlf |= block.contains(&b'\r');
        Ok(())
    })?;
    Ok(is_valid.then_some(has_crlf))
}

/// There is at least one block, and none ends inside a UTF-8 character or a CRLF.
fn each_block(content: impl Read, mut visit: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    let (mut content, mut block) = (BufReader::new(content), Vec::new());
    loop {
        block.clear();
        let is_last = (&mut content).take(BLOCK_SIZE).read_to_end(&mut block)? < BLOCK_SIZE as usize;
        while block.last().is_some_and(|&byte| byte == b'\r' || !byte.is_ascii())
            && (&mut content).take(1).read_to_end(&mut block)? > 0
        {}
        visit(&block)?;
        if is_last {
            return Ok(());
        }
    }
}

/// Version 1.2 is the latest that every importer accepts.
pub(super) fn join(items: &[FileMap], out: &mut dyn Write) -> io::Result<()> {
    let mut xml = quick_xml::Writer::new(BufWriter::new(out));
    xml.get_mut().write_all(b"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n")?;
    xml.get_mut().write_all(b"<fps version=\"1.2\">\n<generator name=\"Cairn\"/>\n")?;
    for elements in items {
        xml.get_mut().write_all(b"<item>\n")?;
        for (key, content) in elements {
            let tag = key.split_once(' ').unwrap_or_default().1;
            let start = BytesStart::from_content(tag, tag.find(' ').unwrap_or(tag.len()));
            xml.write_event(Event::Start(start.borrow()))?;
            each_block(content.open().map_err(io::Error::other)?, |block| {
                if tag == PICTURE {
                    return xml.get_mut().write_all(block);
                }
                let text = str::from_utf8(block).map_err(io::Error::other)?;
                BytesCData::escaped(text).try_for_each(|part| xml.write_event(Event::CData(part)))
            })?;
            xml.write_event(Event::End(start.to_end()))?;
            xml.get_mut().write_all(b"\n")?;
        }
        xml.get_mut().write_all(b"</item>\n")?;
    }
    xml.get_mut().write_all(b"</fps>\n")?;
    xml.get_mut().flush()
}

/// The elements of one item, as temporary files such as `test_input/0`. A limit is followed by its unit.
pub(super) fn extract(document: &Blob, index: usize) -> Result<Unpacked> {
    let folder = private_temporary_folder()?;
    let failed = || Error::io("write", folder.path());
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(document.open()?));
    let (mut files, mut counts) = (FileMap::new(), HashMap::<String, usize>::new());
    let (mut items, mut depth, mut buffer, mut unit) = (0, 0, Vec::new(), String::new());
    let mut element: Option<File> = None;
    loop {
        buffer.clear();
        let path = folder.path().join(files.len().to_string());
        let mut append = |text: &str| {
            element.as_mut().map_or(Ok(()), |file| file.write_all(text.as_bytes())).map_err(failed())
        };
        match reader.read_event_into(&mut buffer).map_err(invalid)? {
            Event::Start(start) => {
                items += usize::from(start.name().0 == "item");
                depth += 1;
                if depth == 3 && items == index + 1 {
                    let attribute = start.try_get_attribute("unit").ok().flatten();
                    unit = attribute.map(|unit| unit.value.into_owned()).unwrap_or_default();
                    element = Some(File::create(&path).map_err(failed())?);
                }
            }
            Event::CData(data) => append(&data.xml10_content())?,
            Event::Text(data) => append(&data.xml10_content())?,
            Event::End(end) => {
                if depth == 3 && items == index + 1 {
                    append(&unit)?;
                    element = None;
                    let count = counts.entry(end.name().0.to_owned()).or_default();
                    files.insert(format!("{}/{count}", end.name().0), Blob::file(path)?);
                    *count += 1;
                }
                depth -= 1;
            }
            Event::Eof if depth == 0 => break,
            Event::Eof => return Err(invalid("it ends too early")),
            _ => {}
        }
    }
    let (archive, path) = (document.path().unwrap_or(folder.path()).to_owned(), folder.path().to_owned());
    Ok(Unpacked {
        files,
        _folder: Some(Folder::Unpacked { archive, path, temporary: Some(Arc::new(folder)) }),
    })
}

fn invalid(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the package is not valid XML: {cause}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_at_the_edge_of_a_block_is_read_back_unchanged() {
        for edge in ["石头", "\r\n\r\n", "]]>]]>"] {
            for before in 0..4 {
                let text = "a".repeat(BLOCK_SIZE as usize - before) + edge;
                let (content, mut item, mut document) =
                    (Blob::new(text.clone().into_bytes()), Item::default(), Vec::new());
                assert_eq!(inspect(&content).unwrap(), Some(edge.contains('\r')));
                item.add_data("test_input", Some(("name", "01")), &content);
                join(&[item.elements], &mut document).unwrap();
                let unpacked = extract(&Blob::new(document), 0).unwrap();
                let read = unpacked.files["test_input/0"].bytes().unwrap();
                assert!(*read == *text.replace('\r', "").as_bytes(), "{edge:?} after {before}");
            }
        }
    }
}
