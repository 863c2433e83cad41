// `sprout lsp`, fed whole sessions on stdin and driven by Neovim.

#include <map>

#include <nlohmann/json.hpp>

#include "difftest/tests/sandbox.h"

namespace sprout::driver {
namespace {

using Json = nlohmann::json;
using Names = std::vector<std::string>;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;

constexpr std::string_view kShapesMain = R"(mod geo;
use geo::{Area, Shape, Shape::Dot as Speck};

/// Where it is.
struct Point { x: i64, y: i64 }

fn largest<T: Area>(all: [T]) -> f64 { all.map(T::area).max().unwrap() }

fn main() {
    let x = 1;
    let mut point = Point { x, y: 2 };
    point.x += 1;
    let Point { mut y, .. } = point;
    y += x;
    println!("🌱 {y} {}", largest([Shape::Circle(1.0), Speck]) + Speck.area());
}
)";
constexpr std::string_view kShapesGeo = R"(pub enum Shape { Dot, Circle(f64) }
pub trait Area {
    /// In square metres.
    fn area(self) -> f64;
}
impl Area for Shape {
    fn area(self) -> f64 { match self { Self::Dot => 0.0, Shape::Circle(r) => 3.0 * r * r } }
}
)";

class LanguageServer : public difftest::Sandbox {
 protected:
  LanguageServer() {
    initialize(R"({"hover": {"contentFormat": ["markdown"]},
                   "codeAction": {"codeActionLiteralSupport": {}},
                   "documentSymbol": {"hierarchicalDocumentSymbolSupport": true}})"_json);
  }

  // Starts the session afresh.
  void initialize(const Json& capabilities) {
    input_.clear();
    request("initialize", {{"capabilities", {{"textDocument", capabilities}}}});
  }

  std::string uri(const std::string& name) const { return "file://" + path(name); }
  void sendBytes(const std::string& body) {
    input_ += fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
  }
  void notify(const std::string& method, const Json& params) {
    sendBytes(Json{{"method", method}, {"params", params}}.dump(-1, ' ', false,
                                                                Json::error_handler_t::replace));
  }
  void request(const std::string& method, const Json& params) {
    sendBytes(Json{{"id", ++lastId_}, {"method", method}, {"params", params}}.dump());
  }
  void open(const std::string& name, std::string_view text) {
    notify("textDocument/didOpen", {{"textDocument", {{"uri", uri(name)}, {"text", text}}}});
  }
  void ask(const std::string& method, const std::string& name, const Json& position,
           Json params = {}) {
    params["textDocument"] = {{"uri", uri(name)}};
    params["position"] = position;
    request("textDocument/" + method, params);
  }

  // Runs a server on all that has been sent so far, and gives its messages.
  std::vector<Json> replies() {
    write("input", input_);
    const difftest::Ran ran = shell("sprout lsp < input");
    status_ = ran.status;
    EXPECT_EQ(ran.err, "");
    std::vector<Json> messages;
    for (std::size_t next = 0; next < ran.out.size();) {
      const std::size_t body = ran.out.find("\r\n\r\n", next) + 4;
      const std::size_t length = std::stoul(ran.out.substr(next + 16, 12));
      messages.push_back(Json::parse(ran.out.substr(body, length)));
      next = body + length;
    }
    return messages;
  }

  static Json positionAt(std::string_view text, std::size_t offset) {
    const std::string_view before = text.substr(0, offset);
    int units = 0;
    for (const unsigned char byte : before.substr(before.rfind('\n') + 1)) {
      units += byte >= 0xF0 ? 2 : (byte & 0xC0) == 0x80 ? 0 : 1;
    }
    return {{"line", std::count(before.begin(), before.end(), '\n')}, {"character", units}};
  }

  // Asks about the first place in the main file that has this text.
  Json aboutShapes(const std::string& method, std::string_view text, const Json& params = {}) {
    write("geo.spr", kShapesGeo);
    open("main.spr", kShapesMain);
    ask(method, "main.spr", positionAt(kShapesMain, kShapesMain.find(text)), params);
    const Json reply = replies().back();
    return reply.contains("error") ? reply["error"]["message"] : reply["result"];
  }

  // "main.spr:3:4", counting from 0 as the protocol does.
  static std::string brief(const std::string& uri, const Json& range) {
    return fmt::format("{}:{}:{}", difftest::fileNameOf(uri), range["start"]["line"].dump(),
                       range["start"]["character"].dump());
  }
  Names references(std::string_view text) {
    Names places;
    for (const Json& each : aboutShapes("references", text))
      places.push_back(brief(each["uri"], each["range"]));
    return places;
  }
  Names renamed(std::string_view text, const std::string& name) {
    const Json result = aboutShapes("rename", text, {{"newName", name}});
    if (result.is_string()) return {result};
    Names edits;
    for (const auto& file : result["changes"].items()) {
      for (const Json& edit : file.value()) {
        edits.push_back(fmt::format("{} {}", brief(file.key(), edit["range"]),
                                    edit["newText"].get<std::string>()));
      }
    }
    return edits;
  }
  // The cursor is at the `$` of a function's unfinished code.
  Names completions(const std::string& code) {
    std::string text =
        fmt::format("{}fn f(p: Point, names: [String]) {{\n    {}\n    let after = 0;\n}}\n",
                    kShapesMain, code);
    const std::size_t cursor = text.find('$');
    write("geo.spr", kShapesGeo);
    open("main.spr", text.erase(cursor, 1));
    ask("completion", "main.spr", positionAt(text, cursor));
    const Json reply = replies().back();
    Names labels;
    for (const Json& item : reply["result"]) labels.push_back(item["label"]);
    return labels;
  }
  // Where the editor shows diagnostics in the end.
  Names marks() {
    std::map<std::string, Json> byUri;
    for (const Json& message : replies()) {
      if (message.contains("params"))
        byUri[message["params"]["uri"]] = message["params"]["diagnostics"];
    }
    Names places;
    for (const auto& [file, diagnostics] : byUri) {
      for (const Json& each : diagnostics) places.push_back(brief(file, each["range"]));
    }
    return places;
  }

  std::string& input() { return input_; }
  int status() const { return status_; }

 private:
  std::string input_;
  int lastId_ = 0;
  int status_ = 0;
};

TEST_F(LanguageServer, FollowsEditsInUtf16Units) {
  open("a.spr", "fn main() {\r\n    print!(\"🌱é{}\", nope);\r\n}");
  EXPECT_THAT(marks(), ElementsAre("a.spr:1:20"));
  const Json range = {{"start", {{"line", 1}, {"character", 20}}},
                      {"end", {{"line", 1}, {"character", 24}}}};
  notify("textDocument/didChange", {{"textDocument", {{"uri", uri("a.spr")}}},
                                    {"contentChanges", {{{"range", range}, {"text", "1"}}}}});
  EXPECT_THAT(marks(), IsEmpty());
}

TEST_F(LanguageServer, FindsTheRootOfAModuleAndPrefersUnsavedText) {
  write("my app/main.spr",
        "mod geo;\nconst ONE: i64 = 1;\nfn main() { print!(\"{}\", geo::shape::one()); }");
  write("my app/geo.spr", "pub mod shape;");
  write("my app/geo/shape.spr", "pub fn one() -> i64 { crate::ONE }");
  open("my%20app/geo/shape.spr", "pub fn uno() -> i64 { crate::ONE }");
  EXPECT_THAT(marks(), ElementsAre("main.spr:2:37"));
  notify("textDocument/didClose", {{"textDocument", {{"uri", uri("my%20app/geo/shape.spr")}}}});
  EXPECT_THAT(marks(), IsEmpty());
}

TEST_F(LanguageServer, CountsLinesAndMarksAsTheEditorDoes) {
  write("part.spr",
        "\xEF\xBB\xBF"
        "fn f() { nope }");
  open("a.spr", "\xEF\xBB\xBFmod part; fn f() { one }\n/*\r*/ fn g() { two }");
  EXPECT_THAT(marks(), ElementsAre("a.spr:0:20", "a.spr:2:12", "part.spr:0:9"));
  const Json range = {{"start", {{"line", 2}, {"character", 12}}},
                      {"end", {{"line", 2}, {"character", 15}}}};
  notify("textDocument/didChange", {{"textDocument", {{"uri", uri("a.spr")}}},
                                    {"contentChanges", {{{"range", range}, {"text", ""}}}}});
  EXPECT_THAT(marks(), ElementsAre("a.spr:0:20", "part.spr:0:9"));
}

TEST_F(LanguageServer, FindsARootHoweverItAndTheUriAreSpelt) {
  write("main.spr", "mod /* a keyword */\n r#type;\npub fn g() {}");
  for (const std::string scheme : {"file:", "FILE://localhost"}) {
    initialize({});
    notify("textDocument/didOpen",
           {{"textDocument",
             {{"uri", scheme + path("./type.spr")}, {"text", "pub fn f() { crate::g(); nope }"}}}});
    EXPECT_THAT(marks(), ElementsAre("type.spr:0:25")) << scheme;
  }
}

TEST_F(LanguageServer, ShowsTheErrorsOfEveryRootThatSharesAModuleOnce) {
  write("a.spr", "mod util;\npub fn g() {}");
  write("b.spr", "mod util;");
  open("util.spr", "pub fn f() { crate::g(); }\npub fn h() { nope }");
  EXPECT_THAT(marks(), testing::UnorderedElementsAre("util.spr:0:20", "util.spr:1:13"));
}

TEST_F(LanguageServer, RenamesInEveryRootThatSharesAModule) {
  const std::string root = "mod util;\npub fn g() { util::f(); }";
  write("b.spr", root);
  write("util.spr", "pub fn f() { crate::g(); }");
  open("a.spr", root);
  for (const int column : {7, 19}) {
    ask("rename", "a.spr", {{"line", 1}, {"character", column}}, {{"newName", "fresh"}});
    const Json changes = replies().back()["result"]["changes"];
    for (const char* file : {"a.spr", "b.spr", "util.spr"})
      EXPECT_EQ(changes.value(uri(file), Json()).size(), 1) << file << column;
  }
  ask("references", "a.spr", {{"line", 1}, {"character", 19}});
  EXPECT_EQ(replies().back()["result"].size(), 3);
  write("b.spr", root + "\nfn fresh() {}");
  ask("rename", "a.spr", {{"line", 1}, {"character", 7}}, {{"newName", "fresh"}});
  EXPECT_THAT(replies().back().dump(), HasSubstr("b.spr, that would be an error"));
}

TEST_F(LanguageServer, SendsABareClientOnlyTheOldestForms) {
  initialize({});
  EXPECT_EQ(aboutShapes("hover", "point.x")["contents"],
            Json({{"kind", "plaintext"}, {"value", "mut point: Point"}}));
  const Json symbols = aboutShapes("documentSymbol", "");
  EXPECT_EQ(symbols[1]["kind"], 5);
  EXPECT_EQ(symbols[2]["containerName"], "Point");
  for (const Json& item : aboutShapes("completion", "point.x")) EXPECT_LE(item["kind"], 18);

  open("a.spr", "fn f(n: &i64) {}\nfn f() {}");
  const Json cursor = {{"line", 0}, {"character", 8}};
  ask("codeAction", "a.spr", cursor, {{"range", {{"start", cursor}, {"end", cursor}}}});
  const Json messages = replies();
  EXPECT_EQ(messages.back()["result"], Json::array());
  EXPECT_THAT(messages.dump(), Not(HasSubstr("relatedInformation")));
}

TEST_F(LanguageServer, ShowsTypesAndDocComments) {
  const auto hover = [&](std::string_view text) -> std::string {
    return aboutShapes("hover", text)["contents"]["value"];
  };
  EXPECT_EQ(hover("point.x"), "```sprout\nmut point: Point\n```");
  EXPECT_EQ(hover("area());"), "```sprout\nfn area(self) -> f64\n```\n\nIn square metres.\n");
  EXPECT_EQ(hover("Point { x,"),
            "```sprout\nstruct Point { x: i64, y: i64 }\n```\n\nWhere it is.\n");
  EXPECT_THAT(hover("Circle"), HasSubstr("Shape::Circle(f64)"));
  EXPECT_THAT(hover("T]"), HasSubstr("T: Area"));
  EXPECT_THAT(hover("y} "), HasSubstr("mut y: i64"));
  EXPECT_THAT(hover("unwrap"), HasSubstr("fn unwrap(self) -> T"));
  EXPECT_EQ(aboutShapes("hover", "let"), nullptr);
}

TEST_F(LanguageServer, NavigatesAcrossModules) {
  const Json definition = aboutShapes("definition", "Speck]");
  EXPECT_EQ(brief(definition["uri"], definition["range"]), "geo.spr:0:17");
  EXPECT_THAT(references("area()"),
              ElementsAre("main.spr:6:50", "main.spr:14:71", "geo.spr:3:7", "geo.spr:6:7"));
  EXPECT_THAT(references("x: i64"),
              ElementsAre("main.spr:4:15", "main.spr:10:28", "main.spr:11:10"));
  EXPECT_THAT(references("T: Area"),
              ElementsAre("main.spr:6:11", "main.spr:6:26", "main.spr:6:47"));
}

TEST_F(LanguageServer, RenamesWithoutChangingTheMeaning) {
  EXPECT_THAT(renamed("x: i64", "left"),
              ElementsAre("main.spr:4:15 left", "main.spr:10:28 left: x", "main.spr:11:10 left"));
  EXPECT_THAT(renamed("y +=", "up"),
              ElementsAre("main.spr:12:16 y: mut up", "main.spr:13:4 up", "main.spr:14:18 up"));
  EXPECT_THAT(renamed("Dot", "Spot"),
              ElementsAre("geo.spr:0:17 Spot", "geo.spr:6:46 Spot", "main.spr:1:30 Spot"));
  EXPECT_THAT(renamed("x = 1", "y"), ElementsAre(HasSubstr("would hide another name")));
  EXPECT_THAT(renamed("largest", "main"), ElementsAre(HasSubstr("would be an error")));
  EXPECT_THAT(renamed("x = 1", "fn"), ElementsAre("`fn` is not a name"));
  EXPECT_THAT(renamed("unwrap", "open"), ElementsAre("`unwrap` is not defined in this program"));
}

TEST_F(LanguageServer, KnowsAssociatedTypesAndConstants) {
  constexpr std::string_view kText =
      R"(trait Source { type Item: Show; const SIZE: i64; fn get(self) -> Self::Item; }
impl Source for u8 { type Item = u8; const SIZE: i64 = 1; fn get(self) -> Self::Item { self } }
fn first<S: Source<Item = u8>>(source: S) -> (S::Item, i64) { (source.get(), S::SIZE) }
fn main() { println!("{}", first(1u8)); }
)";
  open("main.spr", kText);
  const auto about = [&](const std::string& method, std::string_view text) {
    ask(method, "main.spr", positionAt(kText, kText.find(text)));
    return replies().back()["result"];
  };
  EXPECT_THAT(about("hover", "Item, i64").dump(), HasSubstr("type Item: Show"));
  EXPECT_THAT(about("hover", "SIZE)").dump(), HasSubstr("const SIZE: i64"));
  EXPECT_THAT(about("hover", "S) ->").dump(), HasSubstr("S: Source<Item = u8>"));
  EXPECT_EQ(about("references", "Item: Show").size(), 6);
  EXPECT_EQ(about("references", "SIZE)").size(), 3);
}

TEST_F(LanguageServer, CompletesMembersInUnfinishedCode) {
  for (const char* code : {"p.$", "let a = p.$", "if p.$", "print!(\"{}\", [p.x$",
                           "for n in 0..p.$", "match 1 { _ => p.$ }"}) {
    EXPECT_THAT(completions(code), IsSupersetOf({"x", "y", "to_string"})) << code;
  }
  EXPECT_THAT(completions("names.map(|name| name.$)"), Contains("trim"));
  EXPECT_THAT(completions("names.$"), testing::AllOf(Contains("push"), Not(Contains("area"))));
  EXPECT_THAT(completions("Speck.$"), Contains("area"));
  EXPECT_THAT(completions("geo::$"), ElementsAre("Area", "Shape"));
  EXPECT_THAT(completions("match Speck { geo::Shape::$ }"), IsSupersetOf({"Circle", "Dot"}));
  EXPECT_THAT(completions("Map::$"), Contains("new"));
  EXPECT_THAT(completions("// p.$"), IsEmpty());
}

TEST_F(LanguageServer, CompletesOnlyWhatIsInScope) {
  const Names names =
      completions("{ let gone = 1; } let own = match (1, 2) { (0, other) => 0, (_, here) => $");
  EXPECT_THAT(names,
              IsSupersetOf({"here", "p", "largest", "Speck", "Some", "i64", "while", "println!"}));
  for (const char* name : {"gone", "own", "other", "after", "point", "Circle"}) {
    EXPECT_THAT(names, Not(Contains(name)));
  }
}

TEST_F(LanguageServer, OutlinesAFileAndOffersFixes) {
  const Json symbols = aboutShapes("documentSymbol", "");
  ASSERT_EQ(symbols.size(), 4);
  EXPECT_EQ(symbols[1]["children"][1]["name"], "y");

  open("a.spr", "fn f(n: &i64) -> i64 { n }");
  const Json cursor = {{"line", 0}, {"character", 8}};
  ask("codeAction", "a.spr", cursor, {{"range", {{"start", cursor}, {"end", cursor}}}});
  const Json edit = replies().back()["result"][0]["edit"]["changes"][uri("a.spr")][0];
  EXPECT_EQ(edit["newText"], "");
  EXPECT_EQ(edit["range"]["end"]["character"], 9);
}

TEST_F(LanguageServer, SurvivesMalformedMessages) {
  input() +=
      "noise\r\n\r\nContent-Length: many\r\n\r\nContent-Length: 99999999999999999999\r\n\r\n";
  for (const char* body : {"{", "", "\xFF", "[]", R"({"id":7})", R"({"id":8,"method":"nope"})",
                           R"({"id":9,"method":"textDocument/hover","params":3})",
                           R"({"method":"textDocument/didChange","params":{}})"}) {
    sendBytes(body);
  }
  ask("hover", "missing.spr", {{"line", -1}, {"character", 1'000'000}});
  request("shutdown", nullptr);
  notify("exit", nullptr);
  std::vector<int> codes;
  for (const Json& reply : replies()) codes.push_back(reply.value("/error/code"_json_pointer, 0));
  EXPECT_THAT(codes, ElementsAre(0, -32700, -32700, -32700, -32600, -32600, -32601, -32602, 0, 0));
  EXPECT_EQ(status(), 0);
}

TEST_F(LanguageServer, SurvivesEveryPrefixOfAFile) {
  for (const char* name : {"/corpus/language/rust_keywords_are_names.spr",
                           "/corpus/errors/syntax_misplaced_patterns.spr",
                           "/corpus/generics/depth_limit_flag_rejects_fifth.spr"}) {
    const std::string text = difftest::readFile(SPROUT_SOURCE_DIR + std::string(name));
    for (std::size_t length = 0; length <= text.size(); ++length) {
      open("a.spr", text.substr(0, length));
      ask(length % 4 == 0 ? "completion" : "hover", "a.spr", positionAt(text, length));
    }
  }
  const std::vector<Json> messages = replies();
  EXPECT_GT(messages.size(), 2000);
  for (const Json& message : messages) ASSERT_FALSE(message.contains("error")) << message;
}

TEST_F(LanguageServer, WorksInNeovim) {
  write("main.spr",
        "mod geo;\nuse geo::Shape;\nfn main(){println!(\"🌱{}\",Shape::Dot.aera());}\n");
  write("geo.spr", kShapesGeo);
  const std::string loadPlugin = "set runtimepath^=" SPROUT_SOURCE_DIR "/editors/neovim";
  const std::string session = SPROUT_SOURCE_DIR "/driver/tests/data/neovim_session.lua";
  const difftest::Ran ran =
      run({"nvim", "--headless", "--clean", "-n", "--cmd", loadPlugin, "-S", session});
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_EQ(ran.out,
            "sproutMacro\naera\n```sprout\nfn area(self) -> f64\n```\n\nIn square "
            "metres.\n\ngeo.spr size\n");
  EXPECT_EQ(
      read("main.spr"),
      "mod geo;\nuse geo::Shape;\nfn main() {\n    println!(\"🌱{}\", Shape::Dot.size());\n}\n");
  EXPECT_EQ(shell("sprout run --interp main.spr").out, "🌱0.0\n");
}

TEST_F(LanguageServer, HelpsWithACallThatIsHalfTyped) {
  const std::string text = "fn main() { let xs = [1]; xs.fold([1, 2], |a, b| a\n}";
  open("a.spr", text);
  ask("signatureHelp", "a.spr", positionAt(text, text.find('\n')));
  const Json help = replies().back()["result"];
  EXPECT_THAT(help["signatures"][0]["label"], HasSubstr("fn fold(self, "));
  EXPECT_EQ(help["signatures"][0]["parameters"].size(), 2);
  EXPECT_EQ(help["activeParameter"], 1);
}

TEST_F(LanguageServer, ShowsTheTypesOfVariablesAndFindsImplementations) {
  const Json range = {{"start", positionAt(kShapesMain, 0)},
                      {"end", positionAt(kShapesMain, kShapesMain.size())}};
  Names hints;
  for (const Json& hint : aboutShapes("inlayHint", "mod", {{"range", range}}))
    hints.push_back(hint["label"]);
  EXPECT_THAT(hints, ElementsAre(": i64", ": Point"));
  for (const auto& [text, place] :
       {std::pair("Area>", "geo.spr:5:0"), {"area());", "geo.spr:6:7"}}) {
    const Json found = aboutShapes("implementation", text);
    ASSERT_EQ(found.size(), 1);
    EXPECT_EQ(brief(found[0]["uri"], found[0]["range"]), place);
  }
}

TEST_F(LanguageServer, ReadsTheManifestAndTheCommentsOfLibraries) {
  write("base/sprout.toml", "[package]\nname = 'base'");
  write("base/src/lib.spr", "/// Adds one.\npub fn next_up(number: i64) -> i64 { number + 1 }");
  write("app/sprout.toml", "[package]\nname = 'app'\n[dependencies]\nbase.path = '../base'");
  write("app/src/main.spr", "mod part;\nfn main() { part::go(); }");
  const std::string text = "pub fn go() { base::next_up(1); }";
  write("app/src/part.spr", text);
  open("app/src/part.spr", text);
  ask("definition", "app/src/part.spr", positionAt(text, text.find("next_up")));
  EXPECT_EQ(replies().back()["result"]["uri"], uri("base/src/lib.spr"));
  request("workspace/symbol", {{"query", "NxU"}});
  EXPECT_EQ(replies().back()["result"][0]["name"], "next_up");

  initialize(Json::object());
  open("user.spr", text);
  ask("hover", "user.spr", positionAt(text, text.find("next_up")));
  replies();
  EXPECT_THAT(
      shell("(cd base && sprout build) && sprout lsp --extern base/target/base.sprlib < input").out,
      HasSubstr(R"(fn next_up(number: i64) -> i64\n\nAdds one.)"));
}

}  // namespace
}  // namespace sprout::driver
