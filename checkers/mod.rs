//! The checkers of the built-in games. Each works the answer out from the input, holds the jury's
//! answer to it first, and only then the contestant's.

pub(crate) mod brave_game;
pub(crate) mod public_sale;
pub(crate) mod spring_nim;
pub(crate) mod stone_game;

use crate::games::Game;
use crate::{Files, Reader, Ruling, Spec};

/// One way to check a game's output.
pub(crate) struct Mode<G> {
    pub(crate) name: &'static str,
    /// The standard checker that tells outputs apart as this mode does, if one does.
    pub(crate) comparison: Option<&'static str>,
    /// C++ that follows portable/checker.hpp, for other judges. Without it they get `comparison`.
    pub(crate) portable: Option<&'static str>,
    /// An answer that this mode accepts from a contestant.
    pub(crate) answer: fn(&G) -> String,
    output: ReadCase<G>,
    jury: ReadCase<G>,
}

/// Reads one case's answer. An accepted one may come with a remark.
type ReadCase<G> = fn(&G, &mut Reader) -> Result<Option<&'static str>, Ruling>;

impl<G: Game> Mode<G> {
    /// For a game whose answer is a single token. Line layout is free.
    const TOKENS: Self = Self {
        name: "tokens",
        comparison: Some("tokens"),
        portable: None,
        answer: G::answer,
        output: same_token,
        jury: same_token,
    };

    /// Some judges never show a checker the jury's answer; then `has_answer` is false.
    pub(crate) fn check(&self, spec: &Spec, files: Files, has_answer: bool) -> Ruling {
        files.check(|Files { input, output, answer }| {
            // The contestant's fault waits until the jury's files have proved sound to their end.
            let (mut cases, mut fault, mut remark) = (0, None, None);
            spec.each_case(input, |case| {
                let game = G::read(case)?;
                let in_case = |ruling: Ruling| ruling.in_case(case.number(), case);
                cases = case.number();
                if has_answer {
                    (self.jury)(&game, answer).map_err(in_case)?;
                }
                if fault.is_none() {
                    match (self.output)(&game, output) {
                        Ok(Some(text)) if remark.is_none() => remark = Some(format!("; case {cases} {text}")),
                        Ok(_) => {}
                        Err(ruling) => fault = Some(in_case(ruling)),
                    }
                }
                Ok::<(), Ruling>(())
            })?;
            if has_answer {
                answer.end()?;
            }
            if let Some(fault) = fault {
                return Err(fault);
            }
            if !output.at_end() {
                return Err(differs(output, "nothing after the last answer"));
            }
            let plural = if cases == 1 { "" } else { "s" };
            Ok(Ruling::accepted(format!("{cases} case{plural}{}", remark.unwrap_or_default())))
        })
    }
}

fn same_token<G: Game>(game: &G, file: &mut Reader) -> Result<Option<&'static str>, Ruling> {
    let expected = game.answer();
    if file.peek() != expected.as_bytes() {
        return Err(differs(file, &format!("\"{expected}\"")));
    }
    file.token("the answer").map(|_| None)
}

/// A wrong answer that quotes the next token.
fn differs(file: &mut Reader, expected: &str) -> Ruling {
    let found = file.unexpected(expected);
    match found.status() {
        crate::Status::JuryFailure => found,
        _ => Ruling::wrong_answer(found.message()),
    }
}
