//! Checkers, interactors and validators as single source files that follow a judge's convention.

use std::fmt::Write;

use super::Export;
use super::site::Comparison;
use crate::check::Protocol;
use crate::error::Result;
use crate::problem::JuryProgram;
use crate::text::{cpp_string, show_size};

macro_rules! portable {
    ($name:literal) => {
        include_str!(concat!("../../checkers/portable/", $name))
    };
}

/// The most that a checker carries of the answers, for a judge that never shows them.
const MAX_CARRIED: u64 = 4 << 20;

/// What decides a verdict on the judge.
pub(super) enum Judging {
    Own,
    Checker(Shipped),
    Interactor(Shipped),
}

pub(super) struct Shipped {
    pub(super) extension: String,
    pub(super) text: String,
    /// For the judge to pass. Only a Kattis program that is shipped as it is has any.
    pub(super) flags: Vec<String>,
}

/// What a judge offers and demands.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub(super) own: Comparison,
    pub(super) protocol: Protocol,
    /// The convention of its interactors, if it has them.
    pub(super) interactor: Option<Protocol>,
    /// The extensions of the programs that it builds; empty for any.
    pub(super) languages: &'static [&'static str],
    /// Whether it reads testlib's `points` as Cairn does.
    pub(super) partial_scores: bool,
    /// Headers that it has itself.
    pub(super) supplies: &'static [&'static str],
}

impl Rules {
    pub(super) fn new(own: Comparison, protocol: Protocol) -> Self {
        Self {
            own,
            protocol,
            interactor: Some(protocol),
            languages: &["cpp"],
            partial_scores: false,
            supplies: &[],
        }
    }
}

impl Export<'_> {
    pub(super) fn judging(&mut self, rules: Rules) -> Result<Judging> {
        let standard = match (&self.problem.interactor, &self.problem.checker) {
            (Some(_), Some(_)) => {
                let refused = self.refusal("no checker runs after the interactor there");
                return Err(refused.help("let the interactor give the verdict, and remove `checker`"));
            }
            (Some(interactor), None) => {
                let protocol =
                    rules.interactor.ok_or_else(|| self.refusal("the judge has no interactive problems"))?;
                return self
                    .adapted("interactor", interactor, Rules { protocol, ..rules })
                    .map(Judging::Interactor);
            }
            (None, Some(checker)) => match (checker.program(), checker.cpp(), checker.comparison()) {
                (Some(program), ..) => return self.adapted("checker", program, rules).map(Judging::Checker),
                (_, Some((source, settings)), _) => return self.portable(&source, &settings, rules, false),
                (.., Some(standard)) => standard,
                _ => return Err(self.refusal("its checker has no form that another judge can run")),
            },
            (None, None) => return Err(self.refusal("it has no checker")),
        };
        if let Some(difference) = rules.own.stands_in_for(&standard).filter(|_| !self.options.ship_checker) {
            if !difference.is_empty() {
                let judge = self.format.judge;
                self.note(format!(
                    "{judge} compares the output itself, and {difference}; --ship-checker avoids that"
                ));
            }
            return Ok(Judging::Own);
        }
        let settings: Vec<String> = standard.to_string().split(' ').map(str::to_owned).collect();
        self.portable(concat!(portable!("real.hpp"), "\n", portable!("standard.cpp")), &settings, rules, true)
    }

    fn portable(
        &mut self,
        source: &str,
        settings: &[String],
        rules: Rules,
        needs_answer: bool,
    ) -> Result<Judging> {
        let adapter = self.adapter("checker", rules.protocol, settings, needs_answer)?;
        let text = [&adapter, portable!("checker.hpp"), source].join("\n");
        Ok(Judging::Checker(Shipped { extension: "cpp".to_owned(), text, flags: Vec::new() }))
    }

    /// One of the problem's own programs, with its headers in it. `role` is `checker`, `interactor`
    /// or `validator`.
    pub(super) fn adapted(&mut self, role: &str, program: &JuryProgram, rules: Rules) -> Result<Shipped> {
        let JuryProgram { source, protocol, flags } = program;
        let (extension, text) = self.runner.single_file(source, rules.supplies)?;
        let subject = format!("the {role} {}", source.name);
        if !rules.languages.is_empty() && !rules.languages.contains(&extension.as_str()) {
            let known = rules.languages.join(" or .");
            return Err(
                self.refusal(format!("{subject} is not a .{known} file, and the judge builds no other"))
            );
        }
        let own_text = source.content.text()?;
        let mentions = |words: &[&str]| words.iter().any(|word| own_text.contains(word));
        let keeps_partial =
            rules.partial_scores && self.tests.iter().all(|test| test.options.checker_points.is_none());
        if role != "validator"
            && !keeps_partial
            && mentions(&["quitp", "_pc(", "\"points", "score.txt", "score_multiplier.txt"])
        {
            let refused = self.refusal(format!("{subject} gives partial scores, which would be lost"));
            return Err(refused.help("hydro and luogu keep the points of a testlib checker"));
        }
        let takes_flags = *protocol == Protocol::Kattis && rules.own.is_kattis() && role != "validator";
        if *protocol == rules.protocol && (flags.is_empty() || takes_flags) {
            return Ok(Shipped { extension, text, flags: flags.clone() });
        }
        let text = match (protocol, extension.as_str(), rules.protocol) {
            (Protocol::Testlib, "cpp", Protocol::Qduoj) if mentions(&["fstream", "freopen"]) => {
                let refused = self.refusal(format!(
                    "the judge never shows a checker the answer, and {subject} cannot be handed it"
                ));
                return Err(refused.help("open its files with testlib or fopen()"));
            }
            (Protocol::Testlib, "cpp", _) => {
                [&self.adapter(role, rules.protocol, flags, true)?, portable!("adapters/foreign.hpp"), &text]
                    .join("\n")
            }
            (Protocol::Testlib, "py", Protocol::Kattis) => {
                let arguments = serde_json::json!([role, text, flags]);
                format!("{}\n\nadapt(*{arguments})\n", portable!("adapters/kattis.py"))
            }
            _ if *protocol == rules.protocol => {
                return Err(self.refusal(format!("the judge cannot pass arguments to {subject}")));
            }
            _ => {
                let refused = self.refusal(format!(
                    "{subject} follows the {protocol} convention, and the judge that of {}",
                    rules.protocol
                ));
                return Err(
                    refused.help("a C++ program that follows testlib's convention is adapted to every judge")
                );
            }
        };
        Ok(Shipped { extension, text, flags: Vec::new() })
    }

    /// The C++ that comes before a program: its settings, and the way to and from the judge.
    fn adapter(
        &mut self,
        role: &str,
        protocol: Protocol,
        settings: &[String],
        needs_answer: bool,
    ) -> Result<String> {
        let settings: Vec<_> =
            settings.iter().map(|word| format!("std::string({})", cpp_string(word.as_bytes()))).collect();
        let mut text = format!(
            "// Written by `cairn export`. It needs nothing but a C++14 compiler.\n\
             #include <cstdio>\n#include <cstdlib>\n#include <string>\n#include <vector>\n\n\
             namespace cairn {{ static const std::vector<std::string> SETTINGS = {{{}}}; }}\n\n",
            settings.join(", ")
        );
        match (protocol, role) {
            (Protocol::Kattis, "validator") => text += portable!("adapters/kattis_input.hpp"),
            (Protocol::Kattis, "interactor") => {
                text += concat!("#define CAIRN_INTERACTOR\n", portable!("adapters/kattis.hpp"))
            }
            (Protocol::Kattis, _) => text += portable!("adapters/kattis.hpp"),
            (Protocol::Hustoj, _) => text += portable!("adapters/hustoj.hpp"),
            (Protocol::Qduoj, _) => {
                text += &(self.carried_answers(needs_answer)? + portable!("adapters/qduoj.hpp"))
            }
            _ => text += portable!("adapters/testlib.hpp"),
        }
        Ok(text)
    }

    fn carried_answers(&mut self, needed: bool) -> Result<String> {
        let tests = if needed { self.tests } else { &[] };
        let size: u64 = tests.iter().map(|test| test.answer.size()).sum();
        if size > MAX_CARRIED {
            let (size, limit) = (show_size(size), show_size(MAX_CARRIED));
            return Err(self.refusal(format!(
                "the judge never shows a checker the answer, and {size} of answers are more than the {limit} that one can carry"
            )));
        }
        if needed {
            self.note("the checker carries the answers in its source, so tests that are added on the site cannot be judged");
        }
        let mut text = "namespace cairn {\nstruct Answer { unsigned long long input_hash; const char *text; size_t size; };\n\
                        static const std::vector<Answer> ANSWERS = {\n"
            .to_owned();
        for test in tests {
            let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
            let hash =
                test.input.bytes()?.iter().filter(|&&byte| byte != b'\r').fold(0xcbf2_9ce4_8422_2325, step);
            let _ = writeln!(
                text,
                "    {{{hash:#x}ULL, {}, {}}},",
                cpp_string(&test.answer.bytes()?),
                test.answer.size()
            );
        }
        Ok(text + "};\n}  // namespace cairn\n\n")
    }
}
