//! What the rules that compare rows or elements have in common: how they show a key.

use crate::spec::expr::{Slot, Values};
use crate::spec::model::Model;
use crate::spec::model::rule::Key;
use crate::spec::notation::tex_name;
use crate::text::quoted;

pub(super) const CPP: &str = "using Key = std::vector<Number>;
Key list_key(Key key) { return key.push_back(std::numeric_limits<Number>::min()), key; }
Key long_key(Number length, Key key) {
    const Number sign = key[0] == '-' ? -1 : 1;
    key.insert(key.begin(), length);
    for (Number &part : key) part *= sign;
    return key;
}
Key joined(std::initializer_list<Key> parts) {
    Key key;
    for (const Key &part : parts) key.insert(key.end(), part.begin(), part.end());
    return key;
}
";

/// The same as [`Key::of`], in C++.
pub(super) fn cpp(key: &Key, model: &Model) -> String {
    let part = |slot: Slot| match model.variables[slot].long {
        Some(_) => format!("long_key(value[{slot}], elements[{slot}])"),
        None if key.is_list(model, slot) => format!("list_key(elements[{slot}])"),
        None => format!("Key{{value[{slot}]}}"),
    };
    format!("joined({{{}}})", Vec::from_iter(key.slots.iter().map(|&slot| part(slot))).join(", "))
}

fn tuple(key: &Key, part: impl Fn(Slot) -> String) -> String {
    let parts = Vec::from_iter(key.slots.iter().map(|&slot| part(slot))).join(", ");
    if key.slots.len() == 1 { parts } else { format!("({parts})") }
}

pub(super) fn name(key: &Key, model: &Model) -> String {
    tuple(key, |slot| model.variables[slot].name.clone())
}

pub(super) fn tex(key: &Key, model: &Model) -> String {
    tuple(key, |slot| tex_name(&model.variables[slot].name))
}

/// The current key for a message, as in `a[3] = 7`.
pub(super) fn current(key: &Key, model: &Model, values: &Values, position: i64) -> String {
    let shown = tuple(key, |slot| match &model.variables[slot] {
        variable if variable.is_text() => quoted(values.text(slot).as_bytes()),
        variable if key.is_list(model, slot) => {
            let elements = values.elements[slot].iter().take(100).map(|&number| variable.show(number));
            quoted(Vec::from_iter(elements).join(" ").as_bytes())
        }
        variable => variable.show(values.get(slot)),
    });
    format!("{}[{position}] = {shown}", name(key, model))
}
