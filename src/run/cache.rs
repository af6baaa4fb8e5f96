//! Results that are costly to repeat, one file each, named by the digest of what they rest on.
//! An entry that is missing, damaged or cannot be written costs only time.

use std::fs;
use std::path::PathBuf;

use crate::files::{Digest, cache_folder, write_atomically};

fn path(shelf: &str, key: Digest) -> PathBuf {
    cache_folder().join(shelf).join(key.to_string())
}

pub(super) fn holds(shelf: &str, key: Digest) -> bool {
    path(shelf, key).is_file()
}

pub(super) fn load(shelf: &str, key: Digest) -> Option<Vec<Vec<u8>>> {
    let path = Some(path(shelf, key)).filter(|path| path.is_file())?;
    let bytes = fs::read(path).ok()?;
    let (seal, mut rest) = bytes.split_first_chunk::<32>()?;
    if *seal != Digest::of_parts([key.as_ref(), rest]).bytes() {
        return None;
    }
    let mut parts = Vec::new();
    while let Some((length, after)) = rest.split_first_chunk() {
        let (part, after) = after.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
        parts.push(part.to_vec());
        rest = after;
    }
    Some(parts)
}

pub(super) fn store(shelf: &str, key: Digest, parts: &[Vec<u8>]) {
    let mut bytes = vec![0; 32];
    for part in parts {
        bytes.extend((part.len() as u64).to_le_bytes());
        bytes.extend(part);
    }
    let seal = Digest::of_parts([key.as_ref(), &bytes[32..]]);
    bytes[..32].copy_from_slice(seal.as_ref());
    let _ = write_atomically(&path(shelf, key), &bytes);
}
