//! A standard checker, such as `tokens` or `float 1e-6`.

use std::sync::Arc;

use super::{Checker, Context, Host, Task};
use crate::check::{Ruling, Standard};
use crate::error::Result;
use crate::files::Folder;

pub(super) fn parse(words: &[&str], _: Context) -> Option<Result<Arc<dyn Checker>>> {
    Some(Standard::parse(words).map(|standard| Arc::new(standard) as _))
}

impl Checker for Standard {
    fn text(&self, _: &Folder) -> String {
        self.to_string()
    }

    fn check(&self, _: &dyn Host, task: &Task) -> Result<Ruling> {
        Ok(match &task.options.checker_flags[..] {
            [] => self.check(task.streams()?),
            flags => self.with_flags(flags)?.check(task.streams()?),
        })
    }

    fn standard(&self) -> Option<&Standard> {
        Some(self)
    }

    fn with_flags(&self, flags: &[String]) -> Result<Option<Arc<dyn Checker>>> {
        Ok(Some(Arc::new(self.with_flags(flags)?)))
    }
}
