//! Settings as YAML. A string that YAML 1.1 or 1.2 could read as another type, such as `no`, is quoted.

use serde_json::Value;

use super::Export;
use crate::error::{Error, Result};

/// Keys whose value is null or an empty list are omitted.
pub(super) fn yaml(mut settings: Value) -> Result<String> {
    omit_empty(&mut settings);
    serde_saphyr::to_string_with_options(
        &settings,
        serde_saphyr::ser_options! { prefer_block_scalars: false },
    )
    .map_err(|cause| Error::tool(format!("cannot write YAML: {cause}")))
}

fn omit_empty(value: &mut Value) {
    if let Value::Object(table) = value {
        table.retain(|_, value| !value.is_null() && !value.as_array().is_some_and(Vec::is_empty));
        table.values_mut().for_each(omit_empty);
    } else if let Value::Array(list) = value {
        list.iter_mut().for_each(omit_empty);
    }
}

impl Export<'_> {
    pub(super) fn add_yaml(&mut self, name: impl Into<String>, settings: Value) -> Result<()> {
        yaml(settings).map(|text| self.add_text(name, text))
    }
}
