#include "difftest/mutate/token_edits.h"

#include <algorithm>
#include <array>

#include "difftest/support/text.h"
#include "frontend/syntax/lex/lexer.h"

namespace sprout::difftest {
namespace {

using syntax::TokenKind;

// What would let a mutant reach outside its process, or run differently each time.
constexpr std::array kOutsideWorld = {"fs",      "env",    "time",        "io",
                                      "process", "extern", "from_entropy"};

// Words of one row may take each other's place.
constexpr std::array kInterchangeable = {
    "+ - * / %",       "+= -= *= /= %= =",
    "< <= > >= == !=", "& | ^ << >>",
    "&& ||",           ".. ..=",
    "true false",      "break continue",
    "f32 f64",         "i8 i16 i32 i64 u8 u16 u32 u64",
};
constexpr std::array kTellingNumbers = {"0", "1", "2", "3", "7", "64", "127", "255", "(-1)"};

struct Word {
  TokenKind kind;
  std::size_t start;
  std::string text;
};

std::vector<Word> wordsOf(const std::string& source) {
  SourceMap sources;
  const SourceFile& file = sources.file(sources.add("", source));
  Diagnostics ignored;
  std::vector<Word> words;
  for (const syntax::Token& token : syntax::lex(file, ignored).tokens) {
    words.push_back(
        {token.kind, token.span.begin - file.start, std::string(sources.text(token.span))});
  }
  return words;
}

// Empty if there is nothing to put in its place.
std::string replacementFor(const std::vector<Word>& words, std::size_t index, Random& random) {
  const Word& word = words[index];
  if (word.kind == TokenKind::Number) {
    return random.percent(25) ? "std::hint::black_box(" + word.text + ")"
                              : random.pick(kTellingNumbers);
  }
  for (const char* row : kInterchangeable) {
    const std::vector<std::string_view> choices = split(row, " ");
    if (std::ranges::count(choices, word.text) > 0) return std::string(random.pick(choices));
  }
  // A name from close by is the likeliest to be in scope and to have the same type.
  const Word& neighbour = words[index - std::min<std::size_t>(index, 1 + random.below(20))];
  const bool areNames =
      word.kind == TokenKind::Identifier && neighbour.kind == TokenKind::Identifier;
  return areNames && random.percent(20) ? neighbour.text : "";
}

void replaceWord(std::string& source, Random& random) {
  const std::vector<Word> words = wordsOf(source);
  for (std::size_t attempt = 0; attempt < words.size(); ++attempt) {
    const std::size_t index = random.below(words.size());
    const std::string replacement = replacementFor(words, index, random);
    if (replacement.empty() || replacement == words[index].text) continue;
    source.replace(words[index].start, words[index].text.size(), replacement);
    return;
  }
}

// Drops a statement, or repeats it at the same place or further on. A use that was the last then
// no longer is, and the other way round.
void moveStatement(std::string& source, Random& random) {
  std::vector<std::string_view> statements;
  for (const std::string_view line : split(source, "\n")) {
    if (line.starts_with(' ') && line.ends_with(';')) statements.push_back(line);
  }
  if (statements.empty()) return;
  const std::size_t index = random.below(statements.size());
  const std::string chosen(statements[index]);
  const std::size_t target = std::min(index + random.below(4), statements.size() - 1);
  if (random.percent(35)) {
    source.erase(statements[index].data() - source.data(), chosen.size());
  } else {
    source.insert(statements[target].end() - source.data(), "\n" + chosen);
  }
}

// Puts one type in the place of another throughout.
void replaceType(std::string& source, Random& random) {
  const std::vector<std::string_view> types =
      split(kInterchangeable[kInterchangeable.size() - 1 - random.below(2)], " ");
  const std::string_view old = random.percent(50) ? "i64" : random.pick(types);
  const std::string_view changed = random.pick(types);
  std::vector<Word> words = wordsOf(source);
  std::ranges::reverse(words);
  for (const Word& word : words) {
    if (word.text == old) source.replace(word.start, old.size(), changed);
  }
}

// The result is seldom valid, but the checker must say so, and must be right if it does not.
void dropOrRepeatWord(std::string& source, Random& random) {
  const std::vector<Word> words = wordsOf(source);
  const Word& word = random.pick(words);
  source.replace(word.start, word.text.size(), random.percent(60) ? "" : random.pick(words).text);
}

}  // namespace

std::string withTokenEdits(std::string source, Random& random) {
  for (int count = random.between(1, 3); count > 0; --count) {
    random.oneOf({replaceWord, replaceWord, replaceWord, replaceWord, moveStatement, moveStatement,
                  replaceType, dropOrRepeatWord})(source, random);
  }
  return source;
}

bool reachesOutside(const std::string& source) {
  const std::vector<Word> words = wordsOf(source);
  for (std::size_t i = 0; i + 2 < words.size(); ++i) {
    // The number of arguments and the exit status are the fuzzer's own.
    const bool isHarmless = words[i + 2].text == "args" || words[i + 2].text == "exit";
    if (!isHarmless && std::ranges::count(kOutsideWorld, words[i].text) > 0) return true;
  }
  return false;
}

}  // namespace sprout::difftest
