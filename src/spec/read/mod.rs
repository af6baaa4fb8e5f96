//! The one walk over an input. It streams, checks every rule, and tells a [`Listener`] what it reads.
//!
//! A strict walk wants the canonical layout. A lenient one takes any blanks and any number of cases.

mod complaint;
mod rules;
mod value;

pub(super) use complaint::is_layout;
use rules::Edges;

use super::expr::{Expr, Values};
use super::model::{
    Block, Cases, Ending, Field, Line, Loop, LoopKind, MAX_COUNT, MAX_SUMS, Model, Slot, Statement,
};
use crate::error::{Error, Result};
use crate::text::{Scanner, grouped, is_blank};

/// How far past the cursor a terminator is looked for.
const TERMINATOR_REACH: usize = 256;

/// Hears an input in order. What it hears has passed its own checks.
pub(super) trait Listener {
    /// Whether the input may end where its terminator should stand.
    const FORGIVES_TERMINATOR: bool = false;

    /// The number of any value, a string's length included, and the range that it had to be in.
    fn number(&mut self, _slot: Slot, _number: i64, _range: (i64, i64), _values: &Values) {}
    fn text(&mut self, _slot: Slot, _text: &[u8]) {}
    fn literal(&mut self, _word: &str) {}
    /// An index into [`Model::variants`].
    fn variant(&mut self, _variant: usize) {}
    fn sum_reached(&mut self, _sum: usize) {}
    fn end_line(&mut self) {}
    fn begin_loop(&mut self, _rows: &Loop) {}
    fn end_row(&mut self) {}
    fn end_loop(&mut self) {}
    fn begin_case(&mut self) {}
    /// An error ends the walk.
    fn end_case(&mut self) -> Result<()> {
        Ok(())
    }
}

impl Listener for () {}

struct Walk<'w, 's, L, const STRICT: bool> {
    model: &'w Model,
    scanner: &'w mut Scanner<'s>,
    listener: &'w mut L,
    values: Values,
    totals: [i128; MAX_SUMS],
    /// Whether the line has no token yet.
    fresh: bool,
    /// The case at hand, counted from 1, and how many have begun.
    case: Option<usize>,
    cases: usize,
}

/// Reads a whole input and counts its cases. Without `cases` the whole input is one.
pub(super) fn walk<L: Listener, const STRICT: bool>(
    model: &Model,
    scanner: &mut Scanner,
    listener: &mut L,
) -> Result<usize> {
    let values = Values::new(model.variables.len());
    let mut walk = Walk::<L, STRICT> {
        model,
        scanner,
        listener,
        values,
        totals: [0; MAX_SUMS],
        fresh: true,
        case: None,
        cases: 0,
    };
    let outcome = walk.file();
    walk.check_source().and(outcome)
}

impl<L: Listener, const STRICT: bool> Walk<'_, '_, L, STRICT> {
    fn file(&mut self) -> Result<usize> {
        let is_one_case = self.model.cases().is_none();
        if is_one_case {
            self.listener.begin_case();
        }
        self.block(&self.model.body)?;
        if if STRICT { self.scanner.peek() } else { self.scanner.skip_blanks() }.is_some() {
            return Err(self.unexpected("the end of the file"));
        }
        if is_one_case {
            self.check_source()?;
            self.listener.end_case()?;
        }
        Ok(if is_one_case { 1 } else { self.cases })
    }

    fn check_source(&mut self) -> Result<()> {
        self.scanner
            .failure()
            .map_or(Ok(()), |cause| Err(Error::tool(format!("cannot read the input: {cause}"))))
    }

    fn block(&mut self, block: &Block) -> Result<()> {
        for &sum in &block.sums {
            self.totals[sum] = 0;
        }
        for statement in &block.statements {
            match statement {
                Statement::Line(line) => self.line(line)?,
                Statement::OneOf(lines, first) => self.one_of(lines, *first)?,
                Statement::Loop(rows) => {
                    self.listener.begin_loop(rows);
                    match &rows.kind {
                        LoopKind::Cases(cases) => self.cases(rows, cases)?,
                        _ => self.rows(rows)?,
                    }
                    self.listener.end_loop();
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn line(&mut self, line: &Line) -> Result<()> {
        self.fields(line)?;
        self.end_line()
    }

    #[inline]
    fn fields(&mut self, line: &Line) -> Result<()> {
        for field in &line.fields {
            match field {
                Field::Literal(word) => self.literal(word)?,
                Field::Value(slot) => self.variable(*slot)?,
            }
        }
        for assert in &line.asserts {
            match self.values.value(&assert.condition) {
                Some(0) => return Err(self.failed_assert(assert)),
                Some(_) => {}
                None => return Err(self.incomputable(&assert.source)),
            }
        }
        Ok(())
    }

    fn literal(&mut self, word: &str) -> Result<()> {
        if !self.gap() || !self.sees(word) {
            return Err(self.unexpected(&format!("\"{word}\"")));
        }
        self.scanner.advance(word.len());
        self.listener.literal(word);
        Ok(())
    }

    #[inline]
    fn sees(&mut self, word: &str) -> bool {
        let window = self.scanner.window(word.len() + 1);
        window.len() >= word.len()
            && word.bytes().zip(window).all(|(wanted, &found)| wanted == found)
            && window.get(word.len()).is_none_or(|&next| is_blank(next))
    }

    /// Passes what stands before a token, and says whether it was right.
    #[inline(always)]
    fn gap(&mut self) -> bool {
        let fresh = std::mem::replace(&mut self.fresh, false);
        if !STRICT {
            self.scanner.skip_blanks();
        }
        !STRICT || fresh || self.scanner.eat(b' ')
    }

    #[inline(always)]
    fn end_line(&mut self) -> Result<()> {
        if !self.scanner.eat(b'\n') {
            if STRICT {
                return Err(self.unended_line());
            }
            self.scanner.line_goes_on();
            self.scanner.eat(b'\n');
        }
        self.fresh = true;
        self.listener.end_line();
        Ok(())
    }

    fn one_of(&mut self, lines: &[Line], first: usize) -> Result<()> {
        if !STRICT {
            self.scanner.skip_blanks();
        }
        let words = &self.model.variants[first..first + lines.len()];
        let Some(choice) = words.iter().position(|word| self.sees(word)) else {
            return Err(self.unexpected(&complaint::choices(words)));
        };
        self.listener.variant(first + choice);
        self.line(&lines[choice])
    }

    fn count(&mut self, count: &Expr, source: &std::ops::Range<usize>) -> Result<i64> {
        match self.values.bound(count) {
            Some(count @ 0..=MAX_COUNT) => Ok(count),
            Some(count) => {
                let (rule, most) = (self.model.quote(source), grouped(MAX_COUNT as u64));
                Err(self.invalid(format!("expected a count from 0 to {most} for `{rule}`, found {count}")))
            }
            None => Err(self.incomputable(source)),
        }
    }

    fn rows(&mut self, rows: &Loop) -> Result<()> {
        let count = self.count(&rows.count, &rows.source)?;
        let mut edges = match &rows.kind {
            LoopKind::Graph(graph) => {
                let nodes = self.count(&graph.nodes, &rows.source)?;
                Some(Edges::new(graph, nodes, count).map_err(|fault| self.invalid(fault))?)
            }
            _ => None,
        };
        // Finding out whether a line is plain costs about as much as a few dozen rows.
        let plain = if count >= 32 { self.steady_ranges(rows) } else { None };
        for row in 1..=count {
            if let Some(index) = rows.index {
                self.values.set(index, row);
            }
            match (&plain, &rows.body.statements[0]) {
                (Some(ranges), _) => {
                    for &(slot, range) in ranges {
                        let (number, length) = self.integer(slot, range, None)?;
                        self.scanner.advance(length);
                        self.values.set(slot, number);
                        self.listener.number(slot, number, range, &self.values);
                    }
                }
                (None, Statement::Line(line)) if edges.is_some() => {
                    rows.body.sums.iter().for_each(|&sum| self.totals[sum] = 0);
                    self.fields(line)?;
                }
                _ => {
                    self.block(&rows.body)?;
                    self.listener.end_row();
                    continue;
                }
            }
            if let Some(edges) = &mut edges {
                edges.add(&self.values).map_err(|fault| self.invalid(fault))?;
            }
            self.end_line()?;
            self.listener.end_row();
        }
        edges.map_or(Ok(()), Edges::finish).map_err(|fault| self.invalid(fault))
    }

    fn steady_ranges(&self, rows: &Loop) -> Option<Vec<(Slot, (i64, i64))>> {
        let range = |slot| Some((slot, self.values.range(&self.model.variables[slot])?));
        rows.plain_line(self.model)?.slots().map(range).collect()
    }

    fn cases(&mut self, rows: &Loop, cases: &Cases) -> Result<()> {
        let counted = cases.ending == Ending::Counted;
        let (least, most) = match counted {
            true => (0, self.count(&rows.count, &rows.source)?),
            false => self.range(cases.count)?,
        };
        while match &cases.ending {
            Ending::Counted => (self.cases as i64) < most,
            Ending::EndOfFile => !self.sees_line(&[]),
            Ending::Terminator(words) => !self.sees_line(words) && !self.sees_line(&[]),
        } {
            if STRICT && self.cases as i64 >= most {
                return Err(self.invalid(format!("expected at most {most} cases, found more")));
            }
            self.cases += 1;
            self.case = Some(self.cases);
            if let Some(index) = rows.index {
                self.values.set(index, self.cases as i64);
            }
            self.listener.begin_case();
            self.block(&rows.body)?;
            self.listener.end_row();
            self.check_source()?;
            self.listener.end_case()?;
        }
        self.case = None;
        if STRICT && (self.cases as i64) < least {
            let least = crate::text::counted(least as usize, "case");
            return Err(self.invalid(format!("expected at least {least}, found {}", self.cases)));
        }
        if !counted {
            self.listener.number(cases.count, self.cases as i64, (least, most), &self.values);
        }
        if let Ending::Terminator(words) = &cases.ending {
            if self.sees_line(&[]) {
                let wanted = format!("another case or the last line \"{}\"", words.join(" "));
                return if L::FORGIVES_TERMINATOR { Ok(()) } else { Err(self.unexpected(&wanted)) };
            }
            words.iter().try_for_each(|word| self.literal(word))?;
            self.end_line()?;
        }
        Ok(())
    }

    /// Whether these words and no more stand on the next line, or for no words, whether the
    /// input ends. Any blanks pass, so that a strict walk goes on to complain about just those.
    fn sees_line(&mut self, words: &[String]) -> bool {
        if !STRICT {
            self.scanner.skip_blanks();
        }
        let reach = TERMINATOR_REACH + words.iter().map(String::len).sum::<usize>();
        let window = self.scanner.window(reach);
        let mut rest = &window[..window.len().min(reach)];
        for word in words {
            match rest.trim_ascii_start().strip_prefix(word.as_bytes()) {
                Some(after) if after.first().is_none_or(|&next| is_blank(next)) => rest = after,
                _ => return false,
            }
        }
        rest.iter().take_while(|&&byte| byte != b'\n' || words.is_empty()).all(|&byte| is_blank(byte))
    }
}
