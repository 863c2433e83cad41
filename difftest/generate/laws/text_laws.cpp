// Laws of the library for text, mostly against what arrays of characters or bytes do.

#include "difftest/generate/laws/general_laws.h"

namespace sprout::difftest::generate {
namespace {

constexpr std::string_view kTextLaws[] = {
    R"(fn law_search(a: String, b: String) {
let (text, size) = (a + a, b.len());
let hits = (0..=text.len() - size).filter(|i| text.bytes()[i..i + size] == b.bytes());
law_holds(text.find(b) == hits.first() && text.rfind(b) == hits.last());
law_holds(text.contains(b) != hits.is_empty() && text.starts_with(b) == hits.contains(0));
law_holds(text.ends_with(b) == hits.contains(text.len() - size));
law_holds(text.split_once(b) == hits.first().map(|at| (text[..at], text[at + size..])));
})",
    R"(fn law_affixes(a: String, b: String) {
law_holds((a + b).strip_prefix(a) == Some(b) && (a + b).strip_suffix(b) == Some(a));
law_holds(a.strip_prefix(b).is_some() == a.chars().starts_with(b.chars()));
law_holds(a.strip_suffix(b).is_some() == a.chars().rev().starts_with(b.chars().rev()));
law_holds((a + b).repeat(3) == [a, a, a].join(b) + b && a.repeat(0).is_empty());
})",
    R"(fn law_split(a: String, b: String) {
let (text, cut) = (a + b + "," + a + b + b, if b.is_empty() { "," } else { b });
let pieces = text.split(cut);
law_holds(pieces.join(cut) == text && pieces.all(|piece| !piece.contains(cut)));
law_holds(text.find(cut) == Some(pieces[0].len()) && text.replace(cut, a) == pieces.join(a));
})",
    R"(fn law_blanks(text: String) {
let (letters, words) = (text.chars(), text.split_whitespace());
let trimmed = |cs: [char]| cs.skip(cs.take_while(char::is_whitespace).len());
law_holds(text.trim_start().chars() == trimmed(letters));
law_holds(text.trim_end().chars().rev() == trimmed(letters.rev()));
law_holds(text.trim() == text.trim_start().trim_end());
law_holds(words.join("").chars() == letters.filter(|c| !c.is_whitespace()) && !words.contains(""));
law_holds((text + " " + text).split_whitespace() == words.concat(words));
})",
    R"(fn law_lines(text: String) {
let lines = (text + ".").split("\n").map(|line| line.strip_suffix("\r").unwrap_or(line));
law_holds((text + ".").lines() == lines && (text + ".\r\n").repeat(2).lines() == lines.repeat(2));
})",
    R"(fn law_encoding(text: String) {
let (letters, bytes) = (text.chars(), text.bytes());
law_holds(String::from_chars(letters) == text && String::from_utf8(bytes) == Some(text));
law_holds(text.char_indices() == (0..=bytes.len()).filter_map(|i| text.char_at(i).map(|c| (i, c))));
law_holds(letters.map(char::len_utf8).sum() == text.len());
law_holds(String::from_utf8(bytes.skip(1)).is_none() == bytes.first().is_some_and(|b| b > 127));
law_holds({ let mut rest = text + "€"; (rest.pop(), rest) } == (Some('€'), text));
law_holds({ let mut rest = text; rest.pop() } == letters.last());
})",
    R"(fn law_text_walks(text: String) {
let (mut letters, mut starts, mut bytes) = ([], [], []);
for c in text.chars() { letters.push(c); }
for start in text.char_indices() { starts.push(start); }
for byte in text.bytes() { bytes.push(byte); }
law_holds(letters == text.chars() && starts == text.char_indices());
law_holds(bytes == (0..text.len()).map(|i| text.byte(i)));
law_holds(text.to_ascii_uppercase().chars() == letters.map(char::to_ascii_uppercase));
law_holds(text.to_ascii_lowercase().chars() == letters.map(char::to_ascii_lowercase));
})",
    R"(fn law_text_order(a: String, b: String) {
let (both, letters) = (a + b, a.chars().concat(b.chars()));
law_holds(both.chars() == letters && both.hash() == String::from_chars(letters).hash());
law_holds(a.cmp(b) == a.chars().cmp(b.chars()) && both.cmp(b + a) == letters.cmp((b + a).chars()));
law_holds((a == b) == (a.chars() == b.chars()) && (both == b + a) == (letters == (b + a).chars()));
})",
    R"(fn law_padding(text: String, n: i8) {
let width = n as i64 % 16;
law_holds(format!("{text:*>width$}") == "*".repeat((width - text.chars().len()).max(0)) + text);
})",
};

}  // namespace

LawTexts textLaws() { return kTextLaws; }

}  // namespace sprout::difftest::generate
