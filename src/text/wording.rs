//! The languages in which Cairn writes the headings and labels of statements and result pages.

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Wording {
    #[default]
    English,
    Chinese,
}

impl Wording {
    /// The wording for a code such as `zh` or `en-GB`, if Cairn has one.
    pub(crate) fn of(code: &str) -> Option<Self> {
        match code.split(['-', '_']).next()?.to_lowercase().as_str() {
            "en" => Some(Self::English),
            "zh" => Some(Self::Chinese),
            _ => None,
        }
    }

    pub(crate) fn either<T>(self, english: T, chinese: T) -> T {
        if self == Self::Chinese { chinese } else { english }
    }

    pub(crate) fn code(self) -> &'static str {
        self.either("en", "zh")
    }
}

pub(crate) fn is_han(character: char) -> bool {
    ('\u{3400}'..='\u{9fff}').contains(&character)
}
