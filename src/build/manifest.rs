//! Fills in a package's manifest.

use super::{BuiltTest, ProgramFiles};
use crate::error::Result;
use crate::files::Blob;
use crate::jury::Jury;
use crate::problem::manifest::{
    Entry, GRADERS_FOLDER, GroupEntry, Manifest, NEWEST_FORMAT, ProgramEntry, Stored,
};
use crate::problem::{DEFAULT_LIMITS, Group, JuryProgram, Problem, TestInput};

impl Manifest {
    pub(crate) fn new(problem: &Problem, seed: &str, tests: &[BuiltTest]) -> Result<Self> {
        let mut entries = Vec::new();
        for (definition, BuiltTest { test, cases, .. }) in problem.tests.iter().zip(tests) {
            let stored = |ending: &str, content| Stored::new(format!("{}.{ending}", test.name), content);
            let (recipe, index, file) = match &definition.input {
                TestInput::Generated { recipe, index } => (Some(recipe.text()), Some(*index), None),
                TestInput::Stored { file, .. } => (None, None, Some(file.clone())),
                TestInput::Inline(_) => (None, None, None),
            };
            entries.push(Entry {
                name: test.name.clone(),
                recipe,
                index,
                file,
                group: definition.group.map(|group| problem.groups[group].name.clone()),
                cases: *cases,
                weight: Some(definition.weight).filter(|&weight| weight != 1.0),
                options: definition.options.clone(),
                input: stored("in", &test.input)?,
                answer: stored("ans", &test.answer)?,
            });
        }
        let group = |group: &Group| GroupEntry {
            name: group.name.clone(),
            points: group.points,
            scoring: group.scoring,
            requires: group.requires.iter().map(|&earlier| problem.groups[earlier].name.clone()).collect(),
            limits: group.limits,
        };
        let fits_format_1 = problem.passes.is_none()
            && problem.files.is_empty()
            && problem.graders.is_empty()
            && problem.scoring.stated().is_none()
            && !problem.has_own_limits();
        Ok(Self {
            format: if fits_format_1 { 1 } else { NEWEST_FORMAT },
            problem: problem.name.clone(),
            title: problem.title.clone(),
            seed: seed.to_owned(),
            time_limit_ms: problem.limits.time.as_millis() as u64,
            memory_limit_bytes: problem.limits.memory,
            output_limit_bytes: Some(problem.limits.output).filter(|&output| output != DEFAULT_LIMITS.output),
            kind: problem.kind.clone(),
            passes: problem.passes,
            named_files: problem.files.clone(),
            scoring: problem.scoring.stated(),
            graders: problem.graders.languages.keys().cloned().collect(),
            solution_name: problem.graders.solution_name.clone(),
            checker: problem.checker.as_ref().map(|checker| checker.text(&problem.folder)),
            interactor: problem.interactor.as_ref().map(|interactor| interactor.text(&problem.folder)),
            checker_program: None,
            interactor_program: None,
            jury_files: Vec::new(),
            groups: problem.groups.iter().map(group).collect(),
            tests: entries,
        })
    }

    /// Adds the files that are needed to judge with the package alone, and returns the content of those files.
    pub(crate) fn add_programs(&mut self, jury: &Jury) -> Result<Vec<Blob>> {
        let (problem, mut files) = (jury.problem, jury.problem.graders.files(GRADERS_FOLDER));
        let mut add = |folder, JuryProgram { source, protocol, dialect, flags }: &JuryProgram| {
            let placed = ProgramFiles::new(jury.runner, source, folder)?;
            files.extend(placed.files);
            Ok::<_, crate::Error>(ProgramEntry {
                path: placed.path,
                protocol: protocol.to_string(),
                dialect: *dialect,
                flags: flags.clone(),
            })
        };
        self.checker_program = problem.checker_program().map(|it| add("jury/checker", it)).transpose()?;
        self.interactor_program =
            problem.interactor.as_ref().map(|it| add("jury/interactor", it)).transpose()?;
        // A built-in problem's own spec is part of Cairn.
        if let Some(checker) =
            problem.checker.as_ref().filter(|it| problem.folder.path().is_some() || it.mode().is_none())
        {
            files.extend(checker.files(&problem.folder)?);
        }
        self.jury_files =
            files.iter().map(|(path, content)| Stored::new(path.clone(), content)).collect::<Result<_>>()?;
        Ok(files.into_iter().map(|(_, content)| content).collect())
    }
}
