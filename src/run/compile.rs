//! From a source to a program, through the cache or a confined compiler.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::language::expand;
use super::platform::{self, Launch, Role};
use super::pool::put;
use super::program::Built;
use super::staging::{Staged, stage};
use super::{Compiled, End, Entry, Limits, Program, Runner, Source, cache};
use crate::error::{Error, Result};
use crate::files::{Blob, Digest, MAX_TEXT_FILE};
use crate::text::show_size;

pub(super) const SHELF: &str = "programs";

/// For each process of a compiler.
pub(super) const LIMITS: Limits =
    Limits { time: Duration::from_secs(60), memory: 2 << 30, output: 128 << 20 };

/// A compiler that says one of these was failed by the machine, and the source may be sound.
const MACHINE_TROUBLE: [&str; 10] = [
    "No space left on device",
    "Disk quota exceeded",
    "Input/output error",
    "Resource temporarily unavailable",
    "Killed signal terminated program",
    "Terminated signal terminated program",
    "terminated with signal 9",
    "fatal error: cannot execute",
    "error while loading shared libraries",
    "Error occurred during initialization of VM",
];

/// How a compiler reports that a tool of its own passed the output limit, as if that were its bug.
const TOO_LARGE: &str = "File size limit exceeded";

/// What a compiler made: the files of the program, or the reason that there are none.
enum Product {
    Files(Vec<(String, Vec<u8>)>),
    Refusal(String),
}

impl Product {
    fn into_parts(self) -> Vec<Vec<u8>> {
        match self {
            Self::Refusal(messages) => vec![messages.into_bytes()],
            Self::Files(files) => files.into_iter().flat_map(|(name, bytes)| [name.into(), bytes]).collect(),
        }
    }

    fn from_parts(parts: Vec<Vec<u8>>) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        if let [messages] = &parts[..] {
            return Self::Refusal(text(messages));
        }
        let mut parts = parts.into_iter();
        Self::Files(std::iter::from_fn(|| Some((text(&parts.next()?), parts.next()?))).collect())
    }
}

impl Runner {
    /// The other files that a source is compiled with, by their names relative to it.
    pub(crate) fn companions(&self, source: &Source) -> Result<Vec<(String, Blob)>> {
        let Ok(entry) = self.entry_for(source) else { return Ok(source.extra.clone()) };
        Ok(stage(source, &entry.language, &self.include_path)?.companions)
    }

    /// A missing or failing compiler is an error; a source that it refuses is not.
    pub(crate) fn compile(&self, source: &Source) -> Result<Compiled> {
        let entry = self.entry_for(source)?;
        let (language, toolchain) = (&entry.language, entry.toolchain()?);
        self.keep_secrets_from(&toolchain.readable)?;
        if !language.compile.is_empty() && source.content.size() > MAX_TEXT_FILE {
            return Ok(Compiled::Refused(format!("the source is larger than {}", show_size(MAX_TEXT_FILE))));
        }
        let staged = stage(source, language, &self.include_path)?;
        let key = build_key(entry, &staged)?;
        let product = match cache::load(SHELF, key) {
            _ if language.compile.is_empty() => Product::Files(vec![]),
            Some(parts) => Product::from_parts(parts),
            None => self.build(entry, &staged, key).map_err(|error| error.in_file(&source.name))?,
        };
        let made = match product {
            Product::Files(files) => files,
            Product::Refusal(messages) => {
                let messages = messages.replace(&staged.main, &source.name);
                return Ok(Compiled::Refused(messages.replace(&format!("{}/", staged.root), "")));
            }
        };

        let (shelf, mut code) = (self.pool.shelf()?, Vec::new());
        let made = made.into_iter().map(|(name, bytes)| (name, Blob::new(bytes)));
        for (name, content) in made.chain(staged.files.into_iter().filter(|_| language.is_interpreted())) {
            code.push(content.digest()?);
            let path = put(&shelf.path, &name, &content)?;
            platform::mark_executable(&path).map_err(Error::io("write", &path))?;
        }
        let folder = shelf.path.to_string_lossy().into_owned();
        let words = [
            ("{tool}", &*toolchain.tool),
            ("{home}", &toolchain.home),
            ("{folder}", &folder),
            ("{main}", &staged.main),
            ("{class}", &staged.class),
        ];
        let settings = serde_json::to_vec(&**language).unwrap_or_default();
        Ok(Compiled::Ready(Program(Arc::new(Built {
            name: source.name.clone(),
            digest: Digest::of_parts([key.as_ref(), &settings]),
            code: Digest::of_parts(code),
            language: Arc::clone(language),
            command: expand(&language.run, &words, &[("{flags}", &language.flags)]),
            environment: toolchain.environment(language),
            readable: toolchain.readable.iter().cloned().chain([folder]).collect(),
            _files: shelf,
        }))))
    }

    fn build(&self, entry: &Entry, staged: &Staged, key: Digest) -> Result<Product> {
        let attempt = |header: Option<&Path>| {
            self.run_compiler(entry, &entry.language.compile, staged, header, LIMITS, |out| {
                let mut files = Vec::new();
                gather(out, "", &mut files).map_err(Error::io("read", out))?;
                Ok(files)
            })
        };
        let header = self.precompiled.for_source(entry, staged);
        let result = match attempt(header.as_deref())? {
            // Only a plain build may refuse a source.
            Err(_) if header.is_some() => attempt(None)?,
            result => result,
        };
        let product = match result {
            Ok(files) => Product::Files(files),
            Err((End::Exited(_), messages)) => {
                // Compilers quote the source, which may say anything.
                let is_quoted =
                    |sign| staged.files.values().any(|it| it.text().is_ok_and(|it| it.contains(sign)));
                if MACHINE_TROUBLE.into_iter().any(|sign| messages.contains(sign) && !is_quoted(sign)) {
                    return Err(Error::tool("the machine failed the compiler").note(messages));
                }
                if messages.contains(TOO_LARGE) && !is_quoted(TOO_LARGE) {
                    return Ok(Product::Refusal(format!(
                        "the compiled program is larger than {}; a large array with an initial value can cause that",
                        show_size(LIMITS.output)
                    )));
                }
                // Only a refusal that points into the source is sure to be the same next time.
                if !messages.contains("src/") || messages.contains("memory") {
                    self.check_toolchain(entry, &messages)?;
                    return Ok(Product::Refusal(messages));
                }
                Product::Refusal(messages)
            }
            Err((end @ (End::Signalled(_) | End::WallLimit), messages)) => {
                return Err(Error::tool(format!("the compiler {end}")).note(messages));
            }
            Err((end, messages)) => return Ok(Product::Refusal(format!("the compiler {end}\n{messages}"))),
        };
        let parts = product.into_parts();
        cache::store(SHELF, key, &parts);
        Ok(Product::from_parts(parts))
    }

    /// Fails if the compiler refuses even the least program, as under a mistyped flag or with no linker.
    fn check_toolchain(&self, entry: &Entry, messages: &str) -> Result<()> {
        let language = &entry.language;
        let Some(least) = &language.least_program else { return Ok(()) };
        let staged = stage(&Source::in_memory("", Blob::new(least.clone().into_bytes())), language, &[])?;
        self.run_compiler(entry, &language.compile, &staged, None, LIMITS, |_| Ok(()))?.map_err(|_| {
            Error::tool(format!("the {} compiler refuses every program", language.name))
                .note(messages)
                .help("check its installation, and its flags in the settings file that `cairn doctor` names")
        })
    }

    /// Runs `command` on the staged files. If it succeeds, `take` gets the folder of its output;
    /// if not, the result is how it ended and what it said.
    pub(super) fn run_compiler<T>(
        &self,
        entry: &Entry,
        command: &[String],
        staged: &Staged,
        precompiled: Option<&Path>,
        limits: Limits,
        take: impl FnOnce(&Path) -> Result<T>,
    ) -> Result<Result<T, (End, String)>> {
        let (language, toolchain) = (&entry.language, entry.toolchain()?);
        let precompiled = precompiled.map(|folder| folder.to_string_lossy().into_owned());
        let includes: Vec<_> = precompiled.iter().chain([&staged.root]).map(|it| format!("-I{it}")).collect();
        let words = [("{tool}", &*toolchain.tool), ("{home}", &toolchain.home), ("{main}", &staged.main)];
        let lists = [("{flags}", &*staged.flags), ("{includes}", &includes), ("{sources}", &staged.sources)];
        let launch = Launch {
            role: Role::Compiler,
            command: expand(command, &words, &lists),
            environment: toolchain.environment(language),
            readable: toolchain.readable.iter().cloned().chain(precompiled).collect(),
            limits,
            limit_address_space: language.limit_address_space,
            exact_peak: false,
            given: staged.files.values().map(Blob::size).sum(),
        };
        self.pool.with_worker(|worker| {
            let folder = worker.working_folder(0);
            let out = folder.join("out");
            fs::create_dir(&out).map_err(Error::io("make", &out))?;
            for (name, content) in &staged.files {
                put(&folder, name, content)?;
            }
            let (measured, _) = worker.run(launch, None)?;
            Ok(match measured.end {
                End::Exited(0) => Ok(take(&out)?),
                end => Err((end, String::from_utf8_lossy(&measured.stderr).into_owned())),
            })
        })
    }
}

pub(super) fn build_key(entry: &Entry, staged: &Staged) -> Result<Digest> {
    let (language, toolchain) = (&entry.language, entry.toolchain()?);
    let recipe = (env!("CARGO_PKG_VERSION"), &language.compile, &staged.flags, &language.environment);
    let tools = (&toolchain.version, &toolchain.stamp, &toolchain.readable);
    let mut parts = vec![format!("{recipe:?} {tools:?} {:?}", staged.sources)];
    for (name, content) in &staged.files {
        parts.push(format!("{} {name}", content.digest()?));
    }
    Ok(Digest::of_parts(parts))
}

fn gather(folder: &Path, prefix: &str, files: &mut Vec<(String, Vec<u8>)>) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        match entry.file_type()? {
            kind if kind.is_dir() => gather(&entry.path(), &format!("{name}/"), files)?,
            kind if kind.is_file() => files.push((name, fs::read(entry.path())?)),
            _ => {}
        }
    }
    Ok(())
}
