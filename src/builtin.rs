//! The registry: it connects each built-in problem's name to its folder, generator, solver and checker.

use crate::check::{Files, Ruling};
use crate::checkers::{self, Mode};
use crate::error::{Error, Result};
use crate::files::{EmbeddedFiles, Folder};
use crate::games::Game;
use crate::generators::{self, Family, Generator};
use crate::jury::kind_of;
use crate::problem::{Builtin, FamilyNote, Registry};
use crate::request::Request;
use crate::spec::{Case, Spec};

macro_rules! game {
    ($module:ident, $name:literal, $alias:literal) => {
        &Entry {
            name: $name,
            alias: $alias,
            generator: &generators::$module::GENERATOR,
            modes: checkers::$module::MODES,
        }
    };
}

pub(crate) const REGISTRY: Registry = Registry {
    check_kind: |problem| kind_of(problem).map(drop),
    builtins: &[
        game!(stone_game, "stone-game", "poj1740"),
        game!(brave_game, "brave-game", "hdu1846"),
        game!(public_sale, "public-sale", "hdu2149"),
        game!(spring_nim, "spring-nim", "hdu1850"),
    ],
};

static DATA: EmbeddedFiles = include!(concat!(env!("OUT_DIR"), "/data.rs"));

struct Entry<G: 'static> {
    name: &'static str,
    alias: &'static str,
    generator: &'static Generator,
    modes: &'static [Mode<G>],
}

impl<G> Entry<G> {
    fn mode_named(&self, name: &str) -> &Mode<G> {
        self.modes.iter().find(|mode| mode.name == name).unwrap_or(&self.modes[0])
    }
}

impl<G: Game> Builtin for Entry<G> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn alias(&self) -> &'static str {
        self.alias
    }

    fn folder(&self) -> Folder {
        Folder::Embedded { prefix: format!("data/{}/", self.name), files: DATA }
    }

    fn families(&self) -> Vec<FamilyNote> {
        let note = |family: &Family| FamilyNote {
            name: family.name.to_owned(),
            about: family.about.to_owned(),
            keys: Vec::from_iter(family.own_key().map(|(key, about)| (key.to_owned(), about.to_owned()))),
        };
        self.generator.families.iter().map(note).collect()
    }

    fn common_keys(&self) -> Vec<(String, String)> {
        self.generator.common_keys()
    }

    fn generate(&self, family: &str, spec: &Spec, request: Request) -> Result<String> {
        let found = self.generator.families.iter().find(|known| known.name == family);
        let family = found.ok_or_else(|| Error::tool(format!("{} has no family `{family}`", self.name)))?;
        self.generator.generate(family, spec, request)
    }

    fn modes(&self) -> Vec<&'static str> {
        self.modes.iter().map(|mode| mode.name).collect()
    }

    fn check(&self, mode: &str, spec: &Spec, files: Files, has_answer: bool) -> Ruling {
        self.mode_named(mode).check(spec, files, has_answer)
    }

    fn comparison(&self, mode: &str) -> Option<&'static str> {
        self.mode_named(mode).comparison
    }

    fn portable_checker(&self, mode: &str) -> Option<&'static str> {
        self.mode_named(mode).portable
    }

    fn answer(&self, mode: &str, case: &Case) -> Result<String> {
        G::read(case).map(|game| (self.mode_named(mode).answer)(&game))
    }

    fn class_of(&self, case: &Case) -> Result<&'static str> {
        G::read(case).map(|game| if game.first_player_wins() { "won" } else { "lost" })
    }

    fn explain(&self, case: &Case) -> Result<String> {
        G::read(case).map(|game| game.explain())
    }

    fn test_formula(&self, deep: bool) -> Result<u64, String> {
        G::test_formula(deep)
    }
}
