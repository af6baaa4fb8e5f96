//! The files of a new problem: a small working example, or a copy of another problem.

use super::{PLAN_FILE, Problem, SETTINGS_FILE};
use crate::error::{Error, Result};
use crate::files::Blob;

/// The template's solution, in order of preference.
pub(crate) const SOLUTIONS: [(&str, &str); 3] = [
    ("solution.cpp", include_str!("template/solution.cpp")),
    ("solution.py", include_str!("template/solution.py")),
    ("solution.rs", include_str!("template/solution.rs")),
];

pub(crate) fn template(title: &str, (solution, code): (&str, &'static str)) -> Vec<(String, Blob)> {
    let settings = include_str!("template/problem.toml").replace("{solution}", solution);
    let settings = settings.replace("{title}", &toml::Value::from(title).to_string());
    let fixed = [
        ("input.spec", include_str!("template/input.spec")),
        ("statement.en.md", include_str!("template/statement.en.md")),
        (PLAN_FILE, include_str!("template/plan.toml")),
        (&format!("submissions/accepted/{solution}"), code),
    ];
    let fixed = fixed.map(|(name, text)| (name.to_owned(), Blob::new(text.as_bytes())));
    fixed.into_iter().chain([(SETTINGS_FILE.to_owned(), Blob::new(settings.into_bytes()))]).collect()
}

/// All files in a problem's folder except its built packages. The copy keeps the format and the tests.
pub(crate) fn copy_of(problem: &Problem) -> Result<Vec<(String, Blob)>> {
    if problem.folder.file(SETTINGS_FILE)?.is_none() {
        return Err(Error::tool(format!("{} is in another judge's format", problem.address))
            .help("convert it with `cairn import`"));
    }
    let names = problem.folder.list("")?.into_iter().filter(|name| !name.starts_with("build/"));
    names
        .filter_map(|name| Some(problem.folder.file(&name).transpose()?.map(|content| (name, content))))
        .collect()
}
