//! The output spec: a checker that reads the jury's answer and the contestant's output by the same rules.

mod check;
mod claims;

use std::sync::Arc;

use super::Spec;
use super::expr::Expr;
use super::interval::Interval;
use super::model::output::{Action, OutputTraits};
use super::model::{Block, Kind, Model, Part, Statement};
use super::parse::parse_output;
use super::rules::RULES;
use crate::error::Result;
use crate::text::{MAX_TOKEN, Position};

/// An output spec, together with the input spec whose names it uses.
#[derive(Clone, Debug)]
pub(crate) struct OutputSpec {
    /// It only reads, and stores what the output spec needs. The validator has checked its rules.
    input: Arc<Model>,
    output: Arc<Model>,
}

impl OutputSpec {
    pub(crate) fn parse(text: &str, spec: &Spec) -> Result<Self> {
        let (mut input, mut output) = (spec.parse_again()?, parse_output(spec.parse_again()?, text, RULES)?);
        for (own, used) in input.variables.iter_mut().zip(&output.variables) {
            (own.stored, own.keeps_rows, own.keeps_items) = (used.stored, used.keeps_rows, used.keeps_items);
        }
        remove_rules(&mut input);
        open_constant_ranges(&mut input);
        // These ranges came from those of the input, which may just have become wider.
        let dependent = output.variables.iter_mut().filter(|variable| !variable.has_constant_range());
        dependent.for_each(|variable| variable.widest = Interval::INTEGER);
        Ok(Self { input: Arc::new(input), output: Arc::new(output) })
    }

    pub(crate) fn text(&self) -> &str {
        &self.output.text
    }

    pub(crate) fn input_text(&self) -> &str {
        &self.input.text
    }

    /// Each warning comes with its line.
    pub(crate) fn warnings(&self) -> impl Iterator<Item = (u64, &str)> {
        let line = |offset: usize| Position::START.after(&self.text().as_bytes()[..offset]).line;
        self.output.warnings.iter().map(move |(offset, text)| (line(*offset), text.as_str()))
    }

    /// Whether a verdict depends on the jury's answer.
    pub(crate) fn needs_answer(&self) -> bool {
        !self.traits().claims.is_empty()
    }

    /// The answers that say that there is no solution.
    pub(crate) fn words(&self) -> Vec<String> {
        let mut words = Vec::new();
        self.output.visit(&self.output.body, &mut |part| {
            let Part::Line(line) = part else { return };
            for step in &line.steps {
                if let Action::Either(either) = &step.action {
                    words.push(either.words.join(" "));
                }
            }
        });
        words
    }

    /// The same checker in C++, to be compiled after checkers/portable/checker.hpp.
    pub(crate) fn to_cpp(&self) -> String {
        super::cpp::checker(&self.input, &self.output, self.traits())
    }

    fn traits(&self) -> &OutputTraits {
        self.output.output.as_ref().expect("the model of an output has its traits")
    }
}

fn remove_rules(input: &mut Model) {
    let remove_from = |block: &mut Block| {
        block.sums.clear();
        for statement in &mut block.statements {
            match statement {
                Statement::Line(line) => line.asserts.clear(),
                Statement::OneOf(lines, _) => lines.iter_mut().for_each(|line| line.asserts.clear()),
                Statement::Loop(_) => {}
            }
        }
    };
    remove_from(&mut input.body);
    for rows in &mut input.loops {
        remove_from(&mut rows.body);
        (rows.rules, rows.asserts) = Default::default();
    }
    input.variables.iter_mut().for_each(|variable| (variable.rules, variable.sums) = Default::default());
}

/// A group of tests may have other constants, and a checker is not told the group. So it does not check a
/// range that uses a constant.
fn open_constant_ranges(input: &mut Model) {
    for variable in &mut input.variables {
        let declaration = &input.text[variable.source.clone()];
        let mut words = declaration.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
        if !words.any(|word| input.constants.contains_key(word)) || variable.is_glued {
            continue;
        }
        let (least, most) = match variable.kind {
            Kind::Text(_) => (variable.widest.low.min(1), MAX_TOKEN as i128 - 1),
            Kind::Word(_) => continue,
            _ => (Interval::INTEGER.low, Interval::INTEGER.high),
        };
        (variable.low, variable.high) = (Expr::Number(least), Expr::Number(most));
    }
}
