// Libraries, `--primitives` files and shared libraries, through the command line.

#include "driver/tests/command.h"

namespace sprout::driver {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Interop : public Command {
 protected:
  // `base`, and `user`, which is built with it.
  void buildLibraries() const {
    write("base.spr",
          "pub struct Item<T>(pub T);\npub fn wrap<T>(value: T) -> Item<T> { Item(value) }\n");
    write("user.spr", "pub fn twice<T>(value: T) -> base::Item<[T]> { base::wrap([value; 2]) }\n");
    write("main.spr", "fn main() { println!(\"{}\", user::twice('x')); }\n");
    succeeds(
        "mkdir lib && sprout build --lib base.spr -o lib/base.sprlib && "
        "sprout build --lib user.spr --extern lib/base.sprlib && rm base.spr user.spr");
  }
};

TEST_F(Interop, FindsADependencyWithoutItsSourceOrItsName) {
  buildLibraries();
  for (const std::string engine : {"--interp", "-O2"}) {
    EXPECT_EQ(succeeds("sprout run --extern user.sprlib main.spr " + engine), "Item(['x', 'x'])\n");
  }
  EXPECT_EQ(succeeds("ar t user.sprlib"), "metadata\n");
  EXPECT_THAT(succeeds("sprout build --emit metadata user.sprlib"),
              AllOf(HasSubstr("\"format\": 2"), HasSubstr("lib/base.sprlib")));
}

TEST_F(Interop, HasOneInstanceForTwoRoutesToALibrary) {
  buildLibraries();
  write("both.spr", "fn main() { println!(\"{}\", user::twice(1) == root::wrap([1, 1])); }\n");
  EXPECT_EQ(succeeds("cp lib/base.sprlib copy.sprlib && sprout build --extern user.sprlib --extern "
                     "root=copy.sprlib "
                     "--emit instances both.spr | grep -c '^fn .*wrap\\|^type .*Item'"),
            "2\n");
}

TEST_F(Interop, NamesALibraryThatIsStaleMissingForeignOrNewer) {
  buildLibraries();
  const std::string check = "sprout check main.spr --extern user=";
  write("base.spr", "pub struct Item<T>(pub T, bool);\n");
  EXPECT_THAT(
      fails(1, "sprout build --lib base.spr -o lib/base.sprlib && " + check + "user.sprlib"),
      AllOf(HasSubstr("user.sprlib is stale"), HasSubstr("lib/base.sprlib")));
  EXPECT_THAT(fails(1, "rm lib/base.sprlib && " + check + "user.sprlib"),
              HasSubstr("needs the library `base`"));
  EXPECT_THAT(fails(1, "ar rc other.a main.spr && " + check + "other.a"),
              HasSubstr("other.a is an archive of something else"));
  EXPECT_THAT(fails(1, check + "main.spr"), HasSubstr("main.spr is not an `ar` archive"));
  EXPECT_THAT(fails(1, check + "absent.sprlib"), HasSubstr("absent.sprlib"));
  EXPECT_THAT(fails(1, "sed '0,/^2$/s//3/' user.sprlib > new.sprlib && " + check + "new.sprlib"),
              HasSubstr("new.sprlib has format 3, which is newer"));
}

// The file is never to be made again: it stands for what users have stored.
TEST_F(Interop, OpensALibraryOfFormat1) {
  const std::string data = SPROUT_SOURCE_DIR "/driver/tests/data/";
  for (const std::string engine : {"--interp", "-O2"}) {
    EXPECT_EQ(succeeds(fmt::format(
                  "sprout run {0} --extern stored='{1}format1.sprlib' '{1}format1_user.spr'",
                  engine, data)),
              difftest::readFile(data + "format1_user.stdout"));
  }
}

TEST_F(Interop, NamesTheEntryAndTheCauseInABadPrimitivesFile) {
  write("a.spr", "fn main() {}\n");
  const std::pair<std::string, std::string> kMistakes[] = {
      {R"({"name": "Q", "size": 0, "is_copy": true})", "`Q`: a `size` of 0 needs `allow_zst`"},
      {R"({"name": "Q", "size": 6, "align": 3, "is_copy": true})",
       "`Q`: `align` must be a power of two"},
      {R"({"name": "Q", "size": 6, "align": 4, "is_copy": true})", "`Q`: `align` must divide"},
      {R"({"name": "Q", "size": 65537, "is_copy": true})", "`Q`: `size` is over the limit"},
      {R"({"name": "Q", "size": -1, "is_copy": true})", "`Q`: `size` must be a whole number"},
      {R"({"name": "Q", "size": 1, "is_copy": true, "on_drop": "free"})", "`Q`: `on_drop` needs"},
      {R"({"name": "Q", "size": 1, "is_copy": true, "colour": 1})", "`Q`: `colour` is unknown"},
      {R"({"name": "Q", "size": 1})", "`Q`: `is_copy` is missing"},
      {R"({"name": "fn", "size": 1, "is_copy": true})", "`fn`: the `name` must be an identifier"},
      {R"({"name": "String", "size": 1, "is_copy": true})", "`String`: the language already has"},
      {R"({"name": "Vec128", "size": 8, "is_copy": true})", "`Vec128`: it is already registered"},
      {"7", "entry 1"},
      {"{", "not valid JSON"},
  };
  for (const auto& [entry, complaint] : kMistakes) {
    write("types.json", "\xEF\xBB\xBF{\"primitives\": [\r\n" + entry + "]}");
    EXPECT_THAT(fails(1, "sprout check --primitives types.json a.spr"),
                HasSubstr("types.json: " + complaint));
  }
}

TEST_F(Interop, TakesASymbolOnlyFromTheLibrariesThatAreNamed) {
  write("a.spr",
        "extern \"C\" { fn zlibCompileFlags() -> u64; }\nfn main() { zlibCompileFlags(); }\n");
  for (const std::string verb : {"check", "run --interp", "run"}) {
    EXPECT_THAT(fails(1, "sprout " + verb + " a.spr"), HasSubstr("zlibCompileFlags"));
    EXPECT_THAT(fails(1, "sprout " + verb + " -l absent a.spr"), HasSubstr("the library `absent`"));
    succeeds("sprout " + verb + " -lz a.spr");
  }
}

}  // namespace
}  // namespace sprout::driver
