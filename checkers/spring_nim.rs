//! Spring Nim has one right token a case: the number of winning moves.

use super::Mode;
use crate::games::spring_nim::SpringNim;

pub(crate) const MODES: &[Mode<SpringNim>] = &[Mode::TOKENS];
