//! The checker of a built-in problem in one of its modes, such as `builtin:public-sale one`.

use std::sync::Arc;

use super::{Checker, Context, Host, Portable, Task, spec_file};
use crate::check::{Ruling, Standard};
use crate::error::Result;
use crate::files::{Blob, Folder};
use crate::problem::SPEC_FILE;
use crate::problem::builtin::Builtin;
use crate::spec::Spec;

struct BuiltinChecker {
    builtin: &'static dyn Builtin,
    mode: &'static str,
}

pub(super) fn parse(words: &[&str], context: Context) -> Option<Result<Arc<dyn Checker>>> {
    let (name, mode) = (words.first()?.strip_prefix("builtin:")?, words[1..].join(" "));
    Some(context.registry.find(name).and_then(|builtin| in_mode(builtin, (words.len() > 1).then_some(&mode))))
}

fn in_mode(builtin: &'static dyn Builtin, mode: Option<&str>) -> Result<Arc<dyn Checker>> {
    Ok(Arc::new(BuiltinChecker { builtin, mode: builtin.mode(mode)? }))
}

impl Checker for BuiltinChecker {
    fn text(&self, _: &Folder) -> String {
        match self.builtin.modes().len() {
            1 => format!("builtin:{}", self.builtin.name()),
            _ => format!("builtin:{} {}", self.builtin.name(), self.mode),
        }
    }

    fn check(&self, host: &dyn Host, task: &Task) -> Result<Ruling> {
        Ok(self.builtin.check(self.mode, host.input_spec()?, task.streams()?, true))
    }

    fn comparison(&self) -> Option<Standard> {
        Standard::parse(&[self.builtin.comparison(self.mode)?]).ok()
    }

    fn cpp(&self) -> Option<Portable> {
        let source = self.builtin.portable_checker(self.mode)?.to_owned();
        Some(Portable { source, settings: vec![self.mode.to_owned()], needs_answer: false })
    }

    fn files(&self, folder: &Folder) -> Result<Vec<(String, Blob)>> {
        let Some(spec) = folder.file(SPEC_FILE)?.or(self.builtin.folder().file(SPEC_FILE)?) else {
            return Ok(Vec::new());
        };
        Ok(vec![spec_file(SPEC_FILE, &spec.text()?)])
    }

    fn default_spec(&self) -> Option<Result<Spec>> {
        Some(self.builtin.spec())
    }

    fn names_the_case(&self) -> bool {
        true
    }

    fn mode(&self) -> Option<(&'static str, &'static str)> {
        Some((self.builtin.name(), self.mode))
    }

    fn with_mode(&self, mode: &str) -> Result<Arc<dyn Checker>> {
        in_mode(self.builtin, Some(mode))
    }
}
