// Encodes 1,000 records as JSON and decodes them again, n times.
// Rust's standard library has no JSON, so this reads and writes the one type directly, as derived code would.
use std::fmt::Write;

#[derive(Default, PartialEq)]
struct Item { id: i64, name: String, price: f64, sizes: Vec<i64>, parent: Option<i64> }

struct Random { state: i64 }

impl Random {
    fn below(&mut self, bound: i64) -> i64 {
        self.state = self.state * 48271 % 2147483647;
        self.state % bound
    }
}

fn write_list<T>(out: &mut String, items: &[T], write: impl Fn(&mut String, &T)) {
    out.push('[');
    for (i, item) in items.iter().enumerate() {
        if i > 0 {
            out.push(',');
        }
        write(out, item);
    }
    out.push(']');
}

fn write_item(out: &mut String, item: &Item) {
    write!(out, "{{\"id\":{},\"name\":\"", item.id).unwrap();
    for c in item.name.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\0'..='\x1f' => write!(out, "\\u{:04x}", c as u32).unwrap(),
            _ => out.push(c),
        }
    }
    write!(out, "\",\"price\":{:?},\"sizes\":", item.price).unwrap();
    write_list(out, &item.sizes, |out, size| write!(out, "{size}").unwrap());
    match item.parent {
        Some(parent) => write!(out, ",\"parent\":{parent}}}").unwrap(),
        None => out.push_str(",\"parent\":null}"),
    }
}

struct Reader<'a> { rest: &'a str }

impl Reader<'_> {
    fn take(&mut self, token: &str) -> Option<()> {
        self.rest = self.rest.trim_ascii_start().strip_prefix(token)?;
        Some(())
    }

    fn number<T: std::str::FromStr>(&mut self) -> Option<T> {
        let rest = self.rest.trim_ascii_start();
        let end = rest.bytes().position(|b| !matches!(b, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E'))?;
        self.rest = &rest[end..];
        rest[..end].parse().ok()
    }

    fn string(&mut self) -> Option<String> {
        self.take("\"")?;
        let mut text = String::new();
        loop {
            let end = self.rest.bytes().position(|b| b == b'"' || b == b'\\')?;
            text.push_str(&self.rest[..end]);
            let mut after = self.rest[end..].chars();
            let is_escape = after.next()? == '\\';
            if is_escape {
                text.push(after.next()?);
            }
            self.rest = after.as_str();
            if !is_escape {
                return Some(text);
            }
        }
    }

    fn each(&mut self, open: &str, close: &str, mut read: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.take(open)?;
        self.take(close).or_else(|| loop {
            read(self)?;
            if self.take(",").is_none() {
                return self.take(close);
            }
        })
    }

    fn list<T>(&mut self, read: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        self.each("[", "]", |reader| Some(items.push(read(reader)?)))?;
        Some(items)
    }

    fn item(&mut self) -> Option<Item> {
        let mut item = Item::default();
        self.each("{", "}", |reader| {
            let key = reader.string()?;
            reader.take(":")?;
            match key.as_str() {
                "id" => item.id = reader.number()?,
                "name" => item.name = reader.string()?,
                "price" => item.price = reader.number()?,
                "sizes" => item.sizes = reader.list(Self::number)?,
                "parent" if reader.take("null").is_some() => item.parent = None,
                "parent" => item.parent = Some(reader.number()?),
                _ => return None,
            }
            Some(())
        })?;
        Some(item)
    }
}

fn main() {
    let n: i64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut random = Random { state: 42 };
    let mut items = Vec::new();
    for id in 0..1000 {
        let name = format!("item \"{}\"", random.below(100_000));
        let price = random.below(100_000) as f64 / 100.0;
        let sizes = (0..random.below(6)).map(|i| i * id).collect();
        items.push(Item { id, name, price, sizes, parent: if id % 3 == 0 { None } else { Some(id / 2) } });
    }
    let (mut bytes, mut same) = (0, 0);
    for round in 0..n {
        items[round as usize % 1000].id = round;
        let mut text = String::new();
        write_list(&mut text, &items, write_item);
        bytes += text.len();
        same += (Reader { rest: &text }.list(Reader::item).unwrap() == items) as i64;
    }
    println!("{bytes} {same}");
}
