//! Makes sure that a command does not replace a file that it reads, or write two outputs to one file.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result};

/// Linux gives up on a path after this many symbolic links.
const MAX_LINKS: usize = 40;

/// A file or folder that a command will write, after the flag that names it.
pub(crate) type OutputPath<'a> = (&'a str, &'a Path);

/// Fails if an output is one of the `inputs`, is a folder that contains one, or is also another output.
/// Links and other spellings of a path count as the same file. Call it before any long work.
pub(crate) fn check_outputs<P: AsRef<Path>>(
    outputs: &[OutputPath],
    inputs: impl IntoIterator<Item = P>,
) -> Result<()> {
    let mut targets: Vec<(OutputPath, Identity, bool)> = Vec::new();
    for &(flag, path) in outputs {
        let real = real_path(path);
        // Writing to a device or a pipe, such as /dev/null, replaces nothing.
        if real.exists() && !real.is_file() && !real.is_dir() {
            continue;
        }
        let identity = Identity::of(&real);
        if let Some(((other, _), ..)) = targets.iter().find(|(_, known, _)| *known == identity) {
            return Err(Error::tool(format!("{other} and {flag} would both write {}", path.display()))
                .help("give each of them its own file"));
        }
        targets.push(((flag, path), identity, real.is_dir()));
    }
    if targets.is_empty() {
        return Ok(());
    }
    for input in inputs {
        let (input, real) = (input.as_ref(), real_path(input.as_ref()));
        for &((flag, path), ref identity, is_folder) in &targets {
            let mut places = real.ancestors().take(if is_folder { usize::MAX } else { 1 });
            if input.exists() && places.any(|place| Identity::of(place) == *identity) {
                let what = match input == path {
                    true => input.display().to_string(),
                    false => format!("{} by writing {}", input.display(), path.display()),
                };
                return Err(Error::tool(format!("{flag} would overwrite {what}"))
                    .note("this is one of the command's inputs, so nothing was written")
                    .help(format!("choose another path for {flag}")));
            }
        }
    }
    Ok(())
}

/// Where a write to `path` goes, even if some of its folders must be created first.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    fn resolve(path: &Path, links_left: &mut usize) -> PathBuf {
        let mut real = PathBuf::new();
        for part in path.components() {
            match part {
                Component::ParentDir => drop(real.pop()),
                _ => real.push(part),
            }
            if let (Ok(target), 1..) = (fs::read_link(&real), *links_left) {
                *links_left -= 1;
                real = resolve(&real.with_file_name("").join(target), links_left);
            }
        }
        real
    }
    let real = path.canonicalize().or_else(|_| {
        let resolved = resolve(&std::path::absolute(path)?, &mut { MAX_LINKS });
        Ok::<_, std::io::Error>(resolved.canonicalize().unwrap_or(resolved))
    });
    real.unwrap_or_else(|_| path.to_owned())
}

#[derive(PartialEq)]
enum Identity {
    /// The device and the inode, which all hard links to a file share.
    #[cfg(unix)]
    Inode(u64, u64),
    Path(PathBuf),
}

impl Identity {
    fn of(real: &Path) -> Self {
        #[cfg(unix)]
        if let Ok(metadata) = fs::metadata(real) {
            use std::os::unix::fs::MetadataExt;
            return Self::Inode(metadata.dev(), metadata.ino());
        }
        Self::Path(real.to_owned())
    }
}
