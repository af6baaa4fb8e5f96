//! In Spring Nim each case has one correct token: the number of winning moves.

use super::Mode;
use crate::games::spring_nim::SpringNim;

pub(crate) const MODES: &[Mode<SpringNim>] = &[Mode::TOKENS];
