//! Turns a source into a program, using the cache or a confined compiler.

use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use encoding_rs::{Encoding, UTF_8};

use super::folder::{put, read_all};
use super::language::expand;
use super::launch::{Launch, Role};
use super::program::Built;
use super::staging::{Staged, stage};
use super::{Compiled, End, Entry, Limits, Program, Runner, Source, platform};
use crate::cache::{Key, Section};
use crate::error::{Error, Result};
use crate::files::{Blob, Digest, MAX_TEXT_FILE};
use crate::syntax::{Syntax, source_encoding, tokens};
use crate::text::{decode_as, show_size};

/// These limits apply to each process of a compiler.
pub(super) const LIMITS: Limits =
    Limits { time: Duration::from_secs(60), memory: 2 << 30, output: 128 << 20 };

/// If a compiler prints one of these, the machine has a problem, and the source may be correct.
const MACHINE_ERRORS: [&str; 10] = [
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

/// A compiler prints this, as an internal error, when one of its tools exceeds the output limit.
const TOO_LARGE: &str = "File size limit exceeded";

/// A compiler keeps its cache in this part of its home folder, which is its working folder.
const COMPILERS_CACHE: &str = ".cache";

/// Whether a line ends like the pattern, in which `*` stands for any text.
fn has_line_like(messages: &str, pattern: &str) -> bool {
    let (start, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let matches = |line| start.split('*').try_fold(line, |rest: &str, part| Some(rest.split_once(part)?.1));
    messages.lines().filter_map(|line| line.strip_suffix(end)).any(|line| matches(line).is_some())
}

/// The class that has a `main` method, judging by the constants in each class file.
fn main_class(files: &[(String, Vec<u8>)]) -> String {
    let has = |bytes: &[u8], constant: &[u8]| bytes.windows(constant.len()).any(|it| it == constant);
    let with_main =
        files.iter().filter(|(_, it)| has(it, b"\x01\0\x04main") && has(it, b"\x16([Ljava/lang/String;)V"));
    let names = with_main.filter_map(|(name, _)| name.strip_suffix(".class"));
    // Kotlin puts the functions of the main source in MainKt.
    let best = names.min_by_key(|&name| (!name.ends_with("MainKt"), name.contains('$'), name));
    best.unwrap_or("MainKt").replace('/', ".")
}

fn points_into_source(messages: &str) -> bool {
    messages.contains("src/") && !["memory", "internal compiler"].iter().any(|it| messages.contains(it))
}

/// The encoding of a source that is not in Unicode, if that can affect what the program does.
fn encoding_of_strings(source: &Source, syntax: Option<Syntax>) -> Option<&'static Encoding> {
    let (syntax, bytes) = (syntax?, source.content.text_bytes().ok().filter(|bytes| !bytes.is_ascii())?);
    let encoding = Some(source_encoding(&bytes, Some(syntax))).filter(|it| it.output_encoding() != UTF_8)?;
    tokens(&decode_as(&bytes, encoding), syntax)
        .iter()
        .any(|token| !token.text.is_ascii())
        .then_some(encoding)
}

/// The files of the compiled program, or the messages of a compile error.
type Product = Result<Vec<(String, Vec<u8>)>, String>;

/// A compile error is cached as one part, and a file as two: its name and its content.
fn store(key: Key, product: &Product) {
    match product {
        Ok(files) => {
            key.store(&files.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]).collect::<Vec<_>>())
        }
        Err(messages) => key.store(&[messages]),
    }
}

fn load(key: Key) -> Option<Product> {
    let mut parts = key.load()?.into_iter();
    if parts.len() == 1 {
        return String::from_utf8(parts.next()?).ok().map(Err);
    }
    Some(Ok(std::iter::from_fn(|| Some((String::from_utf8(parts.next()?).ok()?, parts.next()?))).collect()))
}

impl Runner {
    /// The other files that a source is compiled with, and their names relative to it.
    pub(crate) fn companions(&self, source: &Source) -> Result<Vec<(String, Blob)>> {
        let Ok(entry) = self.entry_for(source) else { return Ok(source.extra.clone()) };
        Ok(stage(source, &entry.language, &self.folders)?.companions)
    }

    /// A missing or broken compiler is an error. A source that does not compile is not an error.
    pub(crate) fn compile(&self, source: &Source) -> Result<Compiled> {
        if source.is_outputs() {
            return Program::of_outputs(source).map(Compiled::Ready);
        }
        let ready = |built: Result<_, _>| {
            built.map_or_else(Compiled::Failed, |it| Compiled::Ready(Program(Arc::new(it))))
        };
        let syntax = self.entry_for(source)?.language.imports;
        let converted = self.compile_in(source, UTF_8)?;
        if let Some(older) = converted.as_ref().err().and_then(|messages| self.as_python2(source, messages))
            && let compiled @ Compiled::Ready(_) = self.compile(&older)?
        {
            return Ok(compiled);
        }
        let Some(saved_in) = encoding_of_strings(source, syntax) else { return Ok(ready(converted)) };
        // In C, the size of a string depends on its encoding, as in `char digit[3] = "一"`.
        let as_saved = (syntax == Some(Syntax::C)).then(|| self.compile_in(source, saved_in).ok()?.ok());
        let (built, as_saved) = match (converted, as_saved.flatten()) {
            (Err(_), Some(as_saved)) => (Ok(as_saved), None),
            (converted, as_saved) => (converted, as_saved.map(|built| Program(Arc::new(built)))),
        };
        Ok(ready(built.map(|built| {
            let digest = Digest::of_parts([built.digest.as_ref(), saved_in.name().as_bytes()]);
            Built { digest, saved_in: Some(saved_in), as_saved, ..built }
        })))
    }

    /// Builds a program whose strings are in `encoding`, or returns the messages of a compile error.
    fn compile_in(&self, source: &Source, encoding: &'static Encoding) -> Result<Result<Built, String>> {
        let entry = self.entry_for(source)?;
        let (language, toolchain) = (&entry.language, entry.toolchain()?);
        self.check_secrets_are_outside(&toolchain.readable)?;
        if !language.compile.is_empty() && source.content.size() > MAX_TEXT_FILE {
            return Ok(Err(format!("the source is larger than {}", show_size(MAX_TEXT_FILE))));
        }
        let mut staged = stage(source, language, &self.folders)?;
        staged.flags.extend((encoding != UTF_8).then(|| format!("-fexec-charset={}", encoding.name())));
        let key = build_key(entry, &staged)?;
        let known = if language.compile.is_empty() { Some(Ok(vec![])) } else { load(key) };
        let product = match known {
            Some(product) => product,
            None => self.build(entry, &staged, key).map_err(|error| error.in_file(&source.name))?,
        };
        let compiled = match product {
            Ok(files) => files,
            Err(messages) => {
                let hint = staged.withheld.explain(&messages).or_else(|| toolchain.age_hint());
                let hint = hint.map(|hint| format!("hint: {hint}\n"));
                return Ok(Err(staged.with_users_names(&messages, &source.name) + &hint.unwrap_or_default()));
            }
        };

        if staged.class.is_empty() && language.run.iter().any(|word| word.contains("{class}")) {
            staged.class = main_class(&compiled);
        }
        let (scratch, mut code) = (self.pool.scratch_dir()?, Vec::new());
        let compiled = compiled.into_iter().map(|(name, bytes)| (name, Blob::new(bytes)));
        for (name, content) in compiled.chain(staged.files.into_iter().filter(|_| language.is_interpreted()))
        {
            code.push(content.digest()?);
            let path = put(&scratch.path, &name, &content)?;
            platform::make_runnable(&path).map_err(Error::io("write", &path))?;
        }
        let folder = scratch.path.to_string_lossy().into_owned();
        let words = [
            ("{tool}", &*toolchain.tool),
            ("{home}", &toolchain.home),
            ("{runtime}", &toolchain.runtime),
            ("{folder}", &folder),
            ("{main}", &staged.main),
            ("{class}", &staged.class),
        ];
        let settings = serde_json::to_vec(&**language).unwrap_or_default();
        Ok(Ok(Built {
            name: source.name.clone(),
            digest: Digest::of_parts([key.digest().as_ref(), &settings]),
            code: Digest::of_parts(code),
            language: Arc::clone(language),
            command: expand(&language.run, &words, &[("{flags}", &language.flags)]),
            environment: toolchain.environment(language),
            readable: toolchain.readable.iter().cloned().chain([folder]).collect(),
            encoding,
            saved_in: None,
            as_saved: None,
            withheld: staged.withheld,
            is_sanitized: source.flags.iter().any(|flag| flag.starts_with("-fsanitize=address")),
            role: if source.is_script { Role::Script } else { Role::Program },
            data: source.supplied.as_ref().map(|it| it.data.clone()).unwrap_or_default(),
            _files: Some(Arc::new(scratch)),
        }))
    }

    fn build(&self, entry: &Entry, staged: &Staged, key: Key) -> Result<Product> {
        entry.warm_cache.get_or_init(|| self.warm_up(entry)).as_ref().map_err(Error::clone)?;
        let attempt = |header: Option<&Path>| {
            self.run_compiler(entry, &entry.language.compile, staged, header, LIMITS, |out| {
                read_all(out, "").map_err(Error::io("read", out))
            })
        };
        let header = self.precompiled.for_source(entry, staged);
        let result = match attempt(header.as_deref())? {
            // Only a build without a precompiled header may give a compile error.
            Err(_) if header.is_some() => attempt(None)?,
            result => result,
        };
        let product = match result {
            // Free Pascal succeeds with a unit too.
            Ok(files) if entry.language.run[0] == "{folder}/program" && files.is_empty() => {
                self.check_toolchain(entry, "")?;
                Err("the source is a library, and not a program".to_owned())
            }
            Ok(files) => Ok(files),
            Err((End::Exited(_), messages)) => {
                // Compilers quote the source, which may contain any text.
                let is_in_source =
                    |text| staged.files.values().any(|it| it.text().is_ok_and(|it| it.contains(text)));
                let printed = |text| messages.contains(text) && !is_in_source(text);
                if MACHINE_ERRORS.into_iter().any(printed) {
                    return Err(Error::tool("the compiler failed because of a problem with this machine")
                        .note(messages));
                }
                if entry.language.too_old.iter().any(|pattern| has_line_like(&messages, pattern)) {
                    let version = &entry.toolchain()?.version;
                    return Err(Error::tool(format!("the compiler is too old for this source: {version}"))
                        .note(messages)
                        .help("install a newer one, and put it first on PATH"));
                }
                if printed(TOO_LARGE) {
                    return Ok(Err(format!(
                        "the compiled program is larger than {}; a large array with an initial value can cause that",
                        show_size(LIMITS.output)
                    )));
                }
                // Only an error that points into the source is cached. Others may not happen again.
                if !points_into_source(&messages) {
                    self.check_toolchain(entry, &messages)?;
                    return Ok(Err(messages));
                }
                Err(messages)
            }
            Err((end @ (End::Signalled(_) | End::WallLimit), messages)) => {
                return Err(Error::tool(format!("the compiler {end}")).note(messages));
            }
            Err((end, messages)) => return Ok(Err(format!("the compiler {end}\n{messages}"))),
        };
        store(key, &product);
        Ok(product)
    }

    /// The files that the compiler caches for the language's own `warm_up` source. Each build gets a
    /// copy of them, so no submission can change what another one is built from.
    fn warm_up(&self, entry: &Entry) -> Result<Vec<(String, Blob)>> {
        let language = &entry.language;
        let Some(text) = &language.warm_up else { return Ok(Vec::new()) };
        let source = Source::in_memory("", Blob::new(text.clone().into_bytes()));
        let staged = stage(&source, language, &Default::default())?;
        let key = build_key(entry, &staged)?.with(COMPILERS_CACHE);
        let product = match load(key) {
            Some(product) => product,
            None => {
                let limits = Limits { time: LIMITS.time * 5, output: 512 << 20, ..LIMITS };
                let result = self.run_compiler(entry, &language.compile, &staged, None, limits, |out| {
                    let folder = out.with_file_name(COMPILERS_CACHE);
                    read_all(&folder, &format!("{COMPILERS_CACHE}/")).map_err(Error::io("read", &folder))
                })?;
                let product = result.map_err(|(end, messages)| format!("it {end}\n{messages}"));
                if product.is_ok() {
                    store(key, &product);
                }
                product
            }
        };
        let files = product.map_err(|messages| broken(entry, "its standard library", &messages))?;
        Ok(files.into_iter().map(|(name, bytes)| (name, Blob::new(bytes))).collect())
    }

    /// Fails if even a minimal program does not compile, for example because of a mistyped flag.
    fn check_toolchain(&self, entry: &Entry, messages: &str) -> Result<()> {
        let language = &entry.language;
        let Some(minimal) = &language.least_program else { return Ok(()) };
        let staged = stage(
            &Source::in_memory("", Blob::new(minimal.clone().into_bytes())),
            language,
            &Default::default(),
        )?;
        self.run_compiler(entry, &language.compile, &staged, None, LIMITS, |_| Ok(()))?
            .map_err(|_| broken(entry, "even an empty program", messages))
    }

    /// Runs `command` on the staged files. If it succeeds, `take` gets the folder of its output;
    /// if it fails, the result is how it ended and what it printed.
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
        // `#include __FILE__` needs the last folder.
        let includes = precompiled.as_deref().into_iter().chain([&staged.root, "."]);
        let includes: Vec<_> = includes.map(|folder| format!("-I{folder}")).collect();
        let words = [
            ("{tool}", &*toolchain.tool),
            ("{home}", &toolchain.home),
            ("{runtime}", &toolchain.runtime),
            ("{main}", &staged.main),
        ];
        let warm_cache = entry.warm_cache.get().and_then(|files| files.as_ref().ok()).into_iter().flatten();
        let files =
            Vec::from_iter(staged.files.iter().chain(warm_cache.map(|(name, content)| (name, content))));
        let memory = (limits.memory >> 20).to_string();
        let flags = toolchain.supported(&staged.flags);
        let lists = [("{flags}", &*flags), ("{includes}", &includes), ("{sources}", &staged.sources)];
        let prepare = |[folder]: [PathBuf; 1]| {
            let out = folder.join("out");
            fs::create_dir(&out).map_err(Error::io("create", &out))?;
            for (name, content) in &files {
                put(&folder, name, content)?;
            }
            Ok([Launch {
                role: Role::Compiler,
                command: expand(command, &words, &lists),
                environment: expand(&toolchain.environment(language), &[("{memory}", &memory)], &[]),
                folder,
                readable: toolchain.readable.iter().cloned().chain(precompiled).collect(),
                limits,
                limit_address_space: language.limit_address_space,
                exact_peak: false,
                fork_server: None,
                initial_bytes: files.iter().map(|(_, content)| content.size()).sum(),
            }])
        };
        self.pool.run(None, prepare, |[launch], response| {
            let outcome = &response.outcomes[0];
            if outcome.end == End::Exited(0) {
                return take(&launch.folder.join("out")).map(Ok);
            }
            // Some compilers print absolute paths.
            let messages = String::from_utf8_lossy(&outcome.stderr)
                .replace(&format!("{}{MAIN_SEPARATOR}", launch.folder.display()), "")
                .replace(&format!("src{MAIN_SEPARATOR}"), "src/");
            match platform::low_limit(launch, outcome).filter(|_| !points_into_source(&messages)) {
                Some(limit) => Err(Error::tool(format!("the compiler failed: {limit}")).note(messages)),
                None => Ok(Err((outcome.end, messages))),
            }
        })
    }
}

fn broken(entry: &Entry, what: &str, messages: &str) -> Error {
    Error::tool(format!("the {} compiler cannot compile {what}", entry.language.name))
        .note(messages)
        .help("check its installation, and its flags in the settings file that `cairn doctor` shows")
}

pub(super) fn build_key(entry: &Entry, staged: &Staged) -> Result<Key> {
    let (language, toolchain) = (&entry.language, entry.toolchain()?);
    let command = (&language.compile, &staged.flags, &staged.sources, &language.environment);
    let tools = (&toolchain.version, &toolchain.stamp, &toolchain.readable);
    let installed = entry.installed.state(toolchain, language.imports, &staged.installed);
    let key = Key::new(Section::Programs).with(format!("{command:?} {tools:?}")).with(installed);
    staged.files.iter().try_fold(key, |key, (name, content)| Ok(key.with(name).with(content.digest()?)))
}
