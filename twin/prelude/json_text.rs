// JSON documents as text, and back. Rust's `std` has nothing for this.

use rt::json::{within, Json, Value};
use rt::prelude::{Map, String};
use rt::process::require_argument;
use rt::walk::Walk;
use std::string::String as Buffer;

const MAX_DEPTH: usize = 1000;
const ESCAPES: [(char, char); 8] = [
    ('"', '"'),
    ('\\', '\\'),
    ('/', '/'),
    ('b', '\x08'),
    ('f', '\x0c'),
    ('n', '\n'),
    ('r', '\r'),
    ('t', '\t'),
];

#[track_caller]
pub fn encode<T: Json>(value: T) -> String {
    rt::text(write(value.to_json_(), None))
}

#[track_caller]
pub fn pretty<T: Json>(value: T) -> String {
    rt::text(write(value.to_json_(), Some(0)))
}

pub fn decode<T: Json>(text: String) -> Result<T, String> {
    T::from_json_(parse(text.strip_prefix('\u{feff}').unwrap_or(text))?)
        .map_err(|error| within("", error))
}

fn quote(text: &str) -> Buffer {
    let escape = |c: char| match ESCAPES.iter().find(|pair| pair.1 == c && c != '/') {
        Some(pair) => format!("\\{}", pair.0),
        None if c < ' ' => format!("\\u{:04x}", c as u32),
        None => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<Buffer>())
}

// There is no depth in the compact form.
#[track_caller]
fn write(value: Value, depth: Option<usize>) -> Buffer {
    let inner = depth.map(|depth| depth + 1);
    let mut parts = Vec::new();
    let (open, close) = match value {
        Value::Null => return "null".into(),
        Value::Bool(truth) => return truth.to_string(),
        Value::Str(text) => return quote(text),
        Value::Number(text) => {
            require_argument(matches!(parse(text), Ok(Value::Number(read)) if read == text));
            return text.into();
        }
        Value::Array(elements) => {
            for element in elements {
                parts.push(write(*element, inner));
            }
            ('[', ']')
        }
        Value::Object(members) => {
            let colon = if depth.is_some() { ": " } else { ":" };
            for (key, member) in members.walk() {
                parts.push(quote(key) + colon + &write(member, inner));
            }
            ('{', '}')
        }
    };
    let line = |depth: Option<usize>| match depth {
        Some(depth) if !parts.is_empty() => format!("\n{}", "  ".repeat(depth)),
        _ => Buffer::new(),
    };
    let body = parts.join(&format!(",{}", line(inner)));
    format!("{open}{}{body}{}{close}", line(inner), line(depth))
}

fn parse(text: String) -> Result<Value, String> {
    let mut parser = Parser { rest: text };
    let problem = match parser.value(0) {
        Ok(value) if parser.rest.is_empty() => return Ok(value),
        Ok(_) => "expected the end of the text",
        Err(problem) => problem,
    };
    let before = &text[..text.len() - parser.rest.len()];
    let line = before.split('\n').count();
    let column = before.chars().rev().take_while(|c| *c != '\n').count() + 1;
    Err(rt::text(format!("{problem} at line {line} column {column}")))
}

// After an error, `rest` starts where the text is at fault.
struct Parser {
    rest: String,
}

impl Parser {
    fn take(&mut self, word: &str) -> bool {
        self.rest.strip_prefix(word).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, word: &str, problem: String) -> Result<(), String> {
        self.take(word).then_some(()).ok_or(problem)
    }

    fn skip_space(&mut self) {
        self.rest = self.rest.trim_start_matches([' ', '\n', '\r', '\t']);
    }

    fn value(&mut self, depth: usize) -> Result<Value, String> {
        self.skip_space();
        let value = match self.rest.chars().next() {
            Some('[' | '{') if depth == MAX_DEPTH => return Err("nesting deeper than 1000"),
            Some('"') => Value::Str(self.string()?),
            Some('-' | '0'..='9') => Value::Number(self.number()?),
            _ if self.take("[") => self.array(depth + 1)?,
            _ if self.take("{") => self.object(depth + 1)?,
            _ if self.take("true") => Value::Bool(true),
            _ if self.take("false") => Value::Bool(false),
            _ if self.take("null") => Value::Null,
            _ => return Err("expected a value"),
        };
        self.skip_space();
        Ok(value)
    }

    fn array(&mut self, depth: usize) -> Result<Value, String> {
        let mut elements = Vec::new();
        self.skip_space();
        while !self.take("]") {
            if !elements.is_empty() {
                self.expect(",", "expected `,` or `]`")?;
            }
            elements.push(self.value(depth)?);
        }
        Ok(Value::Array(rt::memory::freeze(elements)))
    }

    fn object(&mut self, depth: usize) -> Result<Value, String> {
        let mut members = Map::new_();
        self.skip_space();
        while !self.take("}") {
            if !members.is_empty_() {
                self.expect(",", "expected `,` or `}`")?;
            }
            self.skip_space();
            let key = self.string()?;
            self.skip_space();
            self.expect(":", "expected `:`")?;
            members.insert_(key, self.value(depth)?);
        }
        Ok(Value::Object(members))
    }

    fn digits(&mut self) -> Result<(), String> {
        let length = self.rest.len();
        self.rest = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        (self.rest.len() < length).then_some(()).ok_or("expected a digit")
    }

    fn number(&mut self) -> Result<String, String> {
        let start = self.rest;
        self.take("-");
        if !self.take("0") {
            self.digits()?;
        }
        if self.take(".") {
            self.digits()?;
        }
        if self.take("e") || self.take("E") {
            let _ = self.take("+") || self.take("-");
            self.digits()?;
        }
        Ok(&start[..start.len() - self.rest.len()])
    }

    fn string(&mut self) -> Result<String, String> {
        self.expect("\"", "expected a string")?;
        let mut content = Buffer::new();
        while !self.take("\"") {
            let c = self.rest.chars().next().ok_or("expected `\"`")?;
            if c < ' ' {
                return Err("control character in a string");
            }
            self.rest = &self.rest[c.len_utf8()..];
            content.push(if c == '\\' { self.escape()? } else { c });
        }
        Ok(rt::text(content))
    }

    fn escape(&mut self) -> Result<char, String> {
        if !self.take("u") {
            let found = ESCAPES.iter().find(|pair| self.take(&pair.0.to_string()));
            return found.map(|pair| pair.1).ok_or("invalid escape");
        }
        let mut units = vec![self.code_unit()?];
        if (0xd800..0xdc00).contains(&units[0]) && self.take("\\u") {
            units.extend(self.code_unit());
        }
        char::decode_utf16(units).next().and_then(Result::ok).ok_or("lone surrogate")
    }

    fn code_unit(&mut self) -> Result<u16, String> {
        let digits = self.rest.get(..4).filter(|digits| !digits.starts_with('+'));
        let unit = digits.and_then(|digits| u16::from_str_radix(digits, 16).ok());
        let unit = unit.ok_or("expected four hexadecimal digits")?;
        self.rest = &self.rest[4..];
        Ok(unit)
    }
}
