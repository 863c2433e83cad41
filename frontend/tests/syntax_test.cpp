#include <random>

#include <gmock/gmock.h>

#include "frontend/tests/parsed.h"

namespace sprout::syntax {
namespace {

using testing::HasSubstr;

// The printed tree of a function's block, with each level in brackets instead of indented.
std::string shapeOf(const std::string& block) {
  const Parsed parsed("fn f() { " + block + " }");
  if (parsed.diagnostics.hasErrors()) return parsed.errors();
  std::istringstream lines(parsed.tree());
  std::string shape;
  std::size_t depth = 2;
  for (std::string line; std::getline(lines, line);) {
    const std::size_t next = line.find_first_not_of(' ') / 2;
    if (next < 2) continue;
    shape += next > depth ? "[" : shape.empty() ? "" : std::string(depth - next, ']') + ", ";
    line.erase(0, 2 * next);
    for (const std::string_view noise : {"Path ", "Literal ", "Binary "}) {
      if (line.starts_with(noise)) line.erase(0, noise.size());
    }
    shape += line;
    depth = next;
  }
  return shape + std::string(depth - 2, ']');
}

void forEachNode(Node node, const std::function<void(Node)>& visit) {
  visit(node);
  forEachChild(node, [&](Node child) { forEachNode(child, visit); });
}

TEST(Parser, FollowsRustsPrecedence) {
  EXPECT_EQ(shapeOf("a - b - c * d"), "-[-[a, b], *[c, d]]");
  EXPECT_EQ(shapeOf("a || b && c == d | e ^ f & g << h + i"),
            "||[a, &&[b, ==[c, |[d, ^[e, &[f, <<[g, +[h, i]]]]]]]]");
  EXPECT_EQ(shapeOf("-a.b as T * c"), "*[Cast[Unary -[Field b[a]], PathType T], c]");
  EXPECT_EQ(shapeOf("a = b += c..d || e"), "Assign =[a, Assign +=[b, Range _.._[c, ||[d, e]]]]");
  EXPECT_EQ(shapeOf("&mut a[0]?"), "Mut[Try[Index[a, 0]]]");
  EXPECT_EQ(shapeOf("|x| x + 1"), "Closure (_)[NamePattern x, +[x, 1]]");
}

TEST(Parser, EndsAStatementAfterABlock) {
  EXPECT_EQ(shapeOf("if a {} -1"), "Statement[If[a, Block]], Unary -[1]");
  EXPECT_EQ(shapeOf("{ a } (b)"), "Statement[Block[a]], Paren[b]");
  EXPECT_EQ(shapeOf("match a {}.b + 1"), "+[Field b[Match[a]], 1]");
  EXPECT_EQ(shapeOf("for i in 0.. {}"), "For[NamePattern i, Range _..[0], Block]");
  EXPECT_EQ(shapeOf("if a { b } else if c {}"), "If[a, Block[b], If[c, Block]]");
}

TEST(Parser, SplitsAndJoinsMarksByContext) {
  EXPECT_EQ(shapeOf("t.0.1"), "Field 1[Field 0[t]]");
  EXPECT_EQ(shapeOf("1..2"), "Range _.._[1, 2]");
  EXPECT_EQ(shapeOf("1.max(2.)"), "MethodCall max[1, 2.]");
  EXPECT_EQ(shapeOf("let a: A<B<C>>= b;"),
            "Let[NamePattern a, PathType A<_>[PathType B<_>[PathType C]], b]");
  EXPECT_EQ(shapeOf("<[T] as Show>::show"), "<_ as Show>::show[ArrayType[PathType T]]");
  EXPECT_EQ(shapeOf("|a||b| a"), "Closure (_)[NamePattern a, Closure (_)[NamePattern b, a]]");
  EXPECT_EQ(shapeOf("'a: loop { break 'a 'b' }"), "Loop 'a[Block[Break 'a[char \"b\"]]]");
}

TEST(Parser, DecodesLiterals) {
  EXPECT_EQ(shapeOf("(0xff_u8, 0o17, 0b101, 0x1f32, 1f32, 2.5e-3_f64, 1E+9)"),
            "Tuple[255u8, 15, 5, 7986, 1f32, 2.5e-3f64, 1E+9]");
  EXPECT_EQ(shapeOf("(18446744073709551615, 18446744073709551616u64)"),
            "Tuple[18446744073709551615, too large u64]");
  EXPECT_EQ(shapeOf(R"(("\x41\u{e9}\t\\", r#"a"\n"#, b'\xff', '\'', r#type))"),
            R"(Tuple["Aé\t\\", "a\"\\n", byte 255, char "'", type])");
  EXPECT_EQ(shapeOf("\"a\\\n   b\r\nc\""), R"("ab\nc")");
}

TEST(Parser, TakesFormatStringsApart) {
  EXPECT_EQ(shapeOf(R"(format!("{{{}}} {x:é^+08.3?}{:w$.p$x}", a, b))"),
            R"(Macro format! "{" {0} "} " {2:é^+08.3?} {1:3$.4$x}[a, b, x, w, p])");
  EXPECT_EQ(shapeOf(R"(assert_eq!(a, b, "{:}>4}", c,))"), "Macro assert_eq! {0:}>4}[a, b, c]");
}

TEST(Parser, FindsAFormatVariableBehindEscapes) {
  const Parsed parsed("fn f() { print!(\"\\u{e9}\\n\r\n{name}\") }");
  std::vector<std::string_view> paths;
  forEachNode(parsed.file.items[0], [&](Node node) {
    const auto* expr = std::get_if<const Expr*>(&node);
    if (expr != nullptr && (*expr)->as<PathExpr>())
      paths.push_back(parsed.sources.text(spanOf(node)));
  });
  EXPECT_THAT(paths, testing::ElementsAre("name"));
}

TEST(Parser, KeepsDocComments) {
  const Parsed parsed("// Not this.\n/// One.\n/// Two.\n#[test]\nfn f() {}\nfn g() {}");
  EXPECT_EQ(parsed.sources.text(parsed.file.items[0]->doc), "/// One.\n/// Two.");
  EXPECT_FALSE(parsed.file.items[1]->doc);
}

TEST(Parser, NestsUpToTheLimit) {
  const auto nested = [](const char* open, const char* middle, const char* close,
                         std::size_t depth) {
    return repeated(open, depth) + middle + repeated(close, depth);
  };
  for (const std::size_t depth : {kMaxNesting, kMaxNesting + 1, std::size_t{100'000}}) {
    for (const std::string& text : {"const A: T = " + nested("(", "1", ")", depth) + ";",
                                    "type A = " + nested("B<", "C", ">", depth) + ";",
                                    "type A = " + nested("fn() -> ", "C", "", depth) + ";",
                                    "fn f(" + nested("a @ ", "b", "", depth) + ": T) {}"}) {
      const Parsed parsed(text);
      EXPECT_EQ(parsed.diagnostics.errorCount(), depth > kMaxNesting ? 1 : 0) << text.substr(0, 30);
      if (depth > kMaxNesting) EXPECT_THAT(parsed.errors(), HasSubstr("limit of 1,000"));
    }
  }
}

TEST(Parser, ChainsAreNotNesting) {
  for (const char* link : {" + 1", ".f()", " else if a {}", " as T", "[0]"}) {
    EXPECT_EQ(Parsed("const A: T = if a {}" + repeated(link, 100'000) + ";").errors(), "");
  }
}

TEST(Lexer, NamesOtherEncodings) {
  using namespace std::string_literals;
  EXPECT_THAT(Parsed("\xFF\xFE"
                     "f\0n\0"s)
                  .errors(),
              HasSubstr("is UTF-16"));
  EXPECT_THAT(Parsed("\0f\0n"s).errors(), HasSubstr("is UTF-16"));
  EXPECT_THAT(Parsed("// a\rfn main() {}\r").errors(), HasSubstr("end in CR alone"));
  EXPECT_THAT(Parsed("\xFF\xFE\0\0f\0\0\0"s).errors(), HasSubstr("is UTF-32"));
  EXPECT_THAT(Parsed("\x7F"
                     "ELF\x02\0\0"s)
                  .errors(),
              HasSubstr("is binary"));
  EXPECT_THAT(Parsed(repeated("// é\n", 40) + "// caf\xE9").errors(),
              testing::AllOf(HasSubstr("a.spr:41:7"), HasSubstr("Latin-1")));
}

TEST(SyntaxOfTheCorpus, DoesNotDependOnHowAFileIsSaved) {
  for (const auto& [path, text] : validSources()) {
    if (text.starts_with("#!") || text.starts_with("\xEF") ||
        text.find('\r') != std::string::npos) {
      continue;
    }
    std::string saved = "\xEF\xBB\xBF#!/usr/bin/env sprout\r\n";
    for (const char c : text) saved += c == '\n' ? "\r\n" : std::string(1, c);
    const Parsed parsed(saved);
    EXPECT_EQ(parsed.errors() + parsed.tree(), Parsed(text).tree()) << path;
  }
}

TEST(SyntaxOfTheCorpus, IsTheSameWhenBodiesAreDeferred) {
  std::vector<SampleSource> sources = validSources();
  sources.push_back({"braces in literals", R"(fn f() { ['}', 'é','{', '\'', '"']; 'a: loop {}
    "\"}"; r#"}"\"#; b"}"; /* } /* } */ } */ 1 / 2 // }
  } fn g(h: fn()) {} struct S { f: fn() })"});
  for (const auto& [path, text] : sources) {
    const Parsed deferred(text, Bodies::Defer);
    for (const Item* item : deferred.file.items) {
      forEachNode(item, [&](Node node) {
        const auto* inner = std::get_if<const Item*>(&node);
        const auto* function = inner != nullptr ? (*inner)->as<FunctionItem>() : nullptr;
        if (function != nullptr && function->body != nullptr)
          parsedBody(deferred.context, *function);
      });
    }
    EXPECT_EQ(deferred.errors() + deferred.tree(), Parsed(text).tree()) << path;
  }
}

// Checks what the checker relies on: spans nest, ids are dense, and errors are flagged.
void expectSoundTree(const Item& item) {
  const auto* function = item.as<FunctionItem>();
  const auto* constant = item.as<ConstItem>();
  const Body* body = function != nullptr ? function->body : constant ? constant->body : nullptr;
  std::vector<std::uint32_t> exprs;
  std::vector<std::uint32_t> patterns;
  const std::function<void(Node)> visit = [&](Node parent) {
    forEachChild(parent, [&](Node child) {
      if (body != nullptr && !body->hasErrors) EXPECT_TRUE(spanOf(parent).contains(spanOf(child)));
      if (const auto* inner = std::get_if<const Item*>(&child)) return expectSoundTree(**inner);
      if (const auto* expr = std::get_if<const Expr*>(&child)) exprs.push_back((*expr)->id.index);
      if (const auto* pattern = std::get_if<const Pattern*>(&child)) {
        patterns.push_back((*pattern)->id.index);
      }
      if (const auto* statement = std::get_if<const Stmt*>(&child)) {
        EXPECT_TRUE(body->hasErrors || !(*statement)->as<ErrorStmt>());
      }
      visit(child);
    });
  };
  visit(&item);
  if (body == nullptr || body->hasErrors) return;
  for (auto [ids, count] : {std::pair(&exprs, body->exprCount), {&patterns, body->patternCount}}) {
    std::ranges::sort(*ids);
    EXPECT_EQ(std::ranges::adjacent_find(*ids), ids->end());
    EXPECT_EQ(ids->size(), count);
    EXPECT_TRUE(ids->empty() || ids->back() < count);
  }
}

TEST(SyntaxOfTheCorpus, HasSoundTrees) {
  for (const auto& [path, text] : validSources()) {
    SCOPED_TRACE(path);
    const Parsed parsed(text);
    for (const Item* item : parsed.file.items) expectSoundTree(*item);
  }
}

TEST(Recovery, SurvivesEveryPrefix) {
  const std::string text = R"(#[test] pub(crate) fn f<T: ?Copy>(a: &mut [T]) -> ! where T: Eq {
    /* é */ 'a: for S { x, .. } in r#"x"# { print!("{x:>3}\n", b'\x00', '\u{41}', 1.5e-3) } })";
  for (std::size_t length = 1; length < text.size(); ++length) {
    EXPECT_NE(Parsed(text.substr(0, length)).errors(), "") << length;
  }
}

TEST(Recovery, OneSlipMostlyGivesOneMessage) {
  std::mt19937 random(1);
  std::size_t rejected = 0;
  std::size_t single = 0;
  for (const auto& [path, text] : validSources()) {
    if (text.size() > 3000) continue;
    const SourceFile file{path, text, 1};
    Diagnostics none;
    const std::vector<Token> tokens = lex(file, none).tokens;
    for (int round = 0; round < 6; ++round) {
      const Span removed = tokens[random() % tokens.size()].span;
      const Span added = tokens[random() % tokens.size()].span;
      std::string broken = text;
      broken.replace(
          removed.begin - 1, round % 3 == 0 ? 0 : removed.end - removed.begin,
          round % 3 == 1 ? " " : ' ' + text.substr(added.begin - 1, added.end - added.begin) + ' ');
      SCOPED_TRACE(broken);
      const Parsed parsed(broken);
      for (const Item* item : parsed.file.items) expectSoundTree(*item);
      EXPECT_EQ(renderDiagnostics(parsed.diagnostics, parsed.sources, {.warnings = false}).empty(),
                parsed.errors().empty());
      rejected += parsed.diagnostics.hasErrors() ? 1 : 0;
      single += parsed.diagnostics.errorCount() == 1 ? 1 : 0;
    }
  }
  EXPECT_GT(rejected, 1000);
  EXPECT_GT(single, rejected * 97 / 100);
}

}  // namespace
}  // namespace sprout::syntax
