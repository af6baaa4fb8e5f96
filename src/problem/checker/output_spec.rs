//! A checker that is an output spec, such as `output.spec`.

use std::path::Path;
use std::sync::Arc;

use super::{Checker, Context, Host, Portable, Task};
use crate::check::Ruling;
use crate::error::{Error, Fault, Result};
use crate::files::{Blob, Folder};
use crate::problem::{OUTPUT_SPEC_FILE, SPEC_FILE, program};
use crate::spec::{OutputSpec, Spec};

pub(crate) struct SpecChecker {
    pub(crate) spec: OutputSpec,
    input: Spec,
    /// The file, as messages name it.
    file: String,
}

pub(crate) fn is_spec_file(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("spec"))
}

pub(super) fn parse(words: &[&str], context: Context) -> Option<Result<Arc<dyn Checker>>> {
    let (name, flags) = words.split_first().filter(|(name, _)| is_spec_file(name))?;
    Some(match flags.first() {
        Some(flag) => {
            Err(Error::problem(format!("an output spec takes no arguments, but it is given `{flag}`")))
        }
        None => SpecChecker::read(context.folder, name, context.spec).map(|checker| Arc::new(checker) as _),
    })
}

impl SpecChecker {
    /// Without the problem's input spec, it uses the one beside the file.
    pub(crate) fn read(folder: &Folder, name: &str, input: Option<&Spec>) -> Result<Self> {
        let in_file = |name: &str, error: Error| error.with_fault(Fault::Problem).in_file(folder.shown(name));
        let text = program::stored(folder, name)?.text()?;
        let beside = Path::new(name).with_file_name(SPEC_FILE).to_string_lossy().into_owned();
        let input = match (input, folder.file(&beside)?) {
            (Some(input), _) => input.clone(),
            (None, Some(file)) => Spec::parse(&file.text()?).map_err(|error| in_file(&beside, error))?,
            (None, None) => {
                let error = Error::problem(format!(
                    "an output spec needs {}, which is missing",
                    folder.shown(&beside)
                ));
                return Err(error.help("describe the input there; the output spec uses its names"));
            }
        };
        let spec = OutputSpec::parse(&text, &input).map_err(|error| in_file(name, error))?;
        Ok(Self { spec, input, file: folder.shown(name) })
    }

    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        self.spec.warnings().map(|(line, text)| format!("{}, line {line}: {text}", self.file))
    }

    /// Fails if a group's constants would change the checker, because no judge tells a checker the group.
    pub(crate) fn check_group(&self, name: &str, input: &Spec) -> Result<()> {
        if OutputSpec::parse(self.spec.text(), input).is_ok_and(|own| own.to_cpp() == self.spec.to_cpp()) {
            return Ok(());
        }
        Err(Error::problem(format!("the constants of the group `{name}` change what {} means", self.file))
            .help("one checker serves all groups, so put that value into the input, or use a constant that no group changes"))
    }
}

impl Checker for SpecChecker {
    fn text(&self, _: &Folder) -> String {
        OUTPUT_SPEC_FILE.to_owned()
    }

    fn check(&self, _: &dyn Host, task: &Task) -> Result<Ruling> {
        Ok(self.spec.check(task.streams()?, true))
    }

    fn output_spec(&self) -> Option<&SpecChecker> {
        Some(self)
    }

    fn cpp(&self) -> Option<Portable> {
        let settings = vec![OUTPUT_SPEC_FILE.to_owned()];
        Some(Portable { source: self.spec.to_cpp(), settings, needs_answer: self.spec.needs_answer() })
    }

    fn files(&self, _: &Folder) -> Result<Vec<(String, Blob)>> {
        Ok(vec![
            super::spec_file(SPEC_FILE, self.spec.input_text()),
            super::spec_file(OUTPUT_SPEC_FILE, self.spec.text()),
        ])
    }

    fn default_spec(&self) -> Option<Result<Spec>> {
        Some(Ok(self.input.clone()))
    }

    fn names_the_case(&self) -> bool {
        true
    }
}
