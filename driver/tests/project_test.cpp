#include "driver/tests/command.h"

namespace sprout::driver {
namespace {

using testing::HasSubstr;
using testing::Not;

class Projects : public Command {
 protected:
  void package(const std::string& name, const std::string& dependencies = "") const {
    write(name + "/sprout.toml", "[package]\nname = \"" + name +
                                     "\"\nversion = \"1.2.3\"\n[dependencies]\n" + dependencies);
  }
  void commit(const std::string& folder) const {
    succeeds("cd " + folder + " && git init -q -b main && git add -A && " +
             "git -c user.name=a -c user.email=a@a.invalid commit -qm change");
  }
  // `app` uses the library `base`.
  void twoPackages(const std::string& library, const std::string& program) const {
    package("base");
    write("base/src/lib.spr", library);
    package("app", "base = { path = \"../base\" }\n");
    write("app/src/main.spr", program);
  }
};

TEST_F(Projects, ANewOneRunsAndPassesItsTests) {
  EXPECT_EQ(
      succeeds("sprout new hi && cd hi/src && sprout fmt --check && sprout build && ../target/hi"),
      "Hello, world!\n");
  EXPECT_THAT(succeeds("cd hi && sprout test"), HasSubstr("1 passed"));
  EXPECT_THAT(fails(1, "sprout new hi"), HasSubstr("exists already"));
  EXPECT_THAT(fails(1, "sprout new my-app"), HasSubstr("cannot be called `my-app`"));
  EXPECT_THAT(succeeds("sprout new heap --lib && cd heap && sprout fmt --check && sprout test"),
              HasSubstr("2 passed"));
  EXPECT_THAT(fails(1, "cd heap && sprout run"), HasSubstr("cannot be run"));
}

TEST_F(Projects, AMistakeInTheManifestHasItsPlace) {
  write("app/src/main.spr", "fn main() {}");
  package("other");
  for (const auto& [line, error] : std::initializer_list<std::pair<std::string, std::string>>{
           {R"(a = { path = "x", tga = "v" })", "5:19: error: unknown key `tga`"},
           {R"(a = "1.0")", "5:5: error: `a` must be a table"},
           {R"(a = { git = "--upload-pack=x" })", "5:13: error: `git` cannot start with `-`"},
           {R"(a = { git = "u", tag = "t", rev = "r" })", "both `tag` and `rev`"},
           {R"(a = { path = "../other" })", "5:1: error: the package in"},
           {R"(other = { path = "../other" })", "has no src/lib.spr"},
           {R"(app = { path = "." })", "cycle: app → app"},
           {R"(app = { path = "../other" })", "two sources"},
           {R"(std = { path = "." })", "cannot be called `std`"},
           {"a = {", "sprout.toml:5:"}}) {
    package("app", line);
    EXPECT_THAT(fails(1, "cd app && sprout check --error-format short"), HasSubstr(error));
  }
  write("app/sprout.toml", "\xEF\xBB\xBF[package]\r\nname = 'app'\r\n");
  succeeds("cd app && sprout check");
}

TEST_F(Projects, TheLockPinsACommitUntilUpdate) {
  package("graph");
  write("graph/src/lib.spr", "pub fn edition() -> i64 { 1 }");
  commit("graph");
  package("app", R"(graph = { git = "../graph", branch = "main" })");
  write("app/src/main.spr", "fn main() { print!(\"{}\", graph::edition()); }");
  EXPECT_THAT(fails(1, "cd app && sprout check --locked"), HasSubstr("sprout.lock"));
  EXPECT_EQ(succeeds("cd app && sprout run --interp"), "1");
  write("graph/src/lib.spr", "pub fn edition() -> i64 { 2 }");
  commit("graph");
  // A damaged checkout is fetched again, and a whole one needs no repository.
  EXPECT_EQ(
      succeeds(
          "sed -i s/1/7/ .cache/sprout/git-*/files/src/lib.spr && cd app && sprout run --interp"),
      "1");
  EXPECT_EQ(succeeds("mv graph away && (cd app && sprout run --interp --locked) && mv away graph"),
            "1");
  EXPECT_EQ(succeeds("cd app && sprout update graph && sprout run --interp --locked"), "2");
  EXPECT_EQ(succeeds("cd app && XDG_CACHE_HOME=/dev/null sprout run"), "2");

  const std::string lock = read("app/sprout.lock");
  package("app", R"(graph = { git = "../graph", tag = "v9" })");
  EXPECT_THAT(fails(1, "cd app && sprout check"), HasSubstr("has no tag `v9`"));
  EXPECT_EQ(read("app/sprout.lock"), lock);
}

TEST_F(Projects, AGitDependencyIsOneRepositoryAndNothingOutsideIt) {
  for (const std::string side : {"left", "right"}) {
    write(side + "/q/sprout.toml", "[package]\nname = 'q'");
    write(side + "/q/src/lib.spr", "// " + side);
    commit(side + "/q");
  }
  write("left/b/sprout.toml", "[package]\nname = 'b'\n[dependencies]\nq.git = '../q'");
  write("left/b/src/lib.spr", "");
  write("right/app/sprout.toml",
        "[package]\nname = 'app'\n[dependencies]\nq.git = '../q'\nb.path = '../../left/b'");
  write("right/app/src/lib.spr", "");
  EXPECT_THAT(fails(1, "cd right/app && sprout check"), HasSubstr("two sources"));
  succeeds("ln -sf $PWD/left/b/src/lib.spr left/q/src/lib.spr");
  commit("left/q");
  EXPECT_THAT(fails(1, "cd left/b && sprout check"), HasSubstr("has no src/lib.spr"));
}

TEST_F(Projects, OnlyListedPackagesGiveNamesAndMethods) {
  const std::string method =
      "pub trait Twice { fn twice(self) -> i64; } impl Twice for i64 { fn twice(self) -> i64 { "
      "self * 2 } }";
  package("hidden");
  write("hidden/src/lib.spr", method);
  package("left", R"(hidden = { path = "../hidden" })");
  write("left/src/lib.spr", "pub fn get() -> i64 { 1.twice() }");
  package("other");
  write("other/src/lib.spr", method);
  package("right", R"(other = { path = "../other" })");
  write("right/src/lib.spr", "pub fn get() -> i64 { 20.twice() }");
  package("app", "left = { path = \"../left\" }\nright = { path = \"../right\" }");
  write("app/src/main.spr", "fn main() { print!(\"{}\", left::get() + right::get()); }");
  EXPECT_EQ(succeeds("cd app && sprout run"), "42");
  write("app/src/main.spr", "use hidden::Twice; fn main() {}");
  EXPECT_THAT(fails(1, "cd app && sprout check"), HasSubstr("cannot find `hidden`"));
}

TEST_F(Projects, APrivateFieldCannotBeForged) {
  const std::string library =
      "pub struct Stack { length: i64 } pub struct Outer { pub stack: Stack }";
  for (const char* forgery : {"fn main() { base::Stack::default(); }",
                              "fn main() { std::json::decode::<[base::Outer]>(\"\"); }",
                              "trait Mine: Default {} impl Mine for base::Stack {} fn main() {}",
                              "struct Own(base::Stack); impl Json for Own {} fn main() {}",
                              "#[test] fn takes(stack: base::Stack) {} fn main() {}"}) {
    twoPackages(library, forgery);
    EXPECT_THAT(fails(1, "cd app && sprout check"), HasSubstr("Stack")) << forgery;
  }
  const std::string program =
      "fn main() { print!(\"{}\", std::json::encode(base::Outer::default())); }";
  twoPackages(library + "impl Json for Stack {} impl Default for Stack {}", program);
  EXPECT_EQ(succeeds("cd app && sprout run"), R"({"stack":{"length":0}})");
  write("user.spr", program);
  EXPECT_EQ(
      succeeds("(cd base && sprout build) && sprout run --extern base/target/base.sprlib user.spr"),
      R"({"stack":{"length":0}})");
}

TEST_F(Projects, ALibraryIsTheSameFromAnyFolderAndNamesItsPackage) {
  twoPackages("pub fn boom() { panic!(\"no\"); }", "fn main() { base::boom(); }");
  write("app/src/lib.spr", "pub fn again() { base::boom() }");
  EXPECT_EQ(fails(101, "cd app && sprout run"), "panic: no at base/src/lib.spr:1:17\n");
  succeeds(
      "mkdir copy && cp -r app base copy && for d in app copy/app/src; do (cd $d && sprout build "
      "--lib); done && diff -r app/target copy/app/target");
  write("user.spr", "fn main() { app::again() }");
  EXPECT_EQ(fails(101, "sprout run --extern app/target/app.sprlib user.spr"),
            "panic: no at base/src/lib.spr:1:17\n");
}

TEST_F(Projects, NativeLibrariesReachTheirUsersAndAreNotLoadedByABuild) {
  twoPackages("extern \"C\" { pub fn answer() -> i32; }",
              "fn main() { print!(\"{}\", base::answer()); }");
  write("base/sprout.toml",
        "[package]\nname = 'base'\n[native]\nlibraries = ['own']\nlibrary-paths = ['vendor']");
  write("base/vendor/own.c",
        "int puts(const char*);\nint answer(void) { return 42; }\n__attribute__((constructor)) "
        "void start(void) { puts(\"loaded\"); }");
  EXPECT_EQ(
      succeeds(
          "cc -shared -fPIC base/vendor/own.c -o base/vendor/libown.so && cd app && sprout build"),
      "");
  EXPECT_THAT(succeeds("cd app && sprout run"), HasSubstr("42"));
  write("base/vendor/own.c", "int question(void) { return 0; }");
  EXPECT_THAT(
      fails(1,
            "cc -shared -fPIC base/vendor/own.c -o base/vendor/libown.so && cd app && sprout run"),
      HasSubstr("cannot find the C function `answer`"));
}

TEST_F(Projects, AFolderWithAManifestIsADifftestCase) {
  twoPackages("pub const N: i64 = 3;", "fn main() { println!(\"{}\", base::N); }");
  commit("base");
  package("app", "base = { git = \"file://" + path("base") + "\" }");
  write("app/main.stdout", "3\n");
  EXPECT_THAT(succeeds("difftest app base"), HasSubstr("1 passed"));
  EXPECT_EQ(succeeds("ls app; ls .cache/sprout | grep -vc ^git- || true"),
            "main.stdout\nsprout.toml\nsrc\n0\n");
  write("app/main.stdout", "4\n");
  EXPECT_EQ(shell("difftest app").status, 1);
  write("app/src/main.spr", "fn unused() {}\nfn main() { base::N / std::env::args().len(); }");
  succeeds("rm app/main.stdout && difftest reduce app && ! grep unused app.reduced/src/main.spr");
  EXPECT_EQ(shell("difftest app.reduced").status, 1);
}

TEST_F(Projects, DocumentationHasThePublicItemsAndKeepsCommentsAsText) {
  twoPackages("/// Used.\npub struct Unit;", "");
  write("app/src/lib.spr", R"(mod inner {
    /// A **point**. <script>alert(1)</script> [a](javascript:b) ![c](http://d.invalid/e.png)
    pub struct Point { pub x: i64, secret_field: i64 }
    impl Point { pub fn norm(self) -> base::Unit { base::Unit } fn secret_method(self) {} }
    pub struct SecretType;
    impl super::Shape for SecretType {}
}
pub use inner::Point;
pub trait Shape {}
impl Shape for Point {})");
  succeeds("cd app && sprout doc");
  const std::string page = read("app/target/doc/app.Point.html");
  for (const char* part : {"<strong>point</strong>", "&lt;script&gt;", R"(href="base.Unit.html")",
                           R"(href="app.Shape.html")", R"(id="norm")"})
    EXPECT_THAT(page, HasSubstr(part));
  for (const char* part : {"javascript:", "<img", "<script>"})
    EXPECT_THAT(page, Not(HasSubstr(part)));
  EXPECT_THAT(read("app/target/doc/index.html"), HasSubstr("1.2.3"));
  succeeds("! grep -ri secret app/target/doc");

  succeeds(
      "sprout doc --std && grep -q 'std::prelude::Map::insert' target/doc/sprout-search.js && grep "
      "-q sort_by_key target/doc/array-type.html");
  EXPECT_THAT(fails(1, "rm target/doc/*.js && sprout doc --std"), HasSubstr("did not write"));
}

TEST_F(Projects, ExamplesAreTestsAtTheirRealLines) {
  package("sums");
  write("sums/src/lib.spr",
        "/// ```\r\n/// assert_eq!(\"\r\n/// \".len(), sums::one());\r\n/// ```\r\n///\r\n/// "
        "```text\r\n/// no "
        "code\r\n/// ```\r\n/// - ```sprout\r\n///   fn main() { assert!(sums::one() == 2); "
        "}\r\n///   ```\r\npub fn one() -> i64 { 1 }\r\n");
  write("sums/tests/outside.spr", "#[test] fn works() { assert_eq!(sums::one(), 1); }");
  const Ran ran = shell("cd sums && sprout test");
  EXPECT_EQ(ran.status, 1);
  for (const char* part : {"test one (src/lib.spr:1) ... ok", "at src/lib.spr:10:19",
                           "test outside::works ... ok", "2 passed, 1 failed"})
    EXPECT_THAT(ran.out, HasSubstr(part));
  EXPECT_THAT(fails(2, "cd sums && sprout test --junit sprout.toml"), HasSubstr("sprout.toml"));
}

TEST_F(Projects, TheReplSeesTheLibraryAndReloadsIt) {
  package("sums");
  write("sums/src/lib.spr", "pub fn one() -> i64 { 1 }");
  write("entries",
        "sums::one()\nstd::fs::write(\"src/lib.spr\", \"pub fn one() -> i64 { 2 "
        "}\");\n:reload\none()\nstd::fs::write(\"src/lib.spr\", \"pub fn\");\n:reload\none()\n");
  EXPECT_EQ(succeeds("cd sums && sprout repl < ../entries"), "1: i64\n2: i64\n2: i64\n");
}

}  // namespace
}  // namespace sprout::driver
