//! The `[groups.NAME]` tables: subtasks with their points, constraints and dependencies.

use std::sync::Arc;

use super::{Reader, missing};
use crate::error::{Error, Result};
use crate::problem::settings::GroupTable;
use crate::problem::{Group, Scoring, find_group};

impl Reader<'_> {
    pub(super) fn groups(&self) -> Result<Vec<Group>> {
        let mut groups = Vec::new();
        for (name, table) in self.settings.groups.iter().flatten() {
            groups.push(self.read(table, |table| self.group(name, table, &groups))?);
        }
        Ok(groups)
    }

    /// The scoring of a problem without groups.
    pub(super) fn scoring(&self) -> Result<Scoring> {
        let scoring = self.optional(&self.settings.scoring, |&scoring| match self.settings.groups {
            Some(_) => Err(Error::problem("this `scoring` is for a problem without groups")
                .help("move it into the table of each group that it is for")),
            None => Ok(scoring),
        });
        Ok(scoring?.or(self.defaults.scoring.filter(|_| self.settings.groups.is_none())).unwrap_or_default())
    }

    fn group(&self, name: &str, table: &GroupTable, earlier: &[Group]) -> Result<Group> {
        let requires =
            table.requires.iter().flatten().map(|name| self.read(name, |name| find_group(earlier, name)));
        let requires = requires.collect::<Result<_>>();
        let requires =
            requires.map_err(|error| error.note("a group can require only the groups above it"))?;
        let own_spec = self.optional(&table.constants, |constants| {
            // The error has a position in the spec, but its cause is in this file.
            self.require_spec("a constant")?.with_constants(constants).map_err(|error| {
                Error::problem(error.message()).help(error.remedy().unwrap_or("compare it with input.spec"))
            })
        })?;
        let points = table.points.ok_or_else(|| missing("points", 30))?;
        Ok(Group {
            limits: self.own_limits(&table.time_limit, &table.memory_limit)?,
            constants: table.constants.as_ref().map(|given| given.get_ref().clone()).unwrap_or_default(),
            spec: own_spec.map(Arc::new).or_else(|| self.spec.clone()),
            descriptions: (table.descriptions.clone().into_iter().flatten())
                .chain(table.description.clone().map(|text| (String::new(), text)))
                .collect(),
            ..Group::new(name, points.0, table.scoring.unwrap_or_default(), requires)
        })
    }
}
