//! On Windows, most languages write `\r\n` where a program prints `\n`. Undoing that gives the bytes that
//! the same program prints on Linux.

/// Data with a zero byte is not text, and is left as it is.
pub(in crate::run) fn restore_line_ends(mut bytes: Vec<u8>) -> Vec<u8> {
    if memchr::memchr(0, &bytes).is_none() {
        remove_carriage_returns(&mut bytes);
    }
    bytes
}

fn remove_carriage_returns(bytes: &mut Vec<u8>) {
    let mut length = 0;
    for at in 0..bytes.len() {
        bytes[length] = bytes[at];
        length += usize::from(!bytes[at..].starts_with(b"\r\n"));
    }
    bytes.truncate(length);
}

/// Converts a stream, in which a block may end between `\r` and `\n`.
#[derive(Default)]
pub(super) struct LineEnds {
    holds_return: bool,
}

impl LineEnds {
    /// An empty block is the end of the stream.
    pub(super) fn convert(&mut self, block: &[u8]) -> Vec<u8> {
        let mut bytes = [&b"\r"[..self.holds_return.into()], block].concat();
        self.holds_return = block.ends_with(b"\r");
        remove_carriage_returns(&mut bytes);
        bytes.truncate(bytes.len() - usize::from(self.holds_return));
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_mode_is_undone_wherever_the_blocks_end() {
        for number in 0..3_usize.pow(6) {
            let printed = String::from_iter((0..6).map(|at| ['a', '\r', '\n'][number / 3_usize.pow(at) % 3]));
            let written = printed.replace('\n', "\r\n").into_bytes();
            assert_eq!(restore_line_ends(written.clone()), printed.as_bytes());
            for size in 1..4 {
                let mut stream = LineEnds::default();
                let blocks = written.chunks(size).chain([&[][..]]);
                assert_eq!(
                    Vec::from_iter(blocks.flat_map(|block| stream.convert(block))),
                    printed.as_bytes()
                );
            }
        }
        assert_eq!(restore_line_ends(b"\r\n\0".into()), b"\r\n\0");
    }
}
