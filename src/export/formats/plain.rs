//! Numbered `.in` and `.out` files, which almost every judge can import in some way.

use super::Format;
use crate::check::Protocol;
use crate::error::Result;
use crate::export::Export;
use crate::export::comparison::Comparison;
use crate::export::features::Feature;
use crate::export::programs::Conventions;
use crate::export::upload::{Decider, Upload, UploadedProblem};

pub(super) const FORMAT: Format = Format {
    judge: "your judge",
    kinds: &["batch", "interactive"],
    features: &[Feature::Statement],
    ..Format::new("plain", "numbered .in and .out files", write, read)
};

fn write(export: &mut Export) -> Result<()> {
    export.add_numbered_tests("");
    let testlib = Conventions::new(Comparison::Tokens, Protocol::Testlib);
    if let Some(program) =
        export.deciding_program(Conventions { languages: &[], partial_scores: true, ..testlib })?
    {
        let arguments = if program.is_interactor() { "INPUT LOGFILE" } else { "INPUT OUTPUT ANSWER" };
        export.step(format!("install {}, which takes testlib's arguments: {arguments}", program.name()));
        export.add_text(program.name(), program.text);
    } else {
        export.step("choose a comparison that ignores white space and is sensitive to letter case");
    }
    if !export.problem.statements.is_empty() {
        export.add_statement_files("statement", "md")?;
    }
    Ok(())
}

fn read(upload: &Upload) -> Result<UploadedProblem> {
    let program = |name| upload.program(name, Protocol::Testlib, "gnu++20");
    let decider = match (upload.under("interactor.").next(), upload.under("checker.").next()) {
        (Some(name), _) => Decider::Interactor(program(name)?),
        (_, Some(name)) => Decider::Checker(program(name)?),
        _ => Decider::Comparison(Comparison::Tokens),
    };
    Ok(UploadedProblem::new(upload.paired_tests("", ".out")?, &[], decider))
}
