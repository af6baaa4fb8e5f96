//! Reads a finished Polygon package as a judge would.

use super::TESTLIB;
use crate::check::Protocol;
use crate::error::{Error, Fault, Result};
use crate::export::upload::{Decider, Running, Upload, UploadedProblem, named_files};
use crate::problem::polygon_xml::{Asset, Description, numbered};

pub(super) fn read(upload: &Upload) -> Result<UploadedProblem> {
    let xml: Description = quick_xml::de::from_str(&upload.file("problem.xml")?.text()?)
        .map_err(|cause| Error::invalid(format!("problem.xml is not valid: {cause}")))?;
    let lacks = |what: &str| Error::invalid(format!("problem.xml has no {what}"));
    let testset = xml.judging.testset.first().ok_or_else(|| lacks("testset"))?;
    let path = |pattern, number| numbered(pattern, number).map_err(|error| error.with_fault(Fault::Invalid));
    let test = |number| {
        upload.test(&path(&testset.input_path_pattern, number)?, &path(&testset.answer_path_pattern, number)?)
    };
    let tests = (1..=testset.tests.items.len()).map(test).collect::<Result<Vec<_>>>()?;
    let program = |asset: &Asset| {
        let mut program = upload.program(&asset.source.path, Protocol::Testlib, "gnu++17")?;
        program.source.extra.extend(
            upload.named_file("files/", TESTLIB).ok().filter(|_| asset.source.path.ends_with(".cpp")),
        );
        Ok::<_, Error>(program)
    };
    let checker = program(xml.assets.checker.as_ref().ok_or_else(|| lacks("checker"))?)?;
    let (interactor, files) = (
        xml.assets.interactor.as_ref(),
        named_files(Some(&xml.judging.input_file), Some(&xml.judging.output_file))?,
    );
    let interacts_twice = interactor.is_some_and(|interactor| interactor.runs.items.contains(&2));
    let kind = (xml.judging.run_count == 2)
        .then(|| if interacts_twice { "run-twice-interactive" } else { "run-twice" }.to_owned());
    let last_checker = (interactor.is_some() || kind.is_some()).then(|| checker.clone());
    let mut running = Running { kind, last_checker, files, ..Running::default() };
    for file in xml.files.resources.items.iter().filter(|file| !file.assets.items.is_empty()) {
        running.graders.add("cpp", [upload.named_file("files/", file.path.trim_start_matches("files/"))?]);
    }
    let decider = interactor.map(program).transpose()?.map_or(Decider::Checker(checker), Decider::Interactor);
    let (time, memory) = testset.time_limit.zip(testset.memory_limit).ok_or_else(|| lacks("limits"))?;
    let validators = xml.assets.validators.items.iter().map(program).collect::<Result<_>>()?;
    Ok(UploadedProblem {
        running,
        validators,
        ..UploadedProblem::new(tests, &[(time.into(), memory >> 20)], decider)
    })
}
