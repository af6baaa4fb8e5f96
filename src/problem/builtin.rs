//! The interface of a built-in problem, whose programs are compiled into Cairn. The engine does not know
//! any such problem: a higher layer passes the registry to it.

use super::{Problem, SPEC_FILE};
use crate::check::{Files, Ruling};
use crate::error::{Error, Result};
use crate::files::Folder;
use crate::request::Request;
use crate::spec::{Case, Spec};

pub(crate) trait Builtin: Sync {
    fn name(&self) -> &'static str;

    fn alias(&self) -> &'static str;

    fn folder(&self) -> Folder;

    fn families(&self) -> Vec<FamilyNote>;

    /// The keys that every family takes, with their meanings.
    fn common_keys(&self) -> Vec<(String, String)>;

    fn generate(&self, family: &str, spec: &Spec, request: Request) -> Result<String>;

    /// The checker's modes, the default first.
    fn modes(&self) -> Vec<&'static str>;

    fn check(&self, mode: &str, spec: &Spec, files: Files, has_answer: bool) -> Ruling;

    /// The standard checker that treats the same outputs as equal as this mode does, if there is one.
    fn comparison(&self, mode: &str) -> Option<&'static str>;

    /// The C++ source of this mode's checker, unless its comparison is enough for other judges. It is
    /// compiled after checkers/portable/checker.hpp, and the mode is its only setting.
    fn portable_checker(&self, mode: &str) -> Option<&'static str>;

    /// A line of output that the checker accepts in this mode, without its line end.
    fn answer(&self, mode: &str, case: &Case) -> Result<String>;

    /// The name of the class that a case's answer belongs to. `cairn build` counts the cases of each class.
    fn class_of(&self, case: &Case) -> Result<&'static str>;

    /// An explanation of a case's answer, in words.
    fn explain(&self, case: &Case) -> Result<String>;

    /// Tests the solver against a brute force. Returns the number of cases, or one on which they differ.
    fn test_formula(&self, deep: bool) -> Result<u64, String>;

    /// The spec of its input, which is all that its checker needs from its folder.
    fn spec(&self) -> Result<Spec> {
        let missing = || Error::tool(format!("{} has no {SPEC_FILE}", self.name()));
        Spec::parse(&self.folder().file(SPEC_FILE)?.ok_or_else(missing)?.text()?)
    }

    /// The mode with this name, or the default mode if no name is given.
    fn mode(&self, asked: Option<&str>) -> Result<&'static str> {
        let modes = self.modes();
        let found = modes.iter().find(|&&mode| asked.is_none_or(|asked| asked == mode));
        let asked = asked.unwrap_or_default();
        found.copied().ok_or_else(|| {
            Error::tool(format!("{} has no mode `{asked}`", self.name())).suggest(asked, &modes)
        })
    }
}

/// A generator's family, as `gen --list` shows it.
pub(crate) struct FamilyNote {
    pub(crate) name: String,
    pub(crate) about: String,
    /// The keys that only this family takes, with their meanings.
    pub(crate) keys: Vec<(String, String)>,
}

/// What the readers of problems need to know from the layers above them.
#[derive(Clone, Copy)]
pub(crate) struct Registry {
    pub(crate) builtins: &'static [&'static dyn Builtin],
    /// Fails if the problem's kind is unknown, or if its settings do not suit that kind.
    pub(crate) check_kind: fn(&Problem) -> Result<()>,
}

impl Registry {
    /// Letter case and punctuation do not matter: `HDU-2149` and `Public_Sale` are the same problem.
    pub(crate) fn find(self, name: &str) -> Result<&'static dyn Builtin> {
        let plain = |name: &str| name.replace(['-', '_', ' '], "").to_lowercase();
        let found = self
            .builtins
            .iter()
            .find(|builtin| [builtin.name(), builtin.alias()].map(plain).contains(&plain(name)));
        found.copied().ok_or_else(|| {
            Error::tool(format!("no built-in problem is called `{name}`"))
                .suggest(name, self.builtins.iter().map(|builtin| builtin.name()))
        })
    }
}
