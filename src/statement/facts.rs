//! The limits and the file names of a problem, as its statement and the cover of a booklet show them.

use crate::problem::{NamedFiles, Problem, Scoring};
use crate::run::Limits;
use crate::text::{Wording, show_size};

#[derive(Clone)]
pub(super) struct Facts {
    pub(super) name: String,
    /// The lowest and the highest limits of its tests. Nothing runs in an output-only problem.
    limits: Option<[Limits; 2]>,
    files: NamedFiles,
    is_interactive: bool,
    /// The tests that are not samples.
    tests: usize,
    /// Its full score, if a part of that can be earned.
    points: Option<f64>,
}

pub(super) struct Fact {
    pub(super) label: &'static str,
    pub(super) value: String,
    pub(super) is_file: bool,
}

pub(super) fn time_limit(limits: Limits, wording: Wording) -> String {
    let seconds = limits.time.as_millis() as f64 / 1e3;
    format!("{seconds} {}", wording.either(if seconds == 1.0 { "second" } else { "seconds" }, "秒"))
}

impl Facts {
    pub(super) fn of(problem: &Problem) -> Self {
        let has_secret = problem.tests.iter().any(|test| !test.sample);
        let counted = || problem.tests.iter().filter(|test| !(has_secret && test.sample));
        let all = || counted().map(|test| problem.limits_of(test.group, &test.options));
        let (times, sizes) = (|| all().map(|it| it.time), || all().map(|it| it.memory));
        let limits =
            [(times().min(), sizes().min()), (times().max(), sizes().max())].map(|(time, memory)| Limits {
                time: time.unwrap_or(problem.limits.time),
                memory: memory.unwrap_or(problem.limits.memory),
                ..problem.limits
            });
        Self {
            name: problem.name.clone(),
            limits: (!problem.is_output_only()).then_some(limits),
            files: problem.files.clone(),
            is_interactive: problem.interactor.is_some(),
            tests: counted().count(),
            points: (!problem.groups.is_empty() || problem.scoring == Scoring::Sum)
                .then(|| problem.full_score()),
        }
    }

    /// Whether it has what only exams and olympiads have.
    pub(super) fn is_for_exam(&self) -> bool {
        self.points.is_some() || !self.files.is_empty()
    }

    pub(super) fn limits(&self, wording: Wording) -> [Fact; 2] {
        let range = |show: &dyn Fn(Limits) -> String| match self.limits.map(|ends| ends.map(show)) {
            Some([low, high]) if low == high => low,
            Some([low, high]) => format!("{low} – {high}"),
            None => "—".to_owned(),
        };
        [
            Fact::text(wording.either("Time limit", "时间限制"), range(&|it| time_limit(it, wording))),
            Fact::text(wording.either("Memory limit", "内存限制"), range(&|it| show_size(it.memory))),
        ]
    }

    fn files(&self, wording: Wording) -> [Fact; 2] {
        let fact = |label, file: &Option<String>, stream: &str| match file {
            _ if self.limits.is_none() => {
                Fact::text(label, wording.either("given files", "下发与提交的文件").into())
            }
            _ if self.is_interactive => Fact::text(label, wording.either("interactive", "交互").into()),
            Some(file) if self.files.standard_streams => {
                Fact::text(label, format!("{file} {} {stream}", wording.either("or", "或")))
            }
            Some(file) => Fact { label, value: file.clone(), is_file: true },
            None => Fact::text(label, stream.to_owned()),
        };
        let streams = wording.either(["standard input", "standard output"], ["标准输入", "标准输出"]);
        [
            fact(wording.either("Input", "输入文件"), &self.files.input_file, streams[0]),
            fact(wording.either("Output", "输出文件"), &self.files.output_file, streams[1]),
        ]
    }

    pub(super) fn for_statement(&self, wording: Wording) -> Vec<Fact> {
        self.limits(wording).into_iter().chain(self.files(wording)).collect()
    }

    /// What the cover of an exam shows.
    pub(super) fn for_exam(&self, wording: Wording) -> Vec<Fact> {
        let source = format!("{}{}", self.name, if self.limits.is_some() { ".cpp" } else { "/" });
        let source =
            Fact { label: wording.either("Source file", "源程序文件名"), value: source, is_file: true };
        let scores = [
            Fact::text(wording.either("Tests", "测试点数目"), self.tests.to_string()),
            Fact::text(wording.either("Points", "满分"), self.points.unwrap_or(100.0).to_string()),
        ];
        [source].into_iter().chain(self.files(wording)).chain(self.limits(wording)).chain(scores).collect()
    }
}

impl Fact {
    pub(super) fn text(label: &'static str, value: String) -> Self {
        Self { label, value, is_file: false }
    }
}
