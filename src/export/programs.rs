//! Checkers, interactors and validators as single source files that follow a judge's protocol.

use super::Export;
use super::call::Call;
use super::comparison::Comparison;
use crate::check::{Dialect, Protocol};
use crate::error::Result;
use crate::problem::JuryProgram;
use crate::problem::checker::Portable;
use crate::text::{cpp_string, show_size};

macro_rules! portable {
    ($name:literal) => {
        include_str!(concat!("../../checkers/portable/", $name))
    };
}

/// The most bytes of answers that are embedded in a checker, for a judge that does not pass the answer.
const MAX_EMBEDDED: u64 = 4 << 20;

/// The role of Cairn's own checkers. They print their verdicts as testlib does, and can read stdin.
const PORTABLE: &str = "portable";

pub(super) struct ExportedProgram {
    /// `checker`, `interactor` or `validator`.
    pub(super) role: &'static str,
    pub(super) extension: String,
    pub(super) text: String,
    /// The arguments that the judge must pass. Only an unchanged Kattis program has any.
    pub(super) flags: Vec<String>,
}

impl ExportedProgram {
    pub(super) fn name(&self) -> String {
        format!("{}.{}", self.role, self.extension)
    }

    pub(super) fn is_interactor(&self) -> bool {
        self.role == "interactor"
    }
}

/// How a judge compares outputs and runs the problem's programs.
#[derive(Clone, Copy)]
pub(super) struct Conventions {
    pub(super) comparison: Comparison,
    pub(super) protocol: Protocol,
    pub(super) interactor: Protocol,
    pub(super) call: Call,
    /// The extensions of the sources that it compiles. An empty list allows any.
    pub(super) languages: &'static [&'static str],
    /// Whether it reads testlib's `points` in the same way as Cairn.
    pub(super) partial_scores: bool,
    /// The headers that the judge provides.
    pub(super) headers: &'static [&'static str],
}

impl Conventions {
    pub(super) fn new(comparison: Comparison, protocol: Protocol) -> Self {
        let (languages, call) = (&["cpp"], Call::Usual);
        Self {
            comparison,
            protocol,
            interactor: protocol,
            call,
            languages,
            partial_scores: false,
            headers: &[],
        }
    }
}

impl Export<'_> {
    /// The checker or the interactor for the judge, or `None` if the judge's own comparison is enough.
    pub(super) fn deciding_program(&mut self, judge: Conventions) -> Result<Option<ExportedProgram>> {
        match (&self.problem.interactor, &self.problem.checker) {
            (Some(_), Some(_)) => {
                let error = self.error("the judge does not run a checker after the interactor");
                Err(error.help("let the interactor give the verdict, and remove `checker`"))
            }
            (Some(interactor), None) => {
                let judge = Conventions { protocol: judge.interactor, ..judge };
                self.adapted("interactor", interactor, judge).map(Some)
            }
            _ => self.checker(judge, self.options.ship_checker),
        }
    }

    /// The checker for the judge. It is `None` if it is not `required`, and the judge's own comparison is enough.
    pub(super) fn checker(&mut self, judge: Conventions, required: bool) -> Result<Option<ExportedProgram>> {
        let checker = self.problem.checker.as_ref().ok_or_else(|| self.error("it has no checker"))?;
        let standard = match (checker.program(), checker.cpp(), checker.comparison()) {
            (Some(program), ..) => return self.adapted("checker", program, judge).map(Some),
            (_, Some(portable), _) => return self.portable(portable, judge).map(Some),
            (.., Some(standard)) => standard,
            _ => return Err(self.error("its checker cannot run on another judge")),
        };
        let Some(difference) = judge.comparison.difference_from(&standard).filter(|_| !required) else {
            let settings: Vec<String> = standard.to_string().split(' ').map(str::to_owned).collect();
            let source = concat!(portable!("real.hpp"), "\n", portable!("standard.cpp")).to_owned();
            return self.portable(Portable { source, settings, needs_answer: true }, judge).map(Some);
        };
        if !difference.is_empty() {
            let name = self.format.judge;
            self.note(format!(
                "{name} uses its own comparison, which {difference}; --ship-checker avoids that"
            ));
        }
        Ok(None)
    }

    /// One of Cairn's own checkers.
    fn portable(&mut self, checker: Portable, judge: Conventions) -> Result<ExportedProgram> {
        let adapter = self.adapter(PORTABLE, judge, &checker.settings, checker.needs_answer)?;
        let text = [&adapter, portable!("checker.hpp"), &checker.source].join("\n");
        Ok(ExportedProgram { role: "checker", extension: "cpp".to_owned(), text, flags: Vec::new() })
    }

    /// One of the problem's own programs, with its headers copied into it.
    pub(super) fn adapted(
        &mut self,
        role: &'static str,
        program: &JuryProgram,
        judge: Conventions,
    ) -> Result<ExportedProgram> {
        let JuryProgram { source, protocol, dialect, flags } = program;
        let (extension, mut text) = self.runner.single_file(source, judge.headers)?;
        // p2d replaces testlib.h with one that speaks to DOMjudge. Any other program must do that itself.
        let uses_testlib = flags.is_empty() && text.contains("testlib.h") && extension == "cpp";
        let needs_both = judge.call == Call::AlsoKattis && role != "validator" && !uses_testlib;
        if needs_both {
            text = self.runner.single_file(source, &[])?.1;
        }
        let subject = format!("the {role} {}", source.name);
        if !judge.languages.is_empty() && !judge.languages.contains(&extension.as_str()) {
            let known = judge.languages.join(" or .");
            return Err(self.error(format!("{subject} is not a .{known} file, which the judge requires")));
        }
        let original = source.content.text()?;
        let mentions = |words: &[&str]| words.iter().any(|word| original.contains(word));
        let has_partial = mentions(&["quitp", "_pc(", "\"points", "score.txt", "score_multiplier.txt"]);
        let gives_shares = match dialect {
            Dialect::Standard => self.tests.iter().all(|it| it.options.checker_points.is_none()),
            Dialect::Points => false,
            Dialect::Hydro => true,
        };
        let keeps_partial = judge.partial_scores
            && (gives_shares || *protocol == judge.protocol && *protocol != Protocol::Testlib);
        if role != "validator" && has_partial && !keeps_partial {
            let error = self.error(format!("{subject} gives partial scores, which would be lost"));
            return Err(error.help("hydro, luogu, cms and lemon keep the points of a testlib checker"));
        }
        let passes_flags = matches!(judge.comparison, Comparison::Kattis(_)) && role != "validator";
        let in_python = |function: &str| {
            let in_feedback = self.problem.number_of_passes().is_some() && function == "for_kattis";
            let arguments = serde_json::json!([role, text, flags]);
            let function = if in_feedback && role != "validator" { "for_kattis_passes" } else { function };
            format!("{}\n\n{function}(*{arguments})\n", portable!("adapters/foreign.py"))
        };
        let reads_stderr = judge.call == Call::VerdictOnStderr;
        let text = match (*protocol, extension.as_str(), judge.protocol) {
            (Protocol::Testlib, "py", _) if reads_stderr => in_python("for_hydro"),
            (Protocol::Testlib, "py", _) if needs_both => in_python("for_polygon"),
            (Protocol::Testlib, "cpp", _) if reads_stderr || needs_both => {
                self.in_cpp(role, judge, flags, &text)?
            }
            (Protocol::Testlib, ..) if reads_stderr && !mentions(&["testlib", "\"ok", "'ok"]) => {
                let reason = format!("the judge reads the verdict from stderr, and {subject} prints none");
                let help = "print `ok ` first on stderr to accept an output, or write it in C++ or Python";
                return Err(self.error(reason).help(help));
            }
            (own, _, wanted) if own == wanted && (flags.is_empty() || passes_flags) => {
                return Ok(ExportedProgram { role, extension, text, flags: flags.clone() });
            }
            (Protocol::Testlib, "cpp", Protocol::Qduoj) if mentions(&["fstream", "freopen"]) => {
                let reason =
                    format!("the judge does not provide the answer, and Cairn cannot pass it to {subject}");
                return Err(self.error(reason).help("open its files with testlib or fopen()"));
            }
            (Protocol::Testlib, "cpp", _) => self.in_cpp(role, judge, flags, &text)?,
            (Protocol::Testlib, "py", Protocol::Kattis) => in_python("for_kattis"),
            (own, _, wanted) if own == wanted => {
                return Err(self.error(format!("the judge cannot pass arguments to {subject}")));
            }
            (own, _, wanted) => {
                let error =
                    self.error(format!("{subject} uses the {own} protocol, but the judge uses {wanted}"));
                return Err(error.help("Cairn adapts a C++ program with the testlib protocol to every judge"));
            }
        };
        Ok(ExportedProgram { role, extension, text, flags: Vec::new() })
    }

    fn in_cpp(&mut self, role: &str, judge: Conventions, flags: &[String], source: &str) -> Result<String> {
        Ok([&self.adapter(role, judge, flags, true)?, portable!("adapters/foreign.hpp"), source].join("\n"))
    }

    /// The C++ code that is placed before a program. It has the settings, and implements the protocol.
    fn adapter(
        &mut self,
        role: &str,
        judge: Conventions,
        settings: &[String],
        needs_answer: bool,
    ) -> Result<String> {
        let settings: Vec<_> =
            settings.iter().map(|word| format!("std::string({})", cpp_string(word.as_bytes()))).collect();
        let mut text = format!(
            "// Written by `cairn export`. It needs nothing but a C++14 compiler.\n\
             #define CAIRN_{}\n\
             #include <cstdio>\n#include <cstdlib>\n#include <string>\n#include <vector>\n\n\
             namespace cairn {{ static const std::vector<std::string> SETTINGS = {{{}}}; }}\n\n",
            role.to_ascii_uppercase(),
            settings.join(", ")
        );
        if self.problem.number_of_passes().is_some() {
            text += "#define CAIRN_MULTI_PASS\n";
        }
        if judge.protocol == Protocol::Qduoj {
            text += &self.embedded_answers(needs_answer)?;
        }
        if judge.call == Call::AlsoKattis {
            let kattis =
                portable!("adapters/kattis.hpp").replace("namespace cairn", "namespace cairn_kattis");
            return Ok(text + &kattis + "\n" + portable!("adapters/polygon.hpp"));
        }
        text += match (judge.protocol, role) {
            (Protocol::Cms, _) => {
                concat!(portable!("adapters/share.hpp"), "\n", portable!("adapters/cms.hpp"))
            }
            (Protocol::Lemon, _) => {
                concat!(portable!("adapters/share.hpp"), "\n", portable!("adapters/lemon.hpp"))
            }
            (Protocol::Kattis, "validator") => portable!("adapters/kattis_input.hpp"),
            (Protocol::Kattis, _) => portable!("adapters/kattis.hpp"),
            (Protocol::Hustoj, _) => portable!("adapters/hustoj.hpp"),
            (Protocol::Qduoj, _) => portable!("adapters/qduoj.hpp"),
            _ if judge.call == Call::VerdictOnStderr && role != PORTABLE => portable!("adapters/hydro.hpp"),
            _ => portable!("adapters/testlib.hpp"),
        };
        Ok(text)
    }

    /// A C++ table of the answers, each with the FNV-1a hash of its input.
    fn embedded_answers(&mut self, needed: bool) -> Result<String> {
        let tests = if needed { self.tests } else { &[] };
        let size: u64 = tests.iter().map(|test| test.answer.size()).sum();
        if size > MAX_EMBEDDED {
            let (size, limit) = (show_size(size), show_size(MAX_EMBEDDED));
            return Err(self.error(format!(
                "the judge does not give the answer to a checker, and a checker can contain only {limit} of answers, not {size}"
            )));
        }
        if needed {
            self.note("the checker contains the answers in its source, so it cannot judge tests that are added on the site");
        }
        let mut text = "namespace cairn {\nstruct Answer { unsigned long long input_hash; const char *text; size_t size; };\n\
                        static const std::vector<Answer> ANSWERS = {\n"
            .to_owned();
        for test in tests {
            let (input, answer) = (test.input.bytes()?, test.answer.bytes()?);
            let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
            let hash = input.iter().filter(|&&byte| byte != b'\r').fold(0xcbf2_9ce4_8422_2325, step);
            text += &format!("    {{{hash:#x}ULL, {}, {}}},\n", cpp_string(&answer), answer.len());
        }
        Ok(text + "};\n}  // namespace cairn\n\n")
    }
}
