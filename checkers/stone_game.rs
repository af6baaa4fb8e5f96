//! In A New Stone Game each case has one correct token: `1` or `0`.

use super::Mode;
use crate::games::stone_game::StoneGame;

pub(crate) const MODES: &[Mode<StoneGame>] = &[Mode::TOKENS];
