//! Running a command line in a scratch folder, and what that cost.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use tempfile::TempDir;

pub(crate) struct Bench {
    folder: TempDir,
    pub(crate) peers: PathBuf,
}

/// Times are in seconds, and count every process that the command started.
#[derive(Clone, Copy)]
pub(crate) struct Cost {
    pub(crate) cpu: f64,
    pub(crate) wall: f64,
    /// The peak of the largest process.
    pub(crate) mib: f64,
}

pub(crate) fn milliseconds(seconds: f64) -> String {
    format!("{:.*} ms", if seconds < 0.01 { 2 } else { 0 }, seconds * 1e3)
}

impl Bench {
    pub(crate) fn new() -> Self {
        let peers =
            std::env::var_os("CAIRN_PEERS").expect("run `.ci/install-peers DIR`, then set CAIRN_PEERS=DIR");
        // SAFETY: this call takes no pointers. It makes this process the parent of orphans, so that their time is counted.
        unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1) };
        Self { folder: TempDir::new().unwrap(), peers: fs::canonicalize(peers).unwrap() }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Copies a file of the repository into the scratch folder.
    pub(crate) fn fetch(&self, source: &str, name: &str) {
        self.write(name, fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(source)).unwrap());
    }

    /// Builds a C++ source of the repository at -O2, with testlib on the include path, as `./name`.
    pub(crate) fn compile(&self, source: &str, name: &str) {
        if !self.path(name).exists() {
            self.fetch(source, &format!("{name}.cpp"));
            self.run(&format!("g++ -O2 -w -I $PEERS/testlib {name}.cpp -o {name}"));
        }
    }

    pub(crate) fn run(&self, line: &str) -> Cost {
        self.expecting(0, line)
    }

    /// Runs words that may start with `NAME=value` and contain `<file` and `>file`, with no shell
    /// between, and requires this exit code.
    pub(crate) fn expecting(&self, code: i32, line: &str) -> Cost {
        let mut command = self.command(line);
        let start = Instant::now();
        #[expect(clippy::zombie_processes, reason = "wait4 reaps it, which also gives its cost")]
        let child = command.spawn().unwrap_or_else(|cause| panic!("{line}: {cause}"));
        let mut cost = Cost { cpu: 0.0, wall: 0.0, mib: 0.0 };
        loop {
            // SAFETY: all zeros is a valid `rusage`, and both pointers are to live locals.
            let (ended, status, usage) = unsafe {
                let (mut status, mut usage) = (0, std::mem::zeroed::<libc::rusage>());
                (libc::wait4(-1, &mut status, 0, &mut usage), status, usage)
            };
            if ended < 0 {
                return cost;
            }
            cost.cpu += [usage.ru_utime, usage.ru_stime]
                .iter()
                .map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6)
                .sum::<f64>();
            cost.mib = cost.mib.max(usage.ru_maxrss as f64 / 1024.0);
            if ended == child.id() as i32 {
                cost.wall = start.elapsed().as_secs_f64();
                assert_eq!(status, code << 8, "{line}\n{}", self.read("stderr"));
            }
        }
    }

    fn command(&self, line: &str) -> Command {
        let mut words =
            line.split(' ').map(|word| word.replace("$PEERS", &self.peers.to_string_lossy())).peekable();
        let settings: Vec<String> = std::iter::from_fn(|| words.next_if(|word| word.contains('='))).collect();
        let program = words.next().unwrap();
        let mut command = Command::new(match program.as_str() {
            ours if ours.starts_with("cairn") => Path::new(env!("CARGO_BIN_EXE_cairn")).with_file_name(ours),
            local if local.starts_with("./") => self.path(local),
            other => other.into(),
        });
        command.current_dir(self.folder.path()).stdin(Stdio::null()).stdout(Stdio::null());
        command.stderr(File::create(self.path("stderr")).unwrap());
        // Cargo's library path would slow the start of every dynamically linked program.
        command
            .env_remove("LD_LIBRARY_PATH")
            .env("CAIRN_CACHE", self.path("cache"))
            .env("TMPDIR", self.path(""));
        command.envs(settings.iter().filter_map(|setting| setting.split_once('=')));
        for word in words {
            match word.split_at(1) {
                ("<", name) => command.stdin(File::open(self.path(name)).unwrap()),
                (">", name) => command.stdout(File::create(self.path(name)).unwrap()),
                _ => command.arg(&word),
            };
        }
        command
    }

    /// The median cost of each line over `rounds`. They take turns, so that changes in the machine's speed affect all equally.
    pub(crate) fn race<const N: usize>(&self, rounds: usize, lines: [(i32, &str); N]) -> [Cost; N] {
        let costs: Vec<[Cost; N]> =
            (0..rounds).map(|_| lines.map(|(code, line)| self.expecting(code, line))).collect();
        std::array::from_fn(|line| {
            let median = |part: fn(&Cost) -> f64| {
                let mut values: Vec<f64> = costs.iter().map(|round| part(&round[line])).collect();
                values.sort_by(f64::total_cmp);
                values[rounds / 2]
            };
            Cost {
                cpu: median(|cost| cost.cpu),
                wall: median(|cost| cost.wall),
                mib: median(|cost| cost.mib),
            }
        })
    }

    /// A Public Sale problem of `tests` tests with `cases` cases each.
    pub(crate) fn sale(&self, name: &str, tests: usize, cases: usize) {
        self.write(&format!("{name}/input.spec"), format!("cases 1..{cases} until eof {{ M N: 1..20 }}\n"));
        let head = "format = 1\ntitle = \"Sale\"\nreference = \"builtin:public-sale\"\nchecker = \"builtin:public-sale\"";
        let entry =
            format!("[[tests]]\nname = \"t\"\ngenerator = \"builtin:public-sale uniform\"\ncount = {tests}");
        self.write(&format!("{name}/problem.toml"), format!("{head}\n{entry}\n"));
    }
}
