//! In Brave Game each case has one correct token: `first` or `second`, in lower case.

use super::Mode;
use crate::games::brave_game::BraveGame;

pub(crate) const MODES: &[Mode<BraveGame>] = &[Mode::TOKENS];
