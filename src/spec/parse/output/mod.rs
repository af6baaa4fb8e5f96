//! Parses an output spec. This file has the statements that an input spec lacks.

mod expression;
mod search;
mod types;

use super::{Parser, Registry};
use crate::error::Result;
use crate::spec::expr::{Binary, EdgeLookup, Expr, Function, Slot, Unary};
use crate::spec::interval::Interval;
use crate::spec::model::output::{Action, Claim, Either, OutputTraits, Rearrangement, Relation, Step, Type};
use crate::spec::model::{Block, Field, Kind, Line, Loop, Model, Statement, Variable};

const KEYWORDS: [&str; 7] = ["assert", "let", "either", "same", "minimize", "maximize", "ignore"];

/// Parses the output of one case. The result starts with the variables of `input`, in the same slots.
pub(in crate::spec) fn parse_output(input: Model, text: &str, rules: Registry) -> Result<Model> {
    let has_cases = input.case_count().is_some();
    let Model { constants, mut variables, loops, case_scope: (visible, columns), .. } = input;
    let graphs = loops.iter().filter_map(|rows| {
        let edges = rows.edges().filter(|edges| columns.contains(&edges.ends[0]))?;
        Some((
            EdgeLookup { ends: edges.ends, is_directed: edges.is_directed, column: None },
            rows.slots.clone(),
        ))
    });
    let graphs = graphs.collect();
    visible.iter().for_each(|&slot| variables[slot].scope_end = Slot::MAX);
    let model = Model { constants, variables, output: Some(OutputTraits::default()), ..Model::default() };
    let model = Parser { visible, columns, graphs, ..Parser::new(text, model, rules)? }.finish()?;
    match model.loops.iter().find(|rows| has_cases && rows.counter.is_some()) {
        Some(rows) => Err(crate::Error::problem(
            "the input has several cases, so the end of the file cannot end these rows",
        )
        .at_offset(text, rows.source.start)
        .help("let the output give the number of rows first")),
        None => Ok(model),
    }
}

/// Adds a step after everything that the block has so far.
fn add_step(block: &mut Block, step: Step) {
    match block.statements.last_mut() {
        Some(Statement::Line(line)) if !line.fields.is_empty() || line.is_only_steps() => {
            line.steps.push(step)
        }
        _ => block.statements.push(only_step(step)),
    }
}

fn only_step(step: Step) -> Statement {
    Statement::Line(Line { steps: vec![step], ..Line::default() })
}

impl Parser<'_> {
    fn traits(&mut self) -> &mut OutputTraits {
        self.model.output.get_or_insert_default()
    }

    fn step(&self, action: Action, start: usize) -> Step {
        Step { action, source: start..self.cursor.token_end }
    }

    /// Parses a statement that only an output spec has. Returns false if another statement comes next.
    pub(super) fn output_statement(&mut self, block: &mut Block, start: usize) -> Result<bool> {
        let word = self.cursor.word();
        if !KEYWORDS.contains(&word) || word != "assert" && self.cursor.sees_declaration() {
            return Ok(false);
        }
        match self.cursor.name()? {
            "assert" => add_step(block, self.output_assert(start)?),
            "let" => self.definition().map(|action| add_step(block, self.step(action, start)))?,
            "either" => self.either(block, start)?,
            "same" => self.same(block, start)?,
            "minimize" => add_step(block, self.objective(Relation::Minimize, start)?),
            "maximize" => add_step(block, self.objective(Relation::Maximize, start)?),
            _ => {
                self.cursor.expect("case")?;
                self.require(
                    self.nesting == 0,
                    start,
                    "`ignore case` applies to the whole output, so it cannot be inside a block",
                )?;
                self.traits().ignores_case = true;
            }
        }
        Ok(true)
    }

    /// Parses everything after `assert`.
    pub(super) fn output_assert(&mut self, start: usize) -> Result<Step> {
        let (condition, source) = (self.condition()?, start..self.cursor.token_end);
        let mut ahead = self.cursor.clone();
        ahead.skip_lines();
        let mut message = None;
        if ahead.eat("else") && !ahead.sees_declaration() {
            self.cursor = ahead;
            message = Some(self.cursor.words()?.join(" "));
        }
        Ok(Step { action: Action::Assert(condition, message), source })
    }

    /// Parses a count. In an output spec it may be a range, and then it is the value of a new counter.
    pub(super) fn open_count(&mut self, name: &str) -> Result<(Expr, Option<Slot>)> {
        let (start, least) = (self.cursor.at, self.count()?);
        if !self.is_output() || !self.cursor.eat("..") {
            return Ok((least, None));
        }
        let most = self.count()?;
        let counter = self.add_variable(Variable {
            is_chosen: true,
            ..self.variable(name, start, Kind::Counter, least, most)
        })?;
        Ok((Expr::Name(counter), Some(counter)))
    }

    /// Parses everything after `let`.
    fn definition(&mut self) -> Result<Action> {
        let (start, name, outer) = (self.cursor.at, self.cursor.name()?, self.visible.len());
        let length = if self.cursor.eat("[") { Some(self.count()?) } else { None };
        length.iter().try_for_each(|_| self.cursor.expect("]"))?;
        let any = [Interval::INTEGER.low, Interval::INTEGER.high].map(Expr::Number);
        let variable = self.variable(name, start, Kind::Integer, any[0].clone(), any[1].clone());
        let (stored, is_chosen) =
            (length.is_some(), length.iter().any(|length| self.model.is_chosen(length)));
        let slot = self.declare(Variable {
            length: length.clone(),
            stored,
            is_chosen,
            is_defined: true,
            ..variable
        })?;
        let index = length.as_ref().map(|length| self.index(length)).transpose()?.flatten();
        self.cursor
            .expect("=")
            .map_err(|error| error.help("write `let x = a + b`, or `let x[n] as i = a[i] + b[i]`"))?;
        self.cursor.skip_lines();
        self.terms = 0;
        let (at, function) = (self.cursor.at, self.cursor.word());
        let is_call = self.cursor.rest()[function.len()..].starts_with('(');
        let (action, is_chosen) = if is_call && ["components", "swaps"].contains(&function) {
            let message = format!(
                "`{function}` gives a whole array, as in `let a[n] = {function}(i in 1..m: u[i], v[i])`"
            );
            self.require(length.is_some() && index.is_none(), at, &message)?;
            let pairs = self.rearrangement(slot)?;
            let is_chosen = pairs.span.iter().chain(&pairs.pair).any(|part| self.model.is_chosen(part));
            (Action::Rearrange(slot, pairs), is_chosen)
        } else if is_call && function == "previous" {
            let message = "`previous` gives a whole array, as in `let before[n] as i = previous(a[i])`";
            self.require(index.is_some(), at, message)?;
            let key = self.key_of_previous(slot)?;
            let is_chosen = key.iter().any(|part| self.model.is_chosen(part));
            (Action::Previous(slot, key), is_chosen)
        } else {
            let value = self.number(Self::disjunction)?;
            self.check_definition(slot, &value, at)?;
            let is_chosen = self.model.is_chosen(&value);
            (Action::Let(slot, value), is_chosen)
        };
        self.close_scope(outer + 1);
        let variable = &mut self.model.variables[slot];
        (variable.index, variable.is_chosen) = (index, variable.is_chosen || is_chosen);
        Ok(action)
    }

    /// A definition may use its own earlier elements or rows, if they are integers. A real one gets its type.
    fn check_definition(&mut self, slot: Slot, value: &Expr, at: usize) -> Result<()> {
        let name = &self.model.variables[slot].name;
        let message = format!("`{name}` may use only its earlier elements or rows, as in `{name}[i-1]`");
        self.require(!value.has(&|part| *part == Expr::Name(slot)), at, &message)?;
        if self.model.type_of(value) == Type::Real {
            self.require(
                !value.slots().contains(&slot),
                at,
                "a real cannot use its own earlier elements or rows",
            )?;
            self.model.variables[slot].kind = Kind::Float;
        }
        Ok(())
    }

    fn key_of_previous(&mut self, slot: Slot) -> Result<Vec<Expr>> {
        let (start, mut key) = (self.cursor.at, Vec::new());
        self.cursor.name().and_then(|_| self.cursor.expect("("))?;
        while key.is_empty() || self.cursor.eat(",") {
            self.cursor.skip_lines();
            key.push(self.disjunction()?);
        }
        self.cursor.expect(")")?;
        let is_circular = key.iter().any(|part| part.slots().contains(&slot));
        self.require(!is_circular, start, "these values cannot use the array that they define").map(|()| key)
    }

    fn rearrangement(&mut self, slot: Slot) -> Result<Rearrangement> {
        let (start, is_swaps) = (self.cursor.at, self.cursor.name()? == "swaps");
        self.cursor.expect("(")?;
        let (index, span) = self.span()?;
        let from = self.integer()?;
        self.cursor.expect(",")?;
        self.cursor.skip_lines();
        let pair = [from, self.integer()?];
        self.cursor.expect(")")?;
        let is_circular = span.iter().chain(&pair).any(|part| part.slots().contains(&slot));
        self.require(!is_circular, start, "these pairs cannot use the array that they define")?;
        Ok(Rearrangement {
            is_swaps,
            index,
            span,
            pair: pair.map(|position| Expr::Element(slot, Box::new(position))),
        })
    }

    /// Parses everything after `either`.
    fn either(&mut self, block: &mut Block, start: usize) -> Result<()> {
        let help = "write `either \"-1\" or { … }`, with the form of a solution in the braces";
        let words = self.cursor.words().map_err(|error| error.help(help))?;
        self.cursor.expect("or").map_err(|error| error.help(help))?;
        if !self.cursor.sees("{") {
            return Err(self.cursor.expected("`{`").help(help));
        }
        let variable = self.variable("either", start, Kind::Counter, Expr::Number(0), Expr::Number(1));
        let has_solution = self.add_variable(variable)?;
        let claim = self.claim(Relation::Solved, Expr::Name(has_solution), None, start);
        let source = start..self.cursor.token_end;
        let solution = self.loop_body(start, Expr::Name(has_solution), None)?;
        let may_be_empty = self.may_start_with_empty_line(&solution.body);
        let action = Action::Either(Either { words, has_solution, may_be_empty, claim });
        block.statements.push(only_step(Step { action, source }));
        self.add_loop(block, solution);
        Ok(())
    }

    fn may_start_with_empty_line(&self, block: &Block) -> bool {
        let Some(Statement::Line(line)) = block.statements.first() else { return false };
        let Some(&Field::Value(slot)) = line.fields.first() else { return false };
        let variable = &self.model.variables[slot];
        let is_free_text = variable.is_text() && variable.length.is_none() && variable.low != variable.high;
        let size = variable.counter.or(is_free_text.then_some(slot));
        size.is_some_and(|slot| self.model.variables[slot].widest.low <= 0)
    }

    fn claim(&mut self, relation: Relation, value: Expr, tolerance: Option<f64>, start: usize) -> Claim {
        let source = start..self.cursor.token_end;
        self.traits().claims.push((relation, source));
        Claim { number: self.traits().claims.len() - 1, value, tolerance }
    }

    fn objective(&mut self, relation: Relation, start: usize) -> Result<Step> {
        self.terms = 0;
        let (at, value) = (self.cursor.at, self.number(Self::disjunction)?);
        self.comparison_with_jury(relation, value, at, start)
    }

    /// Parses everything after `same`. A whole array or column is compared element by element.
    fn same(&mut self, block: &mut Block, start: usize) -> Result<()> {
        let (at, mut ahead) = (self.cursor.at, self.cursor.clone());
        let name = ahead.name().ok().filter(|_| ahead.at_statement_end() || ahead.word() == "within");
        let slot = name.and_then(|name| self.closed_column(name).or_else(|| self.resolve(name, at).ok()));
        let Some((slot, variable)) = slot.map(|slot| (slot, &self.model.variables[slot])) else {
            self.terms = 0;
            let value = self.disjunction()?;
            return self
                .comparison_with_jury(Relation::Same, value, at, start)
                .map(|step| add_step(block, step));
        };
        self.cursor = ahead;
        let count =
            if self.visible.contains(&slot) { variable.length.clone() } else { variable.row_count.clone() };
        let Some(count) = count else {
            // A long integer is compared by its digits.
            let value = if variable.is_text() {
                Function::Text(slot).of([])
            } else {
                self.typed(slot, Expr::Name(slot))
            };
            self.model.variables[slot].stored |= self.model.variables[slot].is_text();
            return self
                .comparison_with_jury(Relation::Same, value, at, start)
                .map(|step| add_step(block, step));
        };
        let index =
            self.add_variable(self.variable("i", at, Kind::Counter, Expr::Number(1), count.clone()))?;
        let element = self.element(slot, vec![Expr::Name(index)], at)?;
        let step = self.comparison_with_jury(Relation::Same, self.typed(slot, element), at, start)?;
        let (source, slots) = (step.source.clone(), index..index + 1);
        let body = Block { statements: vec![only_step(step)], sums: Vec::new() };
        let (cases, rules, is_optional, counter, asserts) = Default::default();
        self.add_loop(
            block,
            Loop {
                count,
                index: Some(index),
                body,
                cases,
                rules,
                is_optional,
                counter,
                asserts,
                slots,
                source,
            },
        );
        Ok(())
    }

    /// Parses an optional `within 1e-6` after the value, which is at the offset `at`.
    fn comparison_with_jury(
        &mut self,
        relation: Relation,
        mut value: Expr,
        at: usize,
        start: usize,
    ) -> Result<Step> {
        let message = "this value does not depend on the output, so it always equals the jury's";
        self.require(self.model.is_chosen(&value), at, message)?;
        let mut tolerance = None;
        if self.cursor.eat("within") {
            let (written, number) = (self.cursor.at, self.cursor.number()?);
            let (digits, decimals) =
                number.ok_or_else(|| self.cursor.expected("a tolerance, such as 1e-6"))?;
            let Some(unit) = 10i128.checked_pow(decimals).filter(|&unit| digits < unit) else {
                return Err(self
                    .cursor
                    .error_at(written, "a tolerance must be less than 1, and at least 1e-36")
                    .help("write `within 1e-6`"));
            };
            value = self.to_real(value, at)?;
            self.widen_ranges(&value, Function::Ratio.of([digits, unit].map(Expr::Number)), at)?;
            tolerance = Some(digits as f64 / unit as f64);
        } else if self.model.type_of(&value) == Type::Real {
            return Err(self
                .cursor
                .expected("`within` and a tolerance")
                .help("a real needs one, as in `same x within 1e-6`"));
        }
        let claim = self.claim(relation, value, tolerance, start);
        Ok(self.step(Action::Compare(claim), start))
    }

    /// A real that is within the tolerance of the jury's is right, even if it is just outside its range.
    fn widen_ranges(&mut self, value: &Expr, tolerance: Expr, at: usize) -> Result<()> {
        for slot in value.slots() {
            let variable = &self.model.variables[slot];
            if variable.kind != Kind::Float || variable.is_defined || self.widened.contains(&slot) {
                continue;
            }
            let widened = |bound: &Expr, direction| {
                let scale =
                    self.combine(bound.clone().unary(Unary::Abs), Binary::Max, Expr::Number(1), at)?;
                self.combine(
                    bound.clone(),
                    direction,
                    self.combine(scale, Binary::Multiply, tolerance.clone(), at)?,
                    at,
                )
            };
            let bounds = (widened(&variable.low, Binary::Subtract)?, widened(&variable.high, Binary::Add)?);
            let variable = &mut self.model.variables[slot];
            (variable.low, variable.high) = bounds;
            self.widened.push(slot);
        }
        Ok(())
    }
}
