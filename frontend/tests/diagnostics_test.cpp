#include <gmock/gmock.h>

#include "frontend/base/diagnostics/render/render.h"
#include "frontend/base/diagnostics/spelling.h"

namespace sprout {
namespace {

class Rendering : public testing::Test {
 protected:
  void addFile(const std::string& path, const std::string& text) {
    file_ = sources_.add(path, text);
  }
  // The first place in the last file that has this text.
  Span find(std::string_view text) const {
    const SourceFile& file = sources_.file(file_);
    const SourceOffset begin = file.start + file.text.find(text);
    return {begin, static_cast<SourceOffset>(begin + text.size())};
  }
  Diagnostic& error(Span span) { return diagnostics_.report(Diag::UnexpectedToken, span, "wrong"); }
  std::string render(const RenderOptions& options = {}) const {
    return '\n' + renderDiagnostics(diagnostics_, sources_, options);
  }

 private:
  SourceMap sources_;
  Diagnostics diagnostics_;
  FileId file_;
};

TEST_F(Rendering, HangsLabelsBelowTheirMarks) {
  addFile("a.spr", "let x: bool = one + two;\n");
  error(find("two"))
      .label(find("two"), "this")
      .label(find("bool"), "wanted")
      .label(find("one"), "other")
      .note("why")
      .suggest("try", find("two"), "three");
  EXPECT_EQ(render(), R"(
error: wrong
 --> a.spr:1:21
  |
1 | let x: bool = one + two;
  |        ----   ---   ^^^ this
  |        |      |
  |        |      other
  |        wanted
  |
  = note: why
  = help: try
  |
1 | let x: bool = one + three;
  |                     ~~~~~
)");
}

TEST_F(Rendering, ShowsEachEditOfASuggestion) {
  addFile("a.spr", "match e {\n  Neg(a) => fold(b)\n}\n");
  error(find("b")).suggest(
      "try",
      {{find("b"), "&mut a"}, Edit::before(find("e {"), "&mut "), Edit::after(find("Neg"), "ate")});
  EXPECT_THAT(render(), testing::EndsWith(R"(
  = help: try
  |
1 | match &mut e {
  |       +++++
2 |   Negate(a) => fold(&mut a)
  |      +++            ~~~~~~
)"));
  const std::string json = render({ErrorFormat::Json});
  EXPECT_THAT(json, testing::HasSubstr(R"("byte_start":6,"byte_end":28},"replacement":)"
                                       R"("&mut e {\n  Negate(a) => fold(&mut a","edits":[)"));
  EXPECT_THAT(json, testing::HasSubstr(R"("byte_start":15,"byte_end":15},"replacement":"ate"})"));
}

TEST_F(Rendering, BracketsASpanOfSeveralLines) {
  addFile("a.spr", "\n\n\n\n\n\nlet x = if a {\n    1\n    2\n    3\n    4\n    5\n};\n");
  error(find("if").to(find("}"))).label(find("if").to(find("}")), "all this");
  error(find("1").to(find("2")));
  EXPECT_EQ(render(), R"(
error: wrong
  --> a.spr:7:9
   |
 7 |   let x = if a {
   |  _________^
 8 | |     1
...
12 | |     5
13 | | };
   | |_^ all this

error: wrong
 --> a.spr:8:5
  |
8 | /     1
9 | |     2
  | |_____^
)");
}

TEST_F(Rendering, ShowsALabelInAnotherFile) {
  addFile("lib.spr", "fn f() {}");
  const Span definition = find("f()");
  addFile("a.spr", "f(1)");
  error(find("1")).label(definition, "defined here");
  EXPECT_EQ(render(), R"(
error: wrong
 --> a.spr:1:3
  |
1 | f(1)
  |   ^
  |
 ::: lib.spr:1:4
  |
1 | fn f() {}
  |    --- defined here
)");
}

TEST_F(Rendering, CountsCharactersAndAlignsByWidth) {
  addFile("a.spr", "\xEF\xBB\xBF\t\"日本\x1b\" + oops\r\n");
  error(find("oops"));
  EXPECT_EQ(render(), R"(
error: wrong
 --> a.spr:1:10
  |
1 |     "日本␛" + oops
  |               ^^^^
)");
}

TEST_F(Rendering, CutsALongLineAroundEachMark) {
  std::string accents;
  for (int count = 0; count < 5000; ++count) accents += "é";
  addFile("a.spr", "first " + accents + " second " + accents);
  error(find("second")).label(find("first"), "before");
  const std::string text = render();
  EXPECT_LT(text.size(), 700);
  EXPECT_THAT(text, testing::HasSubstr("a.spr:1:5008"));
  EXPECT_THAT(text, testing::HasSubstr("é...\n  | ----- before\n1 | ...é"));
  EXPECT_THAT(text, testing::HasSubstr("|" + std::string(1 + 3 + 23 + 1, ' ') + "^^^^^^\n"));
  EXPECT_THAT(text, testing::Not(testing::HasSubstr("\uFFFD")));
}

TEST_F(Rendering, HasFormatsForPrograms) {
  addFile("a\xFF\n.spr", "é x");
  error(find("x")).note("\"quoted\"").help("advice");
  error({});
  EXPECT_EQ(render({ErrorFormat::Short}), "\nerror: wrong\na\uFFFD␊.spr:1:3: error: wrong\n");
  EXPECT_EQ(render({ErrorFormat::Json}),
            "\n"
            R"({"severity":"error","kind":"UnexpectedToken","message":"wrong","span":null,)"
            R"("labels":[],"notes":[],"suggestions":[]})"
            "\n"
            R"({"severity":"error","kind":"UnexpectedToken","message":"wrong","span":{"file":)"
            "\"a\uFFFD\\n.spr\""
            R"(,"line":1,"column":3,"end_line":1,"end_column":4,"byte_start":3,"byte_end":4},)"
            R"("labels":[],"notes":["\"quoted\""],)"
            R"("suggestions":[{"text":"advice","span":null,"replacement":null,"edits":[]}]})"
            "\n");
}

TEST_F(Rendering, ColoursOnlyWhenAsked) {
  addFile("a.spr", "x");
  error(find("x"));
  EXPECT_THAT(render({.color = true}), testing::HasSubstr("\x1b[1;31m^\x1b[0m"));
  EXPECT_THAT(render(), testing::Not(testing::HasSubstr("\x1b")));
}

TEST(Spelling, SuggestsOnlyWhatIsClose) {
  const std::string_view names[] = {"length", "push", "pop", "Point", "y"};
  EXPECT_EQ(closestName("lenght", names), "length");
  EXPECT_EQ(closestName("psh", names), "push");
  EXPECT_EQ(closestName("POINT", names), "Point");
  EXPECT_EQ(closestName("x", names), std::nullopt);
  EXPECT_EQ(closestName("width", names), std::nullopt);
}

}  // namespace
}  // namespace sprout
