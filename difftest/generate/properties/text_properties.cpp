// Properties of the library for text, mostly against what arrays of characters or bytes do.

#include "difftest/generate/properties/general.h"

namespace sprout::difftest::generate {
namespace {

constexpr std::string_view kTextProperties[] = {
    R"(fn prop_search(a: String, b: String) {
let (text, size) = (a + a, b.len());
let hits = (0..=text.len() - size).filter(|i| text.bytes()[i..i + size] == b.bytes());
prop_holds(text.find(b) == hits.first() && text.rfind(b) == hits.last());
prop_holds(text.contains(b) != hits.is_empty() && text.starts_with(b) == hits.contains(0));
prop_holds(text.ends_with(b) == hits.contains(text.len() - size));
prop_holds(text.split_once(b) == hits.first().map(|at| (text[..at], text[at + size..])));
})",
    R"(fn prop_affixes(a: String, b: String) {
prop_holds((a + b).strip_prefix(a) == Some(b) && (a + b).strip_suffix(b) == Some(a));
prop_holds(a.strip_prefix(b).is_some() == a.chars().starts_with(b.chars()));
prop_holds(a.strip_suffix(b).is_some() == a.chars().rev().starts_with(b.chars().rev()));
prop_holds((a + b).repeat(3) == [a, a, a].join(b) + b && a.repeat(0).is_empty());
})",
    R"(fn prop_split(a: String, b: String) {
let (text, cut) = (a + b + "," + a + b + b, if b.is_empty() { "," } else { b });
let pieces = text.split(cut);
prop_holds(pieces.join(cut) == text && pieces.all(|piece| !piece.contains(cut)));
prop_holds(text.find(cut) == Some(pieces[0].len()) && text.replace(cut, a) == pieces.join(a));
})",
    R"(fn prop_blanks(text: String) {
let (letters, words) = (text.chars(), text.split_whitespace());
let trimmed = |cs: [char]| cs.skip(cs.take_while(char::is_whitespace).len());
prop_holds(text.trim_start().chars() == trimmed(letters));
prop_holds(text.trim_end().chars().rev() == trimmed(letters.rev()));
prop_holds(text.trim() == text.trim_start().trim_end());
prop_holds(words.join("").chars() == letters.filter(|c| !c.is_whitespace()) && !words.contains(""));
prop_holds((text + " " + text).split_whitespace() == words.concat(words));
})",
    R"(fn prop_lines(text: String) {
let lines = (text + ".").split("\n").map(|line| line.strip_suffix("\r").unwrap_or(line));
prop_holds((text + ".").lines() == lines && (text + ".\r\n").repeat(2).lines() == lines.repeat(2));
})",
    R"(fn prop_encoding(text: String) {
let (letters, bytes) = (text.chars(), text.bytes());
prop_holds(String::from_chars(letters) == text && String::from_utf8(bytes) == Some(text));
prop_holds(text.char_indices() == (0..=bytes.len()).filter_map(|i| text.char_at(i).map(|c| (i, c))));
prop_holds(letters.map(char::len_utf8).sum() == text.len());
prop_holds(String::from_utf8(bytes.skip(1)).is_none() == bytes.first().is_some_and(|b| b > 127));
prop_holds({ let mut rest = text + "€"; (rest.pop(), rest) } == (Some('€'), text));
prop_holds({ let mut rest = text; rest.pop() } == letters.last());
})",
    R"(fn prop_text_walks(text: String) {
let (mut letters, mut starts, mut bytes) = ([], [], []);
for c in text.chars() { letters.push(c); }
for start in text.char_indices() { starts.push(start); }
for byte in text.bytes() { bytes.push(byte); }
prop_holds(letters == text.chars() && starts == text.char_indices());
prop_holds(bytes == (0..text.len()).map(|i| text.byte(i)));
prop_holds(text.to_ascii_uppercase().chars() == letters.map(char::to_ascii_uppercase));
prop_holds(text.to_ascii_lowercase().chars() == letters.map(char::to_ascii_lowercase));
})",
    R"(fn prop_text_order(a: String, b: String) {
let (both, letters) = (a + b, a.chars().concat(b.chars()));
prop_holds(both.chars() == letters && both.hash() == String::from_chars(letters).hash());
prop_holds(a.cmp(b) == a.chars().cmp(b.chars()) && both.cmp(b + a) == letters.cmp((b + a).chars()));
prop_holds((a == b) == (a.chars() == b.chars()) && (both == b + a) == (letters == (b + a).chars()));
})",
    R"(fn prop_padding(text: String, n: i8) {
let width = n as i64 % 16;
prop_holds(format!("{text:*>width$}") == "*".repeat((width - text.chars().len()).max(0)) + text);
})",
};

}  // namespace

PropertyTexts textProperties() { return kTextProperties; }

}  // namespace sprout::difftest::generate
