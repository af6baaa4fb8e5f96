//! Converts a TeX formula to MathML. The HTML page, the PDF and `verify` all use it, so they agree.

use std::sync::LazyLock;

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

/// The converter is recursive, so a longer formula could overflow the stack.
const MAX_FORMULA: usize = 2000;
const MAX_BRACES: usize = 100;

/// Commands that KaTeX has, and that statements on Chinese sites often use.
const MACROS: [(&str, &str); 4] = [("and", r"\land"), ("or", r"\lor"), ("lt", "<"), ("gt", ">")];

/// The error says what is wrong with the formula.
pub(super) fn mathml(formula: &str, is_block: bool) -> Result<String, String> {
    static CONVERTER: LazyLock<LatexToMathML> = LazyLock::new(|| {
        let macros = MACROS.map(|(name, meaning)| (name.to_owned(), meaning.to_owned())).into();
        let config = MathCoreConfig { macros, allow_unreliable_rendering: true, ..MathCoreConfig::default() };
        LatexToMathML::new(config).unwrap_or_default()
    });
    if formula.len() > MAX_FORMULA || formula.matches('{').count() > MAX_BRACES {
        return Err("it is too long; split it into several formulas".to_owned());
    }
    let display = if is_block { MathDisplay::Block } else { MathDisplay::Inline };
    let converted = CONVERTER.convert_with_local_state(formula, display);
    converted.map(|it| it.mathml).map_err(|error| error.error_message().trim_end_matches('.').to_owned())
}
