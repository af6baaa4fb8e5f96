//! From what the user typed as PROBLEM to the reader for it.

use std::path::Path;

use super::{Builtin, Problem, Registry, SETTINGS_FILE, SPEC_FILE, native};
use crate::error::{Error, Result};
use crate::files::Folder;
use crate::spec::Spec;

/// Opens a built-in by its name or alias, or a problem by its path.
pub(crate) fn open(address: &str, registry: Registry) -> Result<Problem> {
    let path = Path::new(address);
    // A problem folder shadows a built-in. Any other folder of that name, such as one that holds
    // a class's solutions, does not.
    let builtin = registry.find(address);
    if let Ok(game) = builtin.as_ref()
        && !path.join(SETTINGS_FILE).is_file()
    {
        return open_builtin(*game, registry);
    }
    if !path.exists() {
        let mut unknown = Error::tool(format!("`{address}` is neither a built-in problem nor a folder"));
        if let Some(remedy) = builtin.err().as_ref().and_then(Error::remedy) {
            unknown = unknown.help(remedy);
        }
        return Err(unknown);
    }
    let path = match path.parent() {
        Some(parent) if path.ends_with(SETTINGS_FILE) => {
            if parent.as_os_str().is_empty() {
                Path::new(".")
            } else {
                parent
            }
        }
        _ => path,
    };
    if !path.join(SETTINGS_FILE).is_file() {
        return Err(Error::tool(format!("{} holds no {SETTINGS_FILE}", path.display()))
            .help("`cairn new NAME` makes a problem folder, and `cairn list` shows the built-in problems"));
    }
    let whole = path.canonicalize().map_err(Error::io("read", path))?;
    let name = whole.file_name().map_or("problem".into(), |name| name.to_string_lossy());
    native::read(&name, address, Folder::Disk(path.to_owned()), registry)
}

pub(crate) fn open_builtin(game: &dyn Builtin, registry: Registry) -> Result<Problem> {
    native::read(game.name(), game.name(), game.folder(), registry)
}

/// All that a built-in's checker needs of its folder.
pub(crate) fn builtin_spec(game: &dyn Builtin) -> Result<Spec> {
    Spec::parse(&native::stored(&game.folder(), SPEC_FILE)?.text()?)
}
