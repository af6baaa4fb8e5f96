//! Reads a TOML document into a serde type. Unlike the toml crate's own deserializer, it accepts one
//! value for a list and `2e5` for an integer, keeps tables in the order of the file, and suggests a key.

use std::fmt::{self, Display};

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use serde_spanned::de::{SpannedDeserializer, is_spanned};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{Error, Result};

/// Text, or a decimal number exactly as it is written: `1.10` does not become `1.1`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Amount(pub(crate) String);

/// Text, or any other value as it is written. Reading it never fails.
#[derive(Serialize, Deserialize)]
pub(crate) struct AnyText(pub(crate) String);

/// A number from 0 to 1e9, such as points or a weight. A whole number is written without a fraction.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Number(pub(crate) f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 { out.serialize_i64(self.0 as i64) } else { out.serialize_f64(self.0) }
    }
}

/// Checks the syntax, and returns the document as one table.
pub(super) fn parse(text: &str) -> Result<Spanned<DeValue<'_>>> {
    let root = DeTable::parse(text).map_err(|cause| {
        let error = Error::problem(cause.message()).at_offset(text, cause.span().unwrap_or(0..0).start);
        let line = text.lines().nth(error.position().map_or(0, |at| at.line as usize - 1)).unwrap_or("");
        error.help(if line.contains(['“', '”', '＝', '\u{a0}', '\u{3000}']) {
            "this line has typographic or full-width quotes, signs or spaces; use ASCII ones"
        } else if line.contains('\\') {
            "write paths with `/` instead of `\\`"
        } else {
            "write each line as `key = value`, with text in double quotes"
        })
    })?;
    Ok(Spanned::new(0..0, DeValue::Table(root.into_inner())))
}

/// Reads the document in `text`, or the value of one of its keys.
pub(super) fn read<T: DeserializeOwned>(text: &str, key: &str, value: &Spanned<DeValue>) -> Result<T> {
    T::deserialize(Value { text, top_keys: &[], key, value }).map_err(|failure| failure.0)
}

#[derive(Clone, Copy)]
struct Value<'a> {
    text: &'a str,
    /// The fields of the outermost struct.
    top_keys: &'a [&'a str],
    key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    fn error(self, message: impl Into<String>) -> Error {
        Error::problem(message).at_offset(self.text, self.value.span().start)
    }

    fn expect<T>(self, found: Option<T>, expected: &str) -> Result<T, SerdeError> {
        found.ok_or_else(|| SerdeError(self.error(format!("`{}` must be {expected}", self.key))))
    }

    fn string(self) -> Result<&'a str, SerdeError> {
        self.expect(self.value.get_ref().as_str(), "text in double quotes")
    }

    fn table(self) -> Result<&'a DeTable<'a>, SerdeError> {
        self.expect(self.value.get_ref().as_table(), "a table")
    }

    fn amount(self) -> Option<&'a str> {
        match self.value.get_ref() {
            DeValue::Integer(number) if number.radix() == 10 => Some(number.as_str()),
            DeValue::Float(number) => Some(number.as_str()),
            other => other.as_str(),
        }
    }
}

type Visited<'a, V> = Result<<V as Visitor<'a>>::Value, SerdeError>;

impl<'a> Deserializer<'a> for Value<'a> {
    type Error = SerdeError;

    /// A type without a rule of its own below is read by the toml crate.
    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Visited<'a, V> {
        let read = self.value.clone().into_deserializer().deserialize_any(visitor);
        read.map_err(|cause| SerdeError(self.error(cause.message())))
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Visited<'a, V> {
        visitor.visit_some(self)
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Visited<'a, V> {
        visitor.visit_str(self.string()?)
    }

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Visited<'a, V> {
        visitor.visit_bool(self.expect(self.value.get_ref().as_bool(), "true or false")?)
    }

    fn deserialize_i64<V: Visitor<'a>>(self, visitor: V) -> Visited<'a, V> {
        let whole = |real: f64| (real.fract() == 0.0 && real.abs() <= 1e18).then_some(real as i64);
        let integer = self.amount().and_then(|text| text.parse().ok().or_else(|| whole(text.parse().ok()?)));
        visitor.visit_i64(self.expect(integer, "an integer")?)
    }

    /// Serde passes the name of the struct, which selects the rule for the three types above.
    fn deserialize_newtype_struct<V: Visitor<'a>>(self, name: &str, visitor: V) -> Visited<'a, V> {
        match name {
            "Amount" => {
                let text = self.expect(self.amount(), "a decimal number, or text in double quotes")?;
                visitor.visit_newtype_struct(text.into_deserializer())
            }
            "AnyText" => {
                let text = self.value.get_ref().as_str().or(self.text.get(self.value.span()));
                visitor.visit_newtype_struct(text.unwrap_or_default().into_deserializer())
            }
            "Number" => {
                let number = self.amount().and_then(|text| text.parse::<f64>().ok());
                let number =
                    self.expect(number.filter(|it| (0.0..=1e9).contains(it)), "a number from 0 to 1e9")?;
                visitor.visit_newtype_struct(number.into_deserializer())
            }
            _ => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_enum<V: Visitor<'a>>(self, _: &str, variants: &[&str], visitor: V) -> Visited<'a, V> {
        let name = self.string()?;
        if !variants.contains(&name) {
            return Err(SerdeError(
                self.error(format!("unknown {} `{name}`", self.key)).suggest(name, variants),
            ));
        }
        visitor.visit_enum(name.into_deserializer())
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Visited<'a, V> {
        let items = self.value.get_ref().as_array().map_or(std::slice::from_ref(self.value), |items| items);
        visitor.visit_seq(SeqDeserializer::new(items.iter().map(|value| Self { value, ..self })))
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Visited<'a, V> {
        let entries = self.table()?.iter().map(|(key, value)| Self { key: key.get_ref(), value, ..self });
        let mut entries: Vec<Self> = entries.collect();
        entries.sort_by_key(|entry| entry.value.span().start);
        visitor.visit_map(MapDeserializer::new(entries.into_iter().map(|entry| (entry.key, entry))))
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        keys: &'a [&str],
        visitor: V,
    ) -> Visited<'a, V> {
        if is_spanned(name) {
            return visitor.visit_map(SpannedDeserializer::new(self, self.value.span()));
        }
        let unknown = self.table()?.keys().filter(|key| !keys.contains(&key.get_ref().as_ref()));
        let Some(key) = unknown.min_by_key(|key| key.span().start) else {
            let top_keys = if self.top_keys.is_empty() { keys } else { self.top_keys };
            return Self { top_keys, ..self }.deserialize_map(visitor);
        };
        let error = Error::problem(format!("unknown key `{key}`")).at_offset(self.text, key.span().start);
        // A line that is added at the end of the file belongs to the last table.
        Err(SerdeError(match self.top_keys.contains(&key.get_ref().as_ref()) {
            true => error.help("move it above the first [table] or [[tests]] heading"),
            false => error.suggest(key.get_ref(), keys),
        }))
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>> i8 i16 i32 u8 u16 u32 u64 f32 f64 char str bytes byte_buf
        unit unit_struct tuple tuple_struct identifier ignored_any
    }
}

impl<'a> IntoDeserializer<'a, SerdeError> for Value<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// An [`Error`] that serde can use. The library's public error type must not depend on serde.
#[derive(Debug)]
struct SerdeError(Error);

impl Display for SerdeError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl std::error::Error for SerdeError {}

impl de::Error for SerdeError {
    fn custom<T: Display>(message: T) -> Self {
        Self(Error::problem(message.to_string()))
    }
}
