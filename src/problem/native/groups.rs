//! The `[groups.NAME]` tables: subtasks with their points, limits and dependencies.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Reader;
use crate::error::{Error, Result};
use crate::problem::settings::{Table, Value};
use crate::problem::{Group, Scoring};

impl Reader<'_> {
    pub(super) fn groups(&self, root: Table) -> Result<Vec<Group>> {
        let mut groups = Vec::new();
        for named in root.optional("groups", Value::table)?.map(Table::values).unwrap_or_default() {
            let table = named.table()?.only(&["points", "scoring", "requires", "constants"])?;
            let scoring = table.optional("scoring", |scoring| match scoring.text()? {
                "all" => Ok(Scoring::All),
                "sum" => Ok(Scoring::Sum),
                other => {
                    Err(Error::problem(format!("unknown scoring `{other}`")).suggest(other, ["all", "sum"]))
                }
            })?;
            let earlier = |required: Value| {
                required.within(|| {
                    find_group(&groups, required.text()?)
                        .map_err(|error| error.note("a group can require only those above it"))
                })
            };
            let requires = table
                .get("requires")
                .map(Value::items)
                .unwrap_or_default()
                .into_iter()
                .map(earlier)
                .collect::<Result<_>>()?;
            let mut constants = BTreeMap::new();
            let narrowed = table.optional("constants", |given| {
                self.needs_spec("a constant")?;
                for constant in given.table()?.values() {
                    constants.insert(constant.key().to_owned(), constant.integer()?);
                }
                let narrowed = self.spec.as_ref().map(|spec| spec.with_constants(&constants)).transpose();
                // Such an error has its place in the spec, but its cause is here.
                narrowed.map_err(|error| {
                    Error::problem(error.message())
                        .help(error.remedy().unwrap_or("compare it with input.spec"))
                })
            })?;
            groups.push(Group {
                name: named.key().to_owned(),
                points: table.required("points", "30")?.number()?,
                scoring: scoring.unwrap_or_default(),
                requires,
                constants,
                spec: narrowed.flatten().map(Arc::new).or_else(|| self.spec.clone()),
            });
        }
        Ok(groups)
    }
}

pub(crate) fn find_group(groups: &[Group], name: &str) -> Result<usize> {
    groups.iter().position(|group| group.name == name).ok_or_else(|| {
        Error::problem(format!("there is no group `{name}`"))
            .help(format!("add a table [groups.{name}] with its points"))
            .suggest(name, groups.iter().map(|group| &group.name))
    })
}
