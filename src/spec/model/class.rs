//! The character class of a string, such as `[a-z]`.

/// The characters that a string may contain.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::spec) struct Class {
    /// In ascending order, so a space comes first.
    pub(in crate::spec) members: Vec<u8>,
    pub(in crate::spec) contains: Box<[bool; 256]>,
    pub(in crate::spec) written: String,
    /// Whether a minus sign may come first. It does not count for the length.
    pub(in crate::spec) is_signed: bool,
}

impl Class {
    /// `members` must be in ascending order.
    pub(in crate::spec) fn of(members: &[u8], written: &str) -> Self {
        let contains = Box::new(std::array::from_fn(|byte| members.contains(&(byte as u8))));
        Self { members: members.to_vec(), contains, written: written.to_owned(), is_signed: false }
    }

    /// The number of bytes at the start of a string that do not count for its length.
    pub(in crate::spec) fn sign_length(&self, text: &[u8]) -> usize {
        usize::from(self.is_signed && text.starts_with(b"-"))
    }

    pub(in crate::spec) fn has_space(&self) -> bool {
        self.contains[usize::from(b' ')]
    }
}
