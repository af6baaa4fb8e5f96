//! The colours of terminal reports. The command-line code removes them when colour is turned off.

use std::fmt::Display;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Paint {
    Good,
    Bad,
    Caution,
    Strong,
    Faint,
}

impl Paint {
    pub(crate) fn on(self, text: impl Display) -> String {
        let code = match self {
            Self::Good => "1;32",
            Self::Bad => "1;31",
            Self::Caution => "1;33",
            Self::Strong => "1",
            Self::Faint => "2",
        };
        format!("\x1b[{code}m{text}\x1b[0m")
    }
}
