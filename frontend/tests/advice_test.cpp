// Advice must be right: a suggested edit removes its error, and brings no other and no lost write.

#include <filesystem>
#include <map>
#include <random>

#include <gmock/gmock.h>

#include "frontend/base/diagnostics/spelling.h"
#include "frontend/syntax/lex/lexer.h"
#include "frontend/tests/compiled.h"

namespace sprout {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

// The errors and lost writes, and the warnings of the kind `also`, counted by kind and line.
using Problems = std::map<std::pair<std::string_view, std::uint32_t>, int>;

Problems problemsOf(const Compiled& compiled, Diag also) {
  Problems problems;
  for (const Diagnostic* each : compiled.compiler->diagnostics().sorted()) {
    const bool counts = severityOf(each->kind) == Severity::Error ||
                        each->kind == Diag::UnseenChange || each->kind == also;
    if (!counts || !each->span) continue;
    ++problems[{nameOf(each->kind), compiled.sources().position(each->span.begin).line}];
  }
  return problems;
}

std::string applied(const Suggestion& suggestion, const SourceMap& sources) {
  const SourceFile& file = sources.file(sources.fileAt(suggestion.edits.front().span.begin));
  std::string text(file.text);
  for (const auto& edit : std::vector(suggestion.edits.rbegin(), suggestion.edits.rend())) {
    text.replace(edit.span.begin - file.start, edit.span.end - edit.span.begin, edit.text);
  }
  return text;
}

// Tries each suggestion on its own, and returns how many there were.
int expectSuggestionsWork(const std::string& text, const std::string& path = "test.spr") {
  const Compiled before(text, path);
  int count = 0;
  for (const Diagnostic* diagnostic : before.compiler->diagnostics().sorted()) {
    for (const Suggestion& suggestion : diagnostic->suggestions) {
      if (suggestion.edits.empty()) continue;
      ++count;
      const auto [file, line, column] = before.sources().position(diagnostic->span.begin);
      const std::string& edited = before.sources().file(file).path;
      const std::string fixed = applied(suggestion, before.sources());
      const Compiled after(edited == path ? fixed : text, path, [&](const std::string& name) {
        return name == edited ? FileContents{fixed} : readTestFile(name);
      });
      Problems allowed = problemsOf(before, diagnostic->kind);
      --allowed[{nameOf(diagnostic->kind), line}];
      for (const auto& [problem, times] : problemsOf(after, diagnostic->kind)) {
        EXPECT_LE(times, allowed[problem])
            << edited << ':' << line << ": after \"" << suggestion.text << "\", line "
            << problem.second << " has " << problem.first
            << "\nbefore: " << before.sources().text(before.sources().line(file, line));
      }
    }
  }
  return count;
}

std::vector<fs::path> corpusFiles(std::string_view folder) {
  std::vector<fs::path> paths;
  for (const auto& entry : fs::recursive_directory_iterator(fs::path(SPROUT_SOURCE_DIR) / folder)) {
    if (entry.path().extension() == ".spr") paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

TEST(Advice, EverySuggestionInTheCorpusWorks) {
  int count = 0;
  for (const fs::path& path : corpusFiles("corpus")) {
    const std::string text = *readTestFile(path).text;
    const bool isModule = path.stem() != "main" && text.find("fn main") == std::string::npos;
    // The cases of the limits are slow by design.
    const bool isSlow =
        path.parent_path().filename() == "scale" || path.stem().string().starts_with("limit_");
    if (text.find("//~") != std::string::npos && !isModule && !isSlow)
      count += expectSuggestionsWork(text, path);
  }
  EXPECT_GT(count, 50);
}

// Valid programs, each with one `mut`, `&mut` or `self.` left out.
TEST(Advice, SuggestionsRepairDamagedPrograms) {
  std::mt19937 random(7);
  int count = 0;
  for (const fs::path& path : corpusFiles("corpus/language")) {
    const std::string text = *readTestFile(path).text;
    if (text.size() > 4'000 || text.find("mod ") != std::string::npos) continue;
    Diagnostics ignored;
    const std::vector<syntax::Token> tokens = syntax::lex({"", text, 1}, ignored).tokens;
    std::vector<Span> cuts;
    for (std::size_t index = 1; index + 1 < tokens.size(); ++index) {
      using enum syntax::TokenKind;
      const syntax::Token& token = tokens[index];
      if (token.kind == Mut) {
        cuts.push_back(
            (tokens[index - 1].kind == Amp ? tokens[index - 1] : token).span.to(token.span));
      } else if (token.kind == SelfValue && tokens[index + 1].kind == Dot) {
        cuts.push_back(token.span.to(tokens[index + 1].span));
      }
    }
    if (cuts.empty()) continue;
    const Span cut = cuts[random() % cuts.size()];
    count +=
        expectSuggestionsWork(std::string(text).erase(cut.begin - 1, cut.end - cut.begin), path);
  }
  EXPECT_GT(count, 30);
}

// The program after its first suggested edit, or "" if there is none.
std::string afterFirstSuggestion(const std::string& text) {
  const Compiled compiled(text);
  for (const Diagnostic* diagnostic : compiled.compiler->diagnostics().sorted()) {
    for (const Suggestion& suggestion : diagnostic->suggestions) {
      if (!suggestion.edits.empty()) return applied(suggestion, compiled.sources());
    }
  }
  return "";
}

constexpr std::string_view kDefinitions =
    "\nenum E { Int(i64), Neg(E), Not(E) } struct P { count: i64 } fn bump(n: &mut i64) { n += 1; "
    "} "
    "fn fold(e: &mut E) { e = E::Int(0); } fn main() {}";

TEST(Advice, EditsDoWhatWasMeant) {
  constexpr std::pair<std::string_view, std::string_view> kCases[] = {
      {"fn f(e: &mut E) { match e { E::Neg(a) => fold(a), _ => {} } }",
       "match &mut e { E::Neg(a) => fold(&mut a),"},
      {"fn f(e: &mut E) { match e { E::Neg(mut a) => fold(a), _ => {} } }",
       "match &mut e { E::Neg(a) => fold(&mut a),"},
      {"fn f(g: [[i64]]) -> [[i64]] { for r in g { for n in r { n += 1; } } g }",
       "f(mut g: [[i64]]) -> [[i64]] { for r in &mut g { for n in &mut r {"},
      {"fn f(g: &mut [[i64]]) { let row = g[0]; row.push(1); }", "let row = &mut g[0];"},
      {"fn f(g: &mut [[i64]]) -> [i64] { let row = g[0]; row.push(1); row }",
       "let mut row = g[0];"},
      {"fn f() -> i64 { let n = 1; bump(n); n }", "let mut n = 1; bump(&mut n);"},
      {"fn f(e: E) -> E { match e { E::Neg(a) | E::Not(a) => { fold(&mut a); a } _ => e } }",
       "E::Neg(mut a) | E::Not(mut a)"},
      {"impl P { fn next(self) -> P { self.count += 1; self } }", "fn next(mut self)"},
      {"impl P { fn f(self) -> P { P { count } } }", "P { count: self.count }"},
      {"fn f(cuont: i64) -> P { P { cuont } }", "P { count: cuont }"},
      {"fn f(cuont: i64) -> P { P { count } }", "P { count: cuont }"},
      {"fn f(p: P) -> i64 { let P { cuont } = p; cuont }", "P { count: cuont }"},
      {"fn f(r#type: i64) -> i64 { tyep }", "{ r#type }"},
      {"fn f() -> [i64] { vec!(1, 2) }", "{ [1, 2] }"},
      {"fn f(n: i64) -> i64 { return&n; }", "return n;"},
      {"fn f(n: i64) -> i64 { n\u00A0+\u00A01 }", "n + 1"},
      {"fn f(n: i64) { match n { 1 or 2 => {} _ => {} } }", "1 | 2"},
      {"fn f(r: &mut Range) { for n in r { print!(\"{n}\"); } }", "for n in &mut r {"},
      {"fn f() { (0..3).windows(2); }", "(0..3).to_array().windows(2)"}};
  for (const auto& [source, fixed] : kCases) {
    const std::string text = std::string(source).append(kDefinitions);
    EXPECT_THAT(afterFirstSuggestion(text), HasSubstr(fixed)) << source;
    expectSuggestionsWork(text);
  }
}

TEST(Advice, IsInWordsAloneWhereAnEditWouldBeWrong) {
  constexpr std::pair<std::string_view, std::string_view> kCases[] = {
      {"fn f(n: i64) { n += 1; }", "make this a `&mut` parameter"},
      {"impl P { fn f(self) { self.count += 1; } }", "take `&mut self`"},
      {"fn f(m: Map<i64, i64>) { for n in m.values() { n += 1; } }", "`map[key]`"},
      {"fn f(e: &mut E) { if let E::Neg(a) = e { fold(a); print!(\"{e}\"); } }",
       "if let … = &mut e"},
      {"fn f(&mut n: i64) -> i64 { n }", "before a parameter's type"},
      {"fn f() { bump(1); }", "needs a place"},
      {"impl P { fn f() -> i64 { count } }", "which this function does not take"},
      {"impl P { fn f(self) { println!(\"{count}\"); } }", "as an argument"},
      {"impl P { fn f(self) { count = 1; } }", "reached through `self`"},
      {"fn f(xs: [i64]) -> f64 { 2-1 }", "`2.0`"},
      {"fn f(x: f64) -> f64 { 2 * x }", "`2.0` for `2`"},
      {"fn f(mut xs: [i64]) { xs.len = 0; }", "call it"},
      {"trait T { fn f(self) -> i64 { abs(1) } }", "this is a method"},
      {"use std::jsn; fn f() { jsn::encode(1); }", "did you mean `json`?"},
      {"fn f() -> u64 { 2.pow(63) - 1 }", "`2u64`"},
      {"fn f(a: i32) -> i64 { a * a }", "cast the operands"},
      {"fn f(mut n: i64) -> i64 { let m = n++; m }", "a statement of its own"},
      {"fn f(n: i64) -> bool { 1 < n > 0 }", "join two comparisons"},
      {"fn f(n: i64) -> bool { not n == 1 }", "`!(…)`"},
      {"fn f(n: i64) { println!(n, n); }", "must be a string literal"},
      {"fn f(o: Option<i64>) { if let Some(ref mut n) = o { n += 1; } }", "match &mut"},
      {"fn f()\nfn g() {}", "expected `{`"},
      {"struct S { let n: i64 }", "expected a name"},
      {"fn f() { (0..i64::MAX).chunks(3); }", "builds one of all the elements"},
      {"fn f(s: Set<i64>) { s.sort(); }", "has no method `sort`"},
      {"fn f(xs: [i64]) { xs.push; }", "call it"},
      {"fn f(xs: [i64]) { xs.psh(1); }", "must then be a `mut` place"},
      {"fn f(n: i64) { n.checked_isqrt(); }", "has no method"},
      {"fn f(s: String) { s.split_inclusive(\".\"); }", "has no method"},
      {"use ordmap::OrdMap;", "--extern ordmap=FILE"},
      {"mod m { struct Key; } fn f(k: Key) {}", "`pub`, and import it"},
      {"fn f() { for x in [] {} }", "in a `let` with a type"},
      {"trait T { fn f(self) { print!(\"{self}\"); } }", "make `Show` a supertrait"},
      {"fn f(p: P) { let P { count } = p; }", "`count: _`"},
      {"trait G { fn g<T: Ord>(self, by: &mut T); } impl<T> G for [T] {}",
       "`fn g<T2: Ord>(self, by: &mut T2)`"}};
  for (const auto& [source, advice] : kCases) {
    const std::string text = std::string(source).append(kDefinitions);
    EXPECT_EQ(afterFirstSuggestion(text), "");
    EXPECT_THAT(Compiled(text).render({}), HasSubstr(advice));
  }
}

TEST(Advice, TakesNoRustNameForAMisspelling) {
  for (const std::string_view name :
       {"checked_rem", "splitn", "BTreeMap", "writeln", "MIN_POSITIVE"})
    EXPECT_TRUE(isRustName(name)) << name;
  for (const std::string_view name : {"checked", "lenght", ""})
    EXPECT_FALSE(isRustName(name)) << name;
  EXPECT_THAT(Compiled("fn main() { [1].partition(|n| n > 0); }").render({}),
              Not(HasSubstr("position")));
  EXPECT_THAT(Compiled("fn main() { [1].positon(|n| n > 0); }").render({}), HasSubstr("position"));
}

}  // namespace
}  // namespace sprout
