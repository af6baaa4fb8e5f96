//! The parts of `problem.xml` that Cairn uses. A name with `@` is an attribute.

use serde::Deserialize;

use crate::error::{Error, Result};

/// An element that only contains a list, such as `<tests>` with its `<test>` elements.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct List<T> {
    #[serde(rename = "name", alias = "test", alias = "group", alias = "dependency", alias = "file")]
    #[serde(alias = "asset", alias = "executable", alias = "validator", alias = "solution", alias = "run")]
    #[serde(alias = "statement")]
    pub(crate) items: Vec<T>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Description {
    pub(crate) names: List<Name>,
    pub(crate) statements: List<Name>,
    pub(crate) judging: Judging,
    pub(crate) files: Files,
    pub(crate) assets: Assets,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Name {
    #[serde(rename = "@language")]
    pub(crate) language: String,
    #[serde(rename = "@value")]
    pub(crate) value: String,
    /// Only a statement has this.
    #[serde(rename = "@path")]
    pub(crate) path: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Judging {
    #[serde(rename = "@input-file")]
    pub(crate) input_file: String,
    #[serde(rename = "@output-file")]
    pub(crate) output_file: String,
    #[serde(rename = "@run-count")]
    pub(crate) run_count: u32,
    #[serde(rename = "@treat-points-from-checker-as-percent")]
    pub(crate) points_are_percent: bool,
    pub(crate) testset: Vec<Testset>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct Testset {
    #[serde(rename = "@name")]
    pub(crate) name: String,
    pub(crate) time_limit: Option<u32>,
    pub(crate) memory_limit: Option<u64>,
    pub(crate) test_count: Option<usize>,
    pub(crate) input_path_pattern: String,
    pub(crate) answer_path_pattern: String,
    pub(crate) tests: List<Test>,
    pub(crate) groups: List<Group>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Test {
    #[serde(rename = "@cmd")]
    pub(crate) cmd: String,
    #[serde(rename = "@from-file")]
    pub(crate) from_file: String,
    #[serde(rename = "@sample")]
    pub(crate) sample: bool,
    #[serde(rename = "@group")]
    pub(crate) group: String,
    /// It is absent unless points are enabled for the problem.
    #[serde(rename = "@points")]
    pub(crate) points: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Group {
    #[serde(rename = "@name")]
    pub(crate) name: String,
    #[serde(rename = "@points")]
    pub(crate) points: f64,
    #[serde(rename = "@points-policy")]
    pub(crate) points_policy: String,
    pub(crate) dependencies: List<Dependency>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Dependency {
    #[serde(rename = "@group")]
    pub(crate) group: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Files {
    pub(crate) resources: List<File>,
    pub(crate) executables: List<Asset>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct File {
    #[serde(rename = "@path")]
    pub(crate) path: String,
    #[serde(rename = "@for-types")]
    pub(crate) for_types: String,
    pub(crate) assets: List<Asset>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Assets {
    pub(crate) checker: Option<Asset>,
    pub(crate) interactor: Option<Asset>,
    pub(crate) validator: Option<Asset>,
    pub(crate) validators: List<Asset>,
    pub(crate) solutions: List<Asset>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Asset {
    #[serde(rename = "@name")]
    pub(crate) name: String,
    #[serde(rename = "@tag")]
    pub(crate) tag: String,
    pub(crate) source: File,
    /// The runs of a solution in which an interactor takes part.
    pub(crate) runs: List<u32>,
}

/// Fills a pattern such as `tests/%02d.a`.
pub(crate) fn numbered(pattern: &str, number: usize) -> Result<String> {
    let filled = pattern.split_once('%').and_then(|(before, rest)| {
        let (width, after) = rest.split_once('d')?;
        let width = if width.is_empty() { 0 } else { usize::from(width.parse::<u8>().ok()?) };
        Some(format!("{before}{number:0width$}{after}"))
    });
    filled.ok_or_else(|| Error::problem(format!("the path pattern `{pattern}` in problem.xml has no %d")))
}
