//! Stands in for the `spec` generator. Delete this file and its imports once `Spec::generate` exists.

use crate::error::{Error, Result};

pub(crate) struct Presets;

impl Presets {
    pub(crate) fn parse(_: &[(String, String)]) -> Result<Self> {
        Err(Error::tool("the spec generator is not built yet"))
    }
}

pub(crate) trait Pending {
    fn keys(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    fn generate(&self, _: &Presets, _: &mut crate::Random, _: &mut dyn std::io::Write) -> Result<()> {
        Err(Error::tool("the spec generator is not built yet"))
    }
}

impl Pending for crate::Spec {}
