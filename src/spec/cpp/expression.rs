//! Expressions in C++. Each has the type `Wide`.

use super::words;
use crate::spec::expr::{Binary, Expr, Fold, Function, Selection, Slot, Unary};
use crate::spec::model::Model;

pub(in crate::spec) fn expression(model: &Model, expr: &Expr) -> String {
    let parts: Vec<String> = expr.operands().iter().map(|operand| expression(model, operand)).collect();
    let is_blamed = model.blames_output(expr);
    let arguments =
        Vec::from_iter(parts.iter().map(String::as_str).chain(is_blamed.then_some("true"))).join(", ");
    let call = |name: &str| format!("{name}({arguments})");
    match expr {
        Expr::Number(number) if number.unsigned_abs() <= i64::MAX as u128 => format!("Wide({number}LL)"),
        Expr::Number(number) => {
            format!("(Wide({}LL) * (Wide(1) << 63) + {}LL)", number >> 63, number & i128::from(i64::MAX))
        }
        Expr::Name(slot) => format!("Wide(value[{slot}])"),
        Expr::Element(slot, _) => format!("Wide(item(elements[{slot}], {arguments}))"),
        Expr::Cell(slot, _) => format!("cell(columns[{slot}], {arguments})"),
        Expr::Long(slot) => format!("long_value(elements[{slot}])"),
        Expr::Unary(Unary::Sqrt, _) => call("square_root"),
        Expr::Unary(Unary::Negate, _) => format!("(-{})", parts[0]),
        Expr::Unary(Unary::Not, _) => format!("Wide(!{})", parts[0]),
        Expr::Unary(Unary::Abs, _) => call("absolute"),
        Expr::Unary(Unary::Prime, _) => format!("Wide({})", call("prime")),
        Expr::Binary(operator, _) => match operator.spelling() {
            (Binary::Or | Binary::And, .., sign) => format!("Wide({} {sign} {})", parts[0], parts[1]),
            (.., sign) if operator.is_condition() => format!("Wide({} {sign} 0)", call("compare")),
            (.., function) => call(function),
        },
        Expr::Over(fold, index, _) => {
            let visit = format!("for (Wide i = first; i <= last; i++) {{ value[{index}] = Number(i);");
            folded(*fold, "add", &parts, &visit, &parts[2], is_blamed)
        }
        Expr::Call(own) => match &own.function {
            Function::If => format!("({} ? {} : {})", parts[0], parts[1], parts[2]),
            Function::Ratio => call("ratio"),
            Function::Real(operator) => call(&format!("real_{}", operator.spelling().4)),
            Function::RealRoot => call("real_root"),
            Function::Text(slot) if parts.is_empty() => format!("text_code(elements[{slot}])"),
            Function::Text(slot) => format!("text_code(item(columns[{slot}], {arguments}))"),
            Function::Word(list) => format!("word_code({}, {arguments})", words(list)),
            Function::Length(slot) => format!("Wide(item(columns[{slot}], {arguments}).size())"),
            Function::Edge(edge) => {
                let ([from, to], column) = (edge.ends, edge.column.map_or(-1, |slot| slot as i64));
                format!("edge({from}, {to}, {}, {column}, {arguments})", edge.is_directed)
            }
            Function::Select(selection) => {
                let add = if selection.is_real { "real_add" } else { "add" };
                folded(selection.fold, add, &parts, &selected_rows(selection, &parts), &parts[3], is_blamed)
            }
        },
    }
}

/// `visit` opens a loop that gives the index its values.
fn folded(fold: Fold, add: &str, bounds: &[String], visit: &str, term: &str, is_blamed: bool) -> String {
    let step = match fold {
        Fold::All => "if (!term) return Wide(0);".to_owned(),
        Fold::Any => "if (term) return Wide(1);".to_owned(),
        Fold::Sum => format!("result = {add}(result, term);"),
        Fold::Count => "result += term != 0;".to_owned(),
        Fold::Min => "result = has_result ? minimum(result, term) : term, has_result = true;".to_owned(),
        Fold::Max => "result = has_result ? maximum(result, term) : term, has_result = true;".to_owned(),
    };
    format!(
        "[&] {{ const Wide first = narrow({}), last = narrow({}); Wide result = {}; bool has_result = {}; \
         {visit} const Wide term = {term}; {step} }} return computable(has_result, {is_blamed}), result; }}()",
        bounds[0],
        bounds[1],
        u8::from(fold == Fold::All),
        !matches!(fold, Fold::Min | Fold::Max)
    )
}

fn selected_rows(
    Selection { index, number, needs, only_counts, .. }: &Selection,
    parts: &[String],
) -> String {
    let key = |side: usize| {
        let sides = parts[4..].iter().skip(side).step_by(2).map(|part| format!("exact({part})"));
        format!("[&] {{ return List{{{}}}; }}", Vec::from_iter(sides).join(", "))
    };
    let state =
        Vec::from_iter(needs.iter().map(|slot: &Slot| format!("value[{slot}], version[{slot}]"))).join(", ");
    let rows = match parts.len() {
        4 => "{first, last - first + 1, nullptr}".to_owned(),
        _ => format!("search({number}, List{{{state}}}, {index}, first, last, {}, {})", key(0), key(1)),
    };
    let shortcut = if *only_counts { "if (rows.listed) return rows.size;" } else { "" };
    format!(
        "const Rows rows = {rows}; {shortcut} for (Wide k = 0; k < rows.size; k++) {{ value[{index}] = rows[k]; if (!{}) continue;",
        parts[2]
    )
}
