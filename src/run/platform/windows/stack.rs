//! The size of a program's stack. On Windows it is a field in the header of the executable, which is usually
//! 1 or 2 MiB. Changing the field works for every compiler, and for a program that is already compiled.

use std::fs::File;
use std::io::{self, Read};
use std::os::windows::fs::FileExt;
use std::path::Path;

/// Only the part that is used counts as memory, so the memory limit ends a deep recursion.
const SIZE_FOR_64_BITS: u64 = 2 << 30;
/// Each thread reserves this much of an address space of at most 4 GiB.
const SIZE_FOR_32_BITS: u32 = 256 << 20;

/// Offsets from the signature, as Microsoft's description of the PE format gives them.
const CHARACTERISTICS: usize = 22;
const MAGIC: usize = 24;
const STACK_RESERVE: usize = 96;

const LARGE_ADDRESS_AWARE: u8 = 0x20;

struct Header {
    offset: u64,
    bytes: [u8; STACK_RESERVE + 8],
    has_64_bits: bool,
}

impl Header {
    /// Returns nothing for a file that is not an executable.
    fn of(path: &Path) -> Option<Self> {
        let mut start = Vec::new();
        File::open(path).ok()?.take(4096).read_to_end(&mut start).ok()?;
        let offset = u32::from_le_bytes(*start.strip_prefix(b"MZ")?.get(0x3a..)?.first_chunk()?);
        let bytes: [u8; _] = *start.get(offset as usize..)?.first_chunk()?;
        let has_64_bits = bytes[MAGIC..].starts_with(&0x20b_u16.to_le_bytes());
        bytes.starts_with(b"PE\0\0").then_some(Self { offset: offset.into(), bytes, has_64_bits })
    }
}

pub(super) fn size(executable: &Path) -> Option<u64> {
    let header = Header::of(executable)?;
    let field = u64::from_le_bytes(*header.bytes.last_chunk()?);
    Some(if header.has_64_bits { field } else { field & u64::from(u32::MAX) })
}

/// Other files are left as they are.
pub(super) fn enlarge(path: &Path) -> io::Result<()> {
    let Some(Header { offset, mut bytes, has_64_bits }) = Header::of(path) else { return Ok(()) };
    if has_64_bits {
        bytes[STACK_RESERVE..].copy_from_slice(&SIZE_FOR_64_BITS.to_le_bytes());
    } else {
        bytes[STACK_RESERVE..][..4].copy_from_slice(&SIZE_FOR_32_BITS.to_le_bytes());
        bytes[CHARACTERISTICS] |= LARGE_ADDRESS_AWARE;
    }
    // An antivirus may be reading the new file.
    let file = crate::files::when_not_in_use(|| File::options().write(true).open(path))?;
    file.seek_write(&bytes, offset).map(drop)
}
