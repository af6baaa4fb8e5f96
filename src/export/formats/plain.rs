//! Numbered `.in` and `.out` files, which nearly every judge takes one way or another.

use super::{Format, Layout};
use crate::check::Protocol;
use crate::error::Result;
use crate::export::Export;
use crate::export::programs::{Judging, Rules};
use crate::export::site::{Comparison, Decider, Site, Upload};
use crate::text::{show_size, show_time};

pub(super) const FORMAT: Format = Format {
    name: "plain",
    judge: "your judge",
    upload: "upload the tests",
    largest_zip: None,
    layout: Layout::Folders,
    write,
    read,
};

fn write(export: &mut Export) -> Result<()> {
    export.add_numbered_tests("");
    let rules =
        Rules { languages: &[], partial_scores: true, ..Rules::new(Comparison::Tokens, Protocol::Testlib) };
    match export.judging(rules)? {
        Judging::Own => export.step("choose a comparison that ignores white space and minds letter case"),
        Judging::Checker(checker) => {
            export.step(format!(
                "install checker.{}, which is called as testlib's are: INPUT OUTPUT ANSWER",
                checker.extension
            ));
            export.add_text(format!("checker.{}", checker.extension), checker.text);
        }
        Judging::Interactor(interactor) => {
            export.step(format!(
                "install interactor.{}, which is called as testlib's are: INPUT LOGFILE",
                interactor.extension
            ));
            export.add_text(format!("interactor.{}", interactor.extension), interactor.text);
        }
    }
    if !export.problem.statements.is_empty() {
        add_statements(export)?;
    }
    set_limits(export);
    export.leave_out_groups("plain files cannot say them");
    export.leave_out_submissions(export.problem.submissions.len());
    Ok(())
}

/// Whole documents, to paste into a site.
pub(super) fn add_statements(export: &mut Export) -> Result<()> {
    let samples = export.samples()?;
    for text in export.statements()? {
        export.add_text(format!("statement.{}.md", text.language), text.document(&samples));
    }
    Ok(())
}

pub(super) fn set_limits(export: &mut Export) {
    let limits = export.problem.limits;
    export.step(format!("set the limits to {} and {}", show_time(limits.time), show_size(limits.memory)));
}

fn read(upload: &Upload) -> Result<Site> {
    let program = |start| {
        upload.under(start).next().map(|name| upload.program(name, Protocol::Testlib, "gnu++20")).transpose()
    };
    let decider =
        program("interactor.")?.map(Decider::Interactor).or(program("checker.")?.map(Decider::Checker));
    let decider = decider.unwrap_or(Decider::Own(Comparison::Tokens));
    Ok(Site { tests: upload.paired_tests("", ".out")?, limits: Vec::new(), decider, validators: Vec::new() })
}
