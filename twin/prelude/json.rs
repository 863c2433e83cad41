// Values as JSON documents, and back.

use rt::memory::{boxed, Boxed};
use rt::prelude::{Hash, Map, Set, Show, String};
use rt::walk::{collect, Walk, WalkMethods};
use rt::{text, Array, Shape};

#[derive(Clone, Copy)]
pub enum Value {
    Null,
    Bool(bool),
    Number(String),
    Str(String),
    Array(Array<Value>),
    Object(Map<String, Value>),
}

impl Value {
    pub fn get_(self, key: String) -> Option<Value> {
        let Value::Object(members) = self else { return None };
        members.get_(key)
    }
    pub fn at_(self, index: i64) -> Option<Value> {
        let Value::Array(elements) = self else { return None };
        elements.get(usize::try_from(index).ok()?).copied()
    }
}

pub trait Json: rt::Value {
    fn to_json_(self) -> Value;
    fn from_json_(value: Value) -> Result<Self, String>;
}

/// Puts one more step, such as `.name`, at the front of an error's path.
pub fn within(step: &str, error: String) -> String {
    match error.strip_prefix('$') {
        Some(rest) if rest.starts_with(['.', '[']) || rest.starts_with(": ") => {
            text(format!("${step}{rest}"))
        }
        _ => text(format!("${step}: {error}")),
    }
}

fn read<T: Json>(step: &str, value: Value) -> Result<T, String> {
    T::from_json_(value).map_err(|error| within(step, error))
}

/// The part of a document that holds the fields of one variant.
pub struct Payload {
    value: Value,
    shape: Shape,
    // The name of an enum's variant, for the path in errors.
    variant: Option<String>,
    is_transparent: bool,
    fields_read: i64,
}

impl Payload {
    /// The document for a variant. `owner` is the name of its enum, if it has one.
    pub fn join(owner: &str, name: String, shape: Shape, fields: &[(String, Value)]) -> Value {
        let value = match (shape, fields) {
            (Shape::Unit | Shape::Tuple, []) => Value::Null,
            (Shape::Positional, [only]) => only.1,
            (Shape::Named, _) => Value::Object(Map::from_(collect(fields.iter().copied()))),
            _ => Value::Array(collect(fields.iter().map(|field| field.1))),
        };
        match (owner, shape) {
            ("", _) => value,
            (_, Shape::Unit) => Value::Str(name),
            _ => Value::Object(Map::from_(rt::array([(name, value)]))),
        }
    }

    /// The payload, if the document is of this variant.
    pub fn split(owner: &str, name: String, shape: Shape, document: Value) -> Option<Payload> {
        let value = match document {
            _ if owner.is_empty() => document,
            Value::Str(tag) if tag == name && shape == Shape::Unit => Value::Null,
            Value::Object(members) if members.len_() == 1 => members.get_(name)?,
            _ => return None,
        };
        let variant = (!owner.is_empty()).then_some(name);
        Some(Payload { value, shape, variant, is_transparent: false, fields_read: 0 })
    }

    fn locate(&self, error: String) -> String {
        self.variant.map_or(error, |name| within(&format!(".{name}"), error))
    }

    pub fn check(&mut self, fields: &[&str]) -> Result<(), String> {
        self.is_transparent = self.shape == Shape::Positional && fields.len() == 1;
        let is_null = fields.is_empty() && matches!(self.shape, Shape::Unit | Shape::Tuple);
        let error = match (self.shape, self.value) {
            _ if self.is_transparent => return Ok(()),
            (_, Value::Null) if is_null => return Ok(()),
            _ if is_null => "expected null",
            (Shape::Named, Value::Object(_)) => return Ok(()),
            (Shape::Named, _) => "expected an object",
            (_, Value::Array(elements)) if elements.len() == fields.len() => return Ok(()),
            _ => text(format!("expected an array of length {}", fields.len())),
        };
        Err(self.locate(error))
    }

    /// Reads the next field.
    pub fn read<T: Json>(&mut self, name: String) -> Result<T, String> {
        let position = self.fields_read;
        self.fields_read += 1;
        let attempt = if self.is_transparent {
            T::from_json_(self.value)
        } else if self.shape == Shape::Named {
            let attempt = match self.value.get_(name) {
                Some(member) => T::from_json_(member),
                None => T::from_json_(Value::Null).map_err(|_| "missing field"),
            };
            attempt.map_err(|error| within(&format!(".{name}"), error))
        } else {
            read(&format!("[{position}]"), self.value.at_(position).unwrap_or(Value::Null))
        };
        attempt.map_err(|error| self.locate(error))
    }
}

macro_rules! scalars {
    ($($t:ident)*, |$this:ident| $to:expr, $pattern:pat => $from:expr) => {$(
        impl Json for $t {
            fn to_json_(self) -> Value {
                let $this = self;
                $to
            }
            fn from_json_(value: Value) -> Result<Self, String> {
                let found: Option<Self> = if let $pattern = value { $from } else { None };
                found.ok_or(concat!("expected ", stringify!($t)))
            }
        }
    )*};
}
scalars!(bool, |b| Value::Bool(b), Value::Bool(b) => Some(b));
scalars!(String, |s| Value::Str(s), Value::Str(s) => Some(s));
scalars!(char, |c| Value::Str(c.to_string_()), Value::Str(s) => s.parse().ok());
scalars!(i8 i16 i32 i64 u8 u16 u32 u64, |n| Value::Number(n.show_()),
    Value::Number(s) => s.parse().ok());
scalars!(f32 f64, |x| if x.is_finite() { Value::Number(x.show_()) } else { Value::Null },
    Value::Number(s) => s.parse().ok().filter(|x: &Self| x.is_finite()));

impl Json for Value {
    fn to_json_(self) -> Value {
        self
    }
    fn from_json_(value: Value) -> Result<Self, String> {
        Ok(value)
    }
}

impl<T: Json, U: rt::Value> Json for Boxed<T, U> {
    fn to_json_(self) -> Value {
        T::to_json_(*self.0)
    }
    fn from_json_(value: Value) -> Result<Self, String> {
        T::from_json_(value).map(boxed)
    }
}

impl<T: Json> Json for Option<T> {
    fn to_json_(self) -> Value {
        self.map_or(Value::Null, T::to_json_)
    }
    fn from_json_(value: Value) -> Result<Self, String> {
        match value {
            Value::Null => Ok(None),
            _ => T::from_json_(value).map(Some),
        }
    }
}

impl<T: Json> Json for Array<T> {
    fn to_json_(self) -> Value {
        Value::Array(self.map_(&T::to_json_))
    }
    fn from_json_(value: Value) -> Result<Self, String> {
        let Value::Array(elements) = value else { return Err("expected an array") };
        let all = elements.walk().enumerate().map(|(at, each)| read(&format!("[{at}]"), each));
        all.collect::<Result<_, _>>().map(rt::memory::freeze)
    }
}

impl<T: Hash + Json> Json for Set<T> {
    fn to_json_(self) -> Value {
        self.to_array_().to_json_()
    }
    fn from_json_(value: Value) -> Result<Self, String> {
        Json::from_json_(value).map(Set::from_)
    }
}

impl<V: Json> Json for Map<String, V> {
    fn to_json_(self) -> Value {
        Value::Object(Map::from_(self.entries_().map_(&|(key, value)| (key, value.to_json_()))))
    }
    fn from_json_(value: Value) -> Result<Self, String> {
        let Value::Object(members) = value else { return Err("expected an object") };
        let mut map = Map::new_();
        for (key, member) in members.walk() {
            map.insert_(key, read(&format!(".{key}"), member)?);
        }
        Ok(map)
    }
}
