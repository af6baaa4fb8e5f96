//! The checkers of the built-in games. Each computes the correct answer from the input. It tests the jury's
//! answer against that first, and then the contestant's output.

pub(crate) mod brave_game;
pub(crate) mod public_sale;
pub(crate) mod spring_nim;
pub(crate) mod stone_game;

use crate::games::Game;
use crate::{Files, Reader, Ruling, Spec};

/// One way to check a game's output.
pub(crate) struct Mode<G> {
    pub(crate) name: &'static str,
    /// The standard checker that accepts the same outputs as this mode, if there is one.
    pub(crate) comparison: Option<&'static str>,
    /// C++ source for other judges, placed after portable/checker.hpp. Without it, they get `comparison`.
    pub(crate) portable: Option<&'static str>,
    /// An answer that this mode accepts from a contestant.
    pub(crate) answer: fn(&G) -> String,
    output: ReadCase<G>,
    jury: ReadCase<G>,
}

/// Reads and checks the answer to one case. It may return a remark about an accepted answer.
type ReadCase<G> = fn(&G, &mut Reader) -> Result<Option<&'static str>, Ruling>;

impl<G: Game> Mode<G> {
    /// The mode for a game whose answer is a single token. It ignores line breaks.
    const TOKENS: Self = Self {
        name: "tokens",
        comparison: Some("tokens"),
        portable: None,
        answer: G::answer,
        output: same_token,
        jury: same_token,
    };

    /// `has_answer` is false on judges that do not give the jury's answer to a checker.
    pub(crate) fn check(&self, spec: &Spec, files: Files, has_answer: bool) -> Ruling {
        files.check(|Files { input, output, answer }| {
            // The contestant's mistake is reported only after the jury's files have been checked to the end.
            let (mut cases, mut mistake, mut remark) = (0, None, None);
            spec.each_case(input, |case| {
                let game = G::read(case)?;
                let in_case = |ruling: Ruling| ruling.in_case(case.number(), case);
                cases = case.number();
                if has_answer {
                    (self.jury)(&game, answer).map_err(in_case)?;
                }
                if mistake.is_none() {
                    match (self.output)(&game, output) {
                        Ok(Some(text)) if remark.is_none() => remark = Some(format!("; case {cases} {text}")),
                        Ok(_) => {}
                        Err(ruling) => mistake = Some(in_case(ruling)),
                    }
                }
                Ok::<(), Ruling>(())
            })?;
            if has_answer {
                answer.end()?;
            }
            if let Some(mistake) = mistake {
                return Err(mistake);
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
