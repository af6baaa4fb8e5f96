//! A scratch folder to run the binaries in, and assertions on what they did.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

pub(crate) const CAIRN: &str = env!("CARGO_BIN_EXE_cairn");

/// A path in the repository.
pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Every file under a folder, by its path from there.
pub(crate) fn snapshot(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            files.extend(
                snapshot(&entry.path()).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)),
            );
        } else {
            files.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    files
}

/// Says that a test is skipped for want of `what`. Under `CI` that is a failure.
pub(crate) fn skip(what: &str) {
    assert!(std::env::var_os("CI").is_none(), "CI needs {what}");
    // Written past the test harness, which would hide it.
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    let _ = writeln!(std::io::stderr(), "skipped {test}: it needs {what}");
}

/// Whether all these programs are on `PATH`; if not, the test is reported as skipped.
pub(crate) fn have(programs: &[&str]) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = |program: &str| std::env::split_paths(&path).any(|folder| folder.join(program).is_file());
    programs.iter().find(|program| !found(program)).inspect(|missing| skip(missing)).is_none()
}

/// A file or folder that `.ci/install-peers` put under `CAIRN_PEERS`, such as `testlib/testlib.h`;
/// if it is missing, the test is reported as skipped.
pub(crate) fn peer(path: &str) -> Option<PathBuf> {
    let found = std::env::var_os("CAIRN_PEERS").map(|peers| Path::new(&peers).join(path));
    let found = found.filter(|found| found.exists());
    if found.is_none() {
        skip(&format!("{path} under CAIRN_PEERS"));
    }
    found
}

/// An empty working folder. All desks share one cache, so that a source compiles once.
pub(crate) struct Desk(TempDir);

impl Desk {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// It has a problem `p` with one test, whose answer is 7.
    pub(crate) fn seven() -> Self {
        let desk = Self::new();
        desk.write("p/1.in", "\n").write("p/1.ans", "7\n");
        desk
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    pub(crate) fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        command.env("CAIRN_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command.env("CAIRN_CONFIG", self.path("settings.toml")).env_remove("CAIRN_PROTOCOL");
        command
    }

    /// Runs headless Chromium.
    pub(crate) fn chromium(&self, arguments: &[&str]) -> Ran {
        let mut browser = self.command("chromium");
        browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]);
        browser.args(["--disable-background-networking", "--disable-component-update"]);
        browser.args(is_root().then_some("--no-sandbox"));
        Ran::of(
            browser.arg(format!("--user-data-dir={}", self.path("profile").display())).args(arguments),
            "",
        )
        .exits(0)
    }

    /// The document after a browser has loaded the page and run `probe` in it.
    ///
    /// A page allows no script, so the probe is added to a copy without that policy. A script that a user's
    /// text managed to insert would run there too.
    pub(crate) fn in_browser(&self, page: &str, probe: &str) -> Ran {
        assert!(page.contains("default-src 'none'"));
        self.write(
            "probed.html",
            format!("{}<script>{probe}</script>", page.replace("Content-Security-Policy", "x")),
        );
        self.chromium(&["--dump-dom", "probed.html"])
    }

    /// The text of a PDF. A form feed ends each page.
    pub(crate) fn pdf_text(&self, name: &str) -> String {
        Ran::of(self.command("pdftotext").args(["-layout", name, "-"]), "").exits(0).stdout
    }

    /// Copies a folder of the repository.
    pub(crate) fn copy(&self, from: &str, to: &str) -> &Self {
        snapshot(&repository(from))
            .iter()
            .for_each(|(name, bytes)| _ = self.write(&format!("{to}/{name}"), bytes));
        self
    }

    /// Runs `cairn` with the words of this line, in a folder of the desk.
    pub(crate) fn cairn_in(&self, folder: &str, line: &str) -> Ran {
        Ran::of(self.command(CAIRN).current_dir(self.path(folder)).args(line.split(' ')), "")
    }

    /// Runs `cairn` with the words of this line.
    pub(crate) fn run(&self, line: &str) -> Ran {
        self.cairn_in("", line)
    }

    /// Runs `cairn` with these arguments.
    pub(crate) fn cairn(&self, arguments: &[&str]) -> Ran {
        self.cairn_fed(arguments, "")
    }

    pub(crate) fn cairn_fed(&self, arguments: &[&str], stdin: impl AsRef<[u8]>) -> Ran {
        Ran::of(self.command(CAIRN).args(arguments), stdin)
    }
}

/// A finished process.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Ran {
    pub(crate) fn of(command: &mut Command, stdin: impl AsRef<[u8]>) -> Self {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        let (mut pipe, stdin) = (child.stdin.take().unwrap(), stdin.as_ref());
        let output = std::thread::scope(|scope| {
            // The program is free not to read it.
            scope.spawn(move || pipe.write_all(stdin).ok());
            child.wait_with_output().unwrap()
        });
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that stdout or stderr holds `text`.
    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        let said = self.stdout.contains(text) || self.stderr.contains(text);
        assert!(said, "expected {text:?} in:\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|cause| panic!("{cause}: {self:?}"))
    }

    /// The verdict of each submission in a JSON report.
    #[track_caller]
    pub(crate) fn verdicts(&self) -> Vec<String> {
        let verdict = |judged: &serde_json::Value| judged["verdict"].as_str().unwrap().to_owned();
        self.json()["submissions"].as_array().unwrap().iter().map(verdict).collect()
    }
}

pub(crate) fn is_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n")
}
