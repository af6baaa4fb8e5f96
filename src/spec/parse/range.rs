//! Parses what follows the `:` of a declaration: a range of numbers, a list of words or a string.

use super::{Parser, RuleSyntax};
use crate::error::Result;
use crate::spec::expr::{Binary, Expr, Slot};
use crate::spec::interval::Interval;
use crate::spec::model::output::Type;
use crate::spec::model::{Decimals, Kind, LongInteger};
use crate::text::{MAX_TOKEN, grouped};

const MAX_DECIMALS: i128 = 18;
const MAX_WIDTH: i128 = 18;

/// The values that the names of one declaration may have.
pub(crate) struct Domain {
    pub(crate) kind: Kind,
    /// The bounds of the number.
    pub(crate) low: Expr,
    pub(crate) high: Expr,
    pub(crate) width: usize,
    pub(crate) long: Option<LongInteger>,
    /// It adds a rule to each variable of the declaration.
    pub(crate) add_rule: Option<AddRule>,
    /// Its offset in the text.
    pub(crate) start: usize,
}

/// One end of a range: its offset, its value without the decimal point, and its number of decimals.
type Bound = (usize, Expr, u32);

type AddRule = Box<dyn Fn(&mut Parser, Slot) -> Result<()>>;

impl Domain {
    pub(crate) fn new(kind: Kind, [low, high]: [Expr; 2]) -> Self {
        Self { kind, low, high, width: 0, long: None, add_rule: None, start: 0 }
    }
}

impl Parser<'_> {
    /// `length` is that of the declared array.
    pub(super) fn domain(&mut self, length: Option<Expr>) -> Result<Domain> {
        let (start, word) = (self.cursor.at, self.cursor.word());
        let special = self.registry.iter().copied().flatten().find_map(|syntax| match syntax {
            RuleSyntax::InsteadOfRange(keyword, parse) if *keyword == word && !self.is_declared(word) => {
                Some(parse)
            }
            _ => None,
        });
        let domain = match (special, self.cursor.rest().chars().next()) {
            (Some(parse), _) => {
                self.cursor.name().and_then(|_| parse(self, length.or(self.row_count.clone())))?
            }
            (_, Some('[')) => self.text()?,
            (_, Some('"')) => self.word_list()?,
            _ => self.numbers()?,
        };
        self.model.is_extended |= domain.add_rule.is_some() || domain.width > 0;
        Ok(Domain { start, ..domain })
    }

    fn text(&mut self) -> Result<Domain> {
        let (start, class) = (self.cursor.at, self.cursor.class()?);
        if self.cursor.sees("+") || self.cursor.sees("*") {
            let error = self.cursor.error("a string needs a limit on its length");
            return Err(error.help("write the range of lengths, as in [a-z]{1..100}"));
        } else if self.cursor.sees("{") {
            return Ok(Domain::new(Kind::Text(class), self.lengths_in_braces()?));
        }
        if let Some(range) = meant_as_range(&class.written) {
            let message = format!(
                "`{}` is one character of that list; for a range of numbers, write `{range}`",
                class.written
            );
            self.model.warnings.push((start, message));
        }
        Ok(Domain::new(Kind::Text(class), [Expr::Number(1), Expr::Number(1)]))
    }

    pub(crate) fn lengths_in_braces(&mut self) -> Result<[Expr; 2]> {
        self.cursor.expect("{")?;
        let lengths = self.lengths()?;
        self.cursor.expect("}").map(|()| lengths)
    }

    /// Parses the length of a string, or a range of lengths.
    pub(crate) fn lengths(&mut self) -> Result<[Expr; 2]> {
        let (low, start) = (self.count()?, self.cursor.at);
        let high = if self.cursor.eat("..") { self.arithmetic()? } else { low.clone() };
        let message = format!("a string may have at most {} characters", grouped(MAX_TOKEN as u64 - 1));
        self.require(self.model.widest(&high).low < MAX_TOKEN as i128, start, &message).map(|()| [low, high])
    }

    fn word_list(&mut self) -> Result<Domain> {
        let mut words = Vec::new();
        while words.is_empty() || self.cursor.eat("|") {
            let (start, choice) = (self.cursor.at, self.cursor.words()?);
            let is_new_word = choice.len() == 1 && !words.contains(&choice[0]);
            self.require(is_new_word, start, "each choice must be one word, and must be listed only once")?;
            words.extend(choice);
        }
        let last = Expr::Number(words.len() as i128 - 1);
        Ok(Domain::new(Kind::Word(words), [Expr::Number(0), last]))
    }

    fn numbers(&mut self) -> Result<Domain> {
        let (start, mut written) = (self.cursor.at, Vec::new());
        if self.is_output() && self.cursor.word() == "real" && !self.is_declared("real") {
            return Err(self.cursor.error("a real needs a range").help("write `x: -1e9..1e9 real`"));
        }
        while written.is_empty() || self.cursor.eat("|") {
            let low = self.bound()?;
            let is_single = !self.cursor.sees("..") && (self.cursor.sees("|") || !written.is_empty());
            let help = "a range such as 1..100 includes both ends";
            let high = match is_single {
                true => low.clone(),
                false => {
                    self.cursor.expect("..").map_err(|error| error.help(help)).and_then(|()| self.bound())?
                }
            };
            written.push([low, high]);
        }
        let decimals = self.decimals()?;
        if self.is_output() && (decimals.is_some() || self.cursor.eat("real")) {
            return self.floats(written, start);
        }
        let scale = |(at, digits, places): Bound| {
            if self.model.type_of(&digits) != Type::Integer {
                let error = self.cursor.error_at(at, "this bound is not an integer");
                return Err(error.help("for a real number, write `x: 0..0.5 real`"));
            }
            let Some(padding) = decimals.map_or(0, |decimals| decimals.most).checked_sub(places) else {
                let error = self.cursor.error_at(at, "this bound has more decimals than the values");
                return Err(error.help("give the number of decimals, as in `x: 0..0.5 decimals 3`"));
            };
            Ok(digits.times(Expr::Number(10i128.pow(padding))))
        };
        let parts = written.into_iter().map(|[low, high]| Ok([scale(low)?, scale(high)?]));
        let parts: Vec<[Expr; 2]> = parts.collect::<Result<_>>()?;
        let bounds = [(0, Binary::Min), (1, Binary::Max)].map(|(end, outermost)| {
            parts[1..]
                .iter()
                .fold(parts[0][end].clone(), |bound, part| bound.join(outermost, part[end].clone()))
        });
        let mut domain = Domain { start, ..Domain::new(decimals.map_or(Kind::Integer, Kind::Real), bounds) };
        domain.width = self.width(&domain)?;
        for syntax in self.registry.iter().copied().flatten() {
            if let RuleSyntax::Range(read) = syntax {
                read(self, &mut domain, &parts)?;
            }
        }
        if [&domain.low, &domain.high]
            .iter()
            .any(|end| self.model.widest(end).intersect(Interval::INTEGER).is_empty())
        {
            let error =
                self.cursor.error_at(start, "these values must fit in 64 bits, including their decimals");
            return Err(error.help("read a longer number as a string, such as [0-9.]{1..100}"));
        }
        Ok(domain)
    }

    /// The reals of an output. They may have any number of decimals.
    fn floats(&self, written: Vec<[Bound; 2]>, start: usize) -> Result<Domain> {
        let Ok([[low, high]]) = <[_; 1]>::try_from(written) else {
            let error = self.cursor.error_at(start, "a real in an output has only one range");
            return Err(error.help("for a special answer, write `either \"-1\" or { … }`"));
        };
        Ok(Domain::new(Kind::Float, [self.to_real(low.1, low.0)?, self.to_real(high.1, high.0)?]))
    }

    fn bound(&mut self) -> Result<Bound> {
        let start = self.cursor.at;
        if self.is_output() {
            return Ok((start, self.value()?, 0));
        }
        let sign = if self.cursor.eat("-") { -1 } else { 1 };
        if let Some((digits, decimals @ 1..)) = self.cursor.number()? {
            return Ok((start, Expr::Number(sign * digits), decimals));
        }
        self.cursor.at = start;
        Ok((start, self.arithmetic()?, 0))
    }

    fn decimals(&mut self) -> Result<Option<Decimals>> {
        if !self.cursor.eat("decimals") {
            return Ok(None);
        }
        let (start, least) = (self.cursor.at, self.arithmetic()?.constant().unwrap_or(-1));
        let most = if self.cursor.eat("..") { self.arithmetic()?.constant().unwrap_or(0) } else { least };
        let message =
            format!("a real must have 1 to {MAX_DECIMALS} decimals, as in `decimals 3` or `decimals 0..6`");
        self.require((1..=MAX_DECIMALS).contains(&most) && (0..=most).contains(&least), start, &message)?;
        self.model.is_extended |= least < most;
        Ok(Some(Decimals { least: least as u32, most: most as u32 }))
    }

    fn width(&mut self, domain: &Domain) -> Result<usize> {
        let start = self.cursor.at;
        if !self.cursor.eat("width") {
            return Ok(0);
        }
        let width = self.arithmetic()?.constant().unwrap_or(0).clamp(0, MAX_WIDTH + 1);
        let range = Interval::new(self.model.widest(&domain.low).low, self.model.widest(&domain.high).high);
        let fits = (1..=MAX_WIDTH).contains(&width)
            && Interval::new(0, 10i128.pow(width as u32) - 1).contains(range);
        let message = format!(
            "`width` is for integers that are not negative and have at most that many digits, up to {MAX_WIDTH}"
        );
        self.require(fits && domain.kind == Kind::Integer, start, &message).map(|()| width as usize)
    }
}

/// The range `1..5`, if a class such as `[1, 5]` or `[1..5]` looks like an interval.
fn meant_as_range(class: &str) -> Option<String> {
    let inner = &class[1..class.len() - 1];
    let by_hyphen = inner
        .split_once('-')
        .filter(|(_, high)| high.len() > 1 && high.bytes().all(|it| it.is_ascii_digit()));
    let (low, high) = inner.split_once(',').or(inner.split_once("..")).or(by_hyphen)?;
    let is_number = low.trim().trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit());
    let is_bound =
        high.trim().starts_with(char::is_alphanumeric) && !high.contains(',') && !low.contains("0-9");
    (is_number && is_bound).then(|| format!("{}..{}", low.trim(), high.trim()))
}
