//! `cairn gen`.

use std::io;

use clap::Args;
use serde_json::json;

use super::flags::{RunnerFlags, Seed};
use super::problem;
use super::{Exit, terminal};
use crate::builtin::REGISTRY;
use crate::error::{Error, Result};
use crate::jury::Jury;
use crate::problem::{Builtin, FamilyNote, GeneratorKind, Problem, Recipe, TestDefinition, TestInput};
use crate::spec::{ShapeNote, Spec};
use crate::text::{Paint, printable};

#[derive(Args)]
#[command(after_help = "Examples:
  cairn gen stone-game --list
  cairn gen stone-game symmetric cases=5 n=max --seed 7
  cairn gen spring-nim spec M=3 cases=1
  cairn gen input.spec n=max a=sorted       a spec alone
  cairn gen public-sale --test 05-tiny      a test of the package")]
pub(super) struct Arguments {
    /// The name of a built-in problem, or the path of a problem or of a .spec file
    problem: String,
    /// The family (`spec` by default) or generator program, then its arguments
    #[arg(value_name = "FAMILY] [KEY=VALUE", allow_negative_numbers = true)]
    words: Vec<String>,
    #[command(flatten)]
    seed: Seed,
    /// List the families, their keys, and the shapes that apply to the spec
    #[arg(long, conflicts_with_all = ["words", "test"])]
    list: bool,
    /// Print the input of this test of the package
    #[arg(long, value_name = "NAME", conflicts_with_all = ["words", "group"])]
    test: Option<String>,
    /// Use the limits of this group
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// Print the list as JSON
    #[arg(long, requires = "list")]
    json: bool,
    #[command(flatten)]
    runner: RunnerFlags,
}

pub(super) fn run(arguments: Arguments) -> Result<Exit> {
    let problem = problem::open_draft(&arguments.problem)?;
    if arguments.list {
        list(&problem, arguments.json)?;
        return Ok(Exit::Well);
    }
    let runner = arguments.runner.runner_for(&problem)?;
    let (jury, seed) = (Jury::new(&problem, &runner)?, arguments.seed.of(&problem));
    terminal::stream(|out| match &arguments.test {
        Some(name) => {
            let test = find_test(&problem, name)?;
            match &test.input {
                TestInput::Generated { recipe, index } => {
                    jury.generate_into(recipe.draw(seed, *index, test.group).with_options(&test.options), out)
                }
                TestInput::Stored { content, .. } | TestInput::Inline(content) => {
                    Ok(io::copy(&mut content.open()?, out).map(drop)?)
                }
            }
        }
        None => {
            let recipe = recipe(&problem, arguments.words.clone())?;
            jury.generate_into(
                recipe.draw(seed, 0, problem::group(&problem, arguments.group.as_deref())?),
                out,
            )
        }
    })?;
    Ok(Exit::Well)
}

/// Finds a test by its full name, its name without the folder, or its number.
fn find_test<'a>(problem: &'a Problem, name: &str) -> Result<&'a TestDefinition> {
    let name = name.strip_suffix(".in").unwrap_or(name);
    let number = |name: &str| name.split('-').next()?.parse::<u64>().ok();
    let is_meant = |test: &&TestDefinition| {
        let short = test.name.split_once('/').map_or(&*test.name, |(_, short)| short);
        test.name == name
            || short == name
            || !test.sample && name.parse().is_ok_and(|asked| number(short) == Some(asked))
    };
    let unknown = || {
        Error::tool(format!("there is no test `{name}`"))
            .suggest(name, problem.tests.iter().take(60).map(|test| &test.name))
    };
    problem.tests.iter().find(is_meant).ok_or_else(unknown)
}

fn recipe(problem: &Problem, mut words: Vec<String>) -> Result<Recipe> {
    if words.first().is_none_or(|word| word.contains('=') || word == "|") {
        words.insert(0, "spec".to_owned());
    }
    let (family, known) = (words[0].clone(), families(problem));
    match problem.builtin_generator() {
        Some(builtin) if builtin.families().iter().any(|known| known.name == family) => {
            words.insert(0, format!("builtin:{}", builtin.name()))
        }
        _ if family == "spec" || family.starts_with("builtin:") => {}
        _ if problem.folder.file(&family)?.is_some() => {
            // As testlib's generators do, a program takes its seed from its arguments.
            if let (1, Some((recipe, _))) =
                (words.len(), problem.recipes().find(|(recipe, _)| recipe.family() == family))
            {
                return Ok(recipe.clone());
            }
        }
        _ => {
            return Err(Error::tool(format!("{} has no family `{family}`", problem.name))
                .suggest(&family, known.iter().map(|known| &known.name)));
        }
    }
    Recipe::new(words, &problem.folder, REGISTRY)
}

fn families(problem: &Problem) -> Vec<FamilyNote> {
    let mut families = problem.builtin_generator().map(Builtin::families).unwrap_or_default();
    for (recipe, _) in
        problem.recipes().filter(|(recipe, _)| matches!(recipe.generator, GeneratorKind::Program(_)))
    {
        if families.iter().all(|known| known.name != recipe.family()) {
            families.push(FamilyNote {
                name: recipe.family().to_owned(),
                about: format!("a program, for example: {}", recipe.text()),
                keys: Vec::new(),
            });
        }
    }
    families.extend(problem.spec.as_ref().map(|spec| FamilyNote {
        name: "spec".to_owned(),
        about: "any valid input, generated from input.spec".to_owned(),
        keys: spec.keys(),
    }));
    families
}

fn list(problem: &Problem, as_json: bool) -> Result<()> {
    let (families, common) =
        (families(problem), problem.builtin_generator().map(Builtin::common_keys).unwrap_or_default());
    let shapes = problem.spec.as_deref().map(Spec::shapes).unwrap_or_default();
    if as_json {
        let keys = |keys: &[(String, String)]| {
            keys.iter().map(|(key, about)| json!({ "key": key, "about": about })).collect::<Vec<_>>()
        };
        let family = |family: &FamilyNote| {
            let shared = if family.name == "spec" { &[] } else { &common[..] };
            json!({ "name": family.name, "about": family.about, "keys": keys(&[&family.keys[..], shared].concat()) })
        };
        return terminal::show_json(
            &json!({ "families": families.iter().map(family).collect::<Vec<_>>(), "shapes": shapes }),
        );
    }
    let key_lines = |keys: &[(String, String)]| -> String {
        keys.iter()
            .map(|(key, about)| printable(format!("  {:<14}  {about}", format!("{key}=")).as_bytes()) + "\n")
            .collect()
    };
    let mut text = String::new();
    for FamilyNote { name, about, keys } in &families {
        let name = Paint::Strong.on(format!("{:<16}", printable(name.as_bytes())));
        text += &format!("{name}  {}\n{}", printable(about.as_bytes()), key_lines(keys));
    }
    if !common.is_empty() {
        text += &format!("\nEvery family except spec also takes these keys:\n{}", key_lines(&common));
    }
    terminal::show(&(text + &shape_lines(&shapes)))
}

/// The shapes, under a heading for each set of keys that accepts them.
fn shape_lines(shapes: &[ShapeNote]) -> String {
    let mut text = String::new();
    for (at, first) in shapes.iter().enumerate() {
        if shapes[..at].iter().all(|earlier| earlier.keys != first.keys) {
            let heading = format!("Shapes of {}, and the mistakes that they find:", first.keys.join(", "));
            text += &format!("\n{}\n", Paint::Strong.on(printable(heading.as_bytes())));
            let own = shapes.iter().filter(|shape| shape.keys == first.keys);
            text.extend(
                own.map(|shape| printable(format!("  {:<22}{}", shape.name, shape.about).as_bytes()) + "\n"),
            );
        }
    }
    text
}
