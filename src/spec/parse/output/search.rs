//! Finds the equations in a fold that a hash index can answer, such as `u[j] == x` in `any j in 1..m: u[j] == x`.
//! Without the index, a search inside another loop would take quadratic time.

use crate::error::Result;
use crate::spec::expr::{Binary, Expr, Fold, Function, Selection, Slot, Unary};
use crate::spec::model::output::Type;
use crate::spec::parse::Parser;

impl Parser<'_> {
    /// The fold of a term, which starts at the offset `at`. `span` has the bounds and the condition after `where`.
    pub(in crate::spec::parse) fn fold(
        &mut self,
        fold: Fold,
        index: Slot,
        span: [Expr; 3],
        term: Expr,
        at: usize,
    ) -> Result<Expr> {
        let is_arithmetic = matches!(fold, Fold::Sum | Fold::Min | Fold::Max);
        let term = if is_arithmetic { self.as_number(term, at)? } else { self.as_integer(term, at)? };
        let ([first, last, condition], is_real) = (span, self.model.type_of(&term) == Type::Real);
        let required = required_conditions(fold, &condition, &term);
        let mut equations = Vec::from_iter(required.iter().filter_map(|it| equation(it, index)));
        let only_counts = fold == Fold::Count && equations.len() == required.len();
        let mut needs = Vec::from_iter(
            equations.iter().map(|sides| &sides[0]).chain([&first, &last]).flat_map(Expr::slots),
        );
        needs.retain(|&slot| slot != index);
        needs.sort_unstable();
        needs.dedup();
        // A variable that is declared later changes more often. An index that serves one search is of no use.
        let wanted = equations.iter().filter_map(|sides| sides[1].slots().pop()).max();
        if !self.is_output() || wanted <= needs.last().copied() {
            equations.clear();
        }
        if equations.is_empty() && condition == Expr::Number(1) && !is_real {
            return Ok(Expr::Over(fold, index, Box::new([first, last, term])));
        }
        let number = self.traits().searches;
        self.traits().searches += 1;
        let operands =
            Vec::from_iter([first, last, condition, term].into_iter().chain(equations.into_flattened()));
        Ok(Function::Select(Selection { fold, index, is_real, number, needs, only_counts }).of(operands))
    }
}

/// Conditions that must all be true for a row that has any effect on the result.
fn required_conditions(fold: Fold, condition: &Expr, term: &Expr) -> Vec<Expr> {
    let opposite = |choice: &Expr| match choice {
        Expr::Binary(Binary::Unequal, sides) => vec![Expr::Binary(Binary::Equal, sides.clone())],
        Expr::Unary(Unary::Not, inner) => inner.conjuncts().into_iter().cloned().collect(),
        _ => Vec::new(),
    };
    let mut required =
        Vec::from_iter(condition.conjuncts().into_iter().filter(|&it| *it != Expr::Number(1)).cloned());
    match fold {
        Fold::Any | Fold::Count => required.extend(term.conjuncts().into_iter().cloned()),
        Fold::All => required.extend(term.joined_by(Binary::Or).into_iter().flat_map(opposite)),
        _ => {}
    }
    required
}

/// The two sides, if the condition is an equation in which only one side uses the index. That side comes first.
fn equation(condition: &Expr, index: Slot) -> Option<[Expr; 2]> {
    let Expr::Binary(Binary::Equal, sides) = condition else { return None };
    // The sides are copied, so a nested search would double in size at each level.
    let is_search =
        |part: &Expr| matches!(part, Expr::Call(call) if matches!(call.function, Function::Select(_)));
    let [left, right] = (!condition.has(&is_search)).then(|| (**sides).clone())?;
    match [&left, &right].map(|side| side.slots().contains(&index)) {
        [true, false] => Some([left, right]),
        [false, true] => Some([right, left]),
        _ => None,
    }
}
