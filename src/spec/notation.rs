//! Prints expressions for people to read, in the notation of the spec or as TeX.

use super::expr::{Binary, COMPARISON, Call, Expr, FUNCTION, Fold, Function, Slot, Unary};
use super::model::{Kind, Model};

pub(super) fn plain(model: &Model, expr: &Expr) -> String {
    Notation { model, tex: false }.show(expr, 0)
}

pub(super) fn tex(model: &Model, expr: &Expr) -> String {
    Notation { model, tex: true }.show(expr, 0)
}

pub(super) fn tex_name(name: &str) -> String {
    if name.trim_end_matches('\'').len() == 1 && name != "_" {
        name.to_owned()
    } else {
        format!("\\mathit{{{}}}", name.replace('_', "\\_"))
    }
}

/// Formats any text as a Markdown code span.
pub(super) fn code(text: &str) -> String {
    let fence = "`".repeat(text.split(|character| character != '`').map(str::len).max().unwrap_or(0) + 1);
    let padding = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// Formats any text as a typewriter word in TeX.
fn tex_word(word: &str) -> String {
    let escaped = |character| match character {
        '#' | '%' | '&' | '_' | '{' | '}' | '$' => format!("\\{character}"),
        '\\' => "\\backslash ".to_owned(),
        '^' => "\\wedge ".to_owned(),
        '~' => "\\sim ".to_owned(),
        ' ' => "\\ ".to_owned(),
        _ => character.to_string(),
    };
    format!("\\mathtt{{{}}}", word.chars().map(escaped).collect::<String>())
}

/// A number as a problem statement would show it, and the precedence of that form.
fn tex_number(size: u128) -> (String, u8) {
    let digits = size.to_string();
    let leading = digits.trim_end_matches('0');
    match (leading, digits.len() - leading.len()) {
        ("1", zeros @ 4..) => (format!("10^{{{zeros}}}"), 7),
        (_, zeros @ 4..) if leading.len() == 1 => (format!("{leading} \\cdot 10^{{{zeros}}}"), 5),
        _ if size >= 1 << 20 && size.is_power_of_two() => (format!("2^{{{}}}", size.ilog2()), 7),
        _ if size >= 1 << 20 && (size + 1).is_power_of_two() => {
            (format!("2^{{{}}} - 1", size.ilog2() + 1), 4)
        }
        _ => (digits, 8),
    }
}

struct Notation<'m> {
    model: &'m Model,
    tex: bool,
}

impl Notation<'_> {
    fn either<'s>(&self, plain: &'s str, tex: &'s str) -> &'s str {
        if self.tex { tex } else { plain }
    }

    fn name(&self, slot: Slot) -> String {
        let name = &self.model.variables[slot].name;
        if self.tex { tex_name(name) } else { name.clone() }
    }

    fn row_index(&self, column: Slot) -> Option<Slot> {
        self.model.loop_of(column)?.index
    }

    /// Adds parentheses if the precedence of the expression is lower than `context`.
    fn show(&self, expr: &Expr, context: u8) -> String {
        let (text, precedence) = match expr {
            Expr::Number(number @ ..0) => (format!("-{}", self.show(&Expr::Number(-number), 5)), 4),
            Expr::Number(number) if self.tex => tex_number(number.unsigned_abs()),
            Expr::Number(number) => (number.to_string(), 8),
            Expr::Name(slot) => match (&self.model.variables[*slot], self.name(*slot)) {
                (variable, name) if variable.is_text() && self.tex => (format!("|{name}|"), 8),
                (variable, name) if variable.is_text() => (format!("len({name})"), 8),
                (variable, name) if variable.length.is_some() && self.tex => (format!("{name}_i"), 8),
                (variable, name)
                    if variable.keeps_rows
                        && self.tex
                        && let Some(row) = self.row_index(*slot) =>
                {
                    (format!("{name}_{{{}}}", self.name(row)), 8)
                }
                (_, name) => (name, 8),
            },
            Expr::Long(slot) => (self.name(*slot), 8),
            Expr::Element(slot, _) | Expr::Cell(slot, _) => {
                let (open, close) = (self.either("[", "_{"), self.either("]", "}"));
                let indices = Vec::from_iter(expr.operands().iter().map(|index| self.show(index, 0)));
                (format!("{}{open}{}{close}", self.name(*slot), indices.join(self.either("][", ","))), 8)
            }
            // A constant that a group of tests can override often decides one side.
            Expr::Binary(operator @ (Binary::And | Binary::Or), both)
                if let Some(at) = both.iter().position(|side| side.constant().is_some()) =>
            {
                let is_neutral = (both[at] != Expr::Number(0)) == (*operator == Binary::And);
                return self.show(&both[if is_neutral { 1 - at } else { at }], context);
            }
            // An index is excluded, as in `i == 1 or x != x[i-1]`.
            Expr::Binary(Binary::Or, both)
                if let Expr::Binary(Binary::Equal, sides) = &both[0]
                    && matches!(sides[0], Expr::Name(slot) if self.tex && self.model.variables[slot].kind == Kind::Counter) =>
            {
                let others = self.binary(Binary::Unequal, &sides[0], &sides[1]).0;
                (format!("{} \\quad ({others})", self.show(&both[1], 0)), 0)
            }
            Expr::Binary(Binary::And, both) if let Some(chain) = self.chain(&both[0], &both[1]) => {
                (chain, COMPARISON)
            }
            Expr::Unary(operator, operand) => {
                let (open, close, inner, precedence) = match operator {
                    Unary::Negate => ("-", "", 6, 4),
                    Unary::Not => (self.either("not ", "\\lnot "), "", 8, 3),
                    Unary::Abs => (self.either("abs(", "|"), self.either(")", "|"), 0, 8),
                    Unary::Sqrt => {
                        (self.either("sqrt(", "\\lfloor \\sqrt{"), self.either(")", "} \\rfloor"), 0, 8)
                    }
                    Unary::Prime => (self.either("prime(", "\\operatorname{prime}("), ")", 0, 8),
                };
                (format!("{open}{}{close}", self.show(operand, inner)), precedence)
            }
            Expr::Binary(operator, operands) => self.binary(*operator, &operands[0], &operands[1]),
            Expr::Over(fold, index, parts) => self.over(*fold, *index, parts),
            Expr::Call(call) => self.call(call),
        };
        if precedence < context { format!("({text})") } else { text }
    }

    /// An output spec is never shown as TeX.
    fn call(&self, Call { function, operands }: &Call) -> (String, u8) {
        let part = |at: usize| self.show(&operands[at], 0);
        let text = match (function, &operands[..]) {
            (Function::If, _) => return (format!("if {} then {} else {}", part(0), part(1), part(2)), 0),
            (Function::Real(operator), [left, right]) => return self.binary(*operator, left, right),
            (Function::Ratio, [Expr::Number(digits), Expr::Number(unit)]) => {
                (*digits as f64 / *unit as f64).to_string()
            }
            (Function::Word(words), [Expr::Number(position)]) => format!("\"{}\"", words[*position as usize]),
            (Function::Ratio | Function::Word(_) | Function::Real(_), _) => self.show(&operands[0], 8),
            (Function::RealRoot, _) => format!("sqrt({})", part(0)),
            (Function::Text(slot), []) => self.name(*slot),
            (Function::Text(slot), _) => format!("{}[{}]", self.name(*slot), part(0)),
            (Function::Length(slot), _) => format!("len({}[{}])", self.name(*slot), part(0)),
            (Function::Edge(edge), _) => {
                let column = edge.column.map(|slot| format!(".{}", self.name(slot)));
                format!("edge({}, {}){}", part(0), part(1), column.unwrap_or_default())
            }
            (Function::Select(selection), _) => {
                let filter = if operands[2] == Expr::Number(1) {
                    String::new()
                } else {
                    format!(" where {}", part(2))
                };
                let (name, index) = (selection.fold.name(), self.name(selection.index));
                format!("{name}({index} in {}..{}{filter}: {})", part(0), part(1), part(3))
            }
        };
        (text, 8)
    }

    fn over(&self, fold: Fold, index: Slot, parts: &[Expr; 3]) -> (String, u8) {
        let (name, index, [first, last, term]) =
            (fold.name(), self.name(index), parts.each_ref().map(|part| self.show(part, 0)));
        match (fold, self.tex) {
            (Fold::All | Fold::Any, false) => (format!("{name} {index} in {first}..{last}: {term}"), 0),
            (_, false) => (format!("{name}({index} in {first}..{last}: {term})"), 8),
            (Fold::All, _) => (format!("\\forall {index} \\in [{first}, {last}]: {term}"), 0),
            (Fold::Any, _) => (format!("\\exists {index} \\in [{first}, {last}]: {term}"), 0),
            (Fold::Count, _) => (format!("|\\{{{index} \\in [{first}, {last}] : {term}\\}}|"), 8),
            (Fold::Sum, _) => {
                (format!("\\sum_{{{index}={first}}}^{{{last}}} {}", self.show(&parts[2], 5)), 4)
            }
            _ => (format!("\\{name}_{{{first} \\le {index} \\le {last}}} {}", self.show(&parts[2], 5)), 4),
        }
    }

    /// Shows `a < b and b < c` as `a < b < c`.
    fn chain(&self, left: &Expr, right: &Expr) -> Option<String> {
        let links = [left.conjuncts(), vec![right]].concat();
        let comparison = |link: &&Expr| match link {
            Expr::Binary(operator, sides) if operator.spelling().1 == COMPARISON => {
                Some((operator.spelling(), sides.clone()))
            }
            _ => None,
        };
        let links: Vec<_> = links.iter().map(comparison).collect::<Option<_>>()?;
        links.windows(2).all(|pair| pair[0].1[1] == pair[1].1[0]).then(|| {
            let steps = links
                .iter()
                .map(|(sign, sides)| format!(" {} {}", self.either(sign.2, sign.3), self.show(&sides[1], 4)));
            self.show(&links[0].1[0], 4) + &steps.collect::<String>()
        })
    }

    /// The word or the character that a number stands for, if it is compared with this value.
    fn as_written(&self, value: &Expr, number: &Expr) -> Option<String> {
        let slot = if let Expr::Name(slot) = value { *slot } else { value.indexed()? };
        let number = usize::try_from(number.constant()?).ok()?;
        let (text, quote) = match &self.model.variables[slot].kind {
            Kind::Word(words) => (words.get(number)?.clone(), '"'),
            Kind::Text(_) if value.indexed().is_some() && (32..127).contains(&number) => {
                (char::from(number as u8).to_string(), '\'')
            }
            _ => return None,
        };
        Some(if self.tex { tex_word(&text) } else { format!("{quote}{text}{quote}") })
    }

    fn binary(&self, operator: Binary, left: &Expr, right: &Expr) -> (String, u8) {
        let &(_, precedence, plain, tex, _) = operator.spelling();
        let first = self.show(left, precedence + u8::from(precedence == COMPARISON || precedence == 7));
        let written = self.as_written(left, right).filter(|_| precedence == COMPARISON);
        let second = written.unwrap_or_else(|| self.show(right, precedence + 1));
        match operator {
            _ if precedence == FUNCTION => {
                (format!("{}({}, {})", self.either(plain, tex), self.show(left, 0), self.show(right, 0)), 8)
            }
            _ if !self.tex && operator.is_condition() => (format!("{first} {plain} {second}"), precedence),
            _ if !self.tex => (format!("{first}{plain}{second}"), precedence),
            Binary::Power => (format!("{first}^{{{}}}", self.show(right, 0)), precedence),
            Binary::Divide => (format!("\\lfloor {first} / {second} \\rfloor"), 8),
            _ => (format!("{first} {tex} {second}"), precedence),
        }
    }
}
