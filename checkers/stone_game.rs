//! A New Stone Game has one right token a case: `1` or `0`.

use super::Mode;
use crate::games::stone_game::StoneGame;

pub(crate) const MODES: &[Mode<StoneGame>] = &[Mode::TOKENS];
