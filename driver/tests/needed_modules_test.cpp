#include "driver/compile/needed_modules.h"

#include <string>

#include <gmock/gmock.h>

#include "driver/compile/compilation.h"
#include "frontend/base/diagnostics/render/render.h"

namespace sprout::driver {
namespace {

std::string namesNeededBy(std::string_view root) {
  static constexpr StandardFile kLibrary[] = {
      {"core", "pub fn always() {}"},
      {"tree", "// On demand: Tree\nuse std::node;\npub fn len() {}"},
      {"node", "// On demand: node\n"},
      {"roots", "// On demand.\nimpl i64 { pub fn isqrt() {} } trait T { fn member(); }"}};
  std::string names;
  for (const StandardFile& file : neededModules(kLibrary, root)) names.append(file.name) += ' ';
  return names;
}

TEST(NeededModules, AreThoseThatTheProgramNamesAndThoseThatTheyName) {
  EXPECT_EQ(namesNeededBy("x.len() + isqrt2"), "core ");
  EXPECT_EQ(namesNeededBy("4.member"), "core roots ");
  EXPECT_EQ(namesNeededBy("4.isqrt"), "core roots ");
  EXPECT_EQ(namesNeededBy("Tree::new()"), "core tree node ");
}

TEST(NeededModules, AreAllIfTheProgramMayHaveAnotherFile) {
  EXPECT_EQ(namesNeededBy("mod tests { }"), "core ");
  for (const char* root : {"mod a;", "mod a /**/;", "mod /* b { */ a;", "mod r#a;", "mod\na\n;"})
    EXPECT_EQ(namesNeededBy(root), "core tree node roots ") << root;
}

TEST(NeededModules, OfTheLibraryUseNoneThatIsLeftOut) {
  const CompilerOptions whole = basicOptions({});
  std::vector<std::string_view> roots = {""};
  for (const StandardFile& file : whole.standardLibrary) {
    if (file.text.starts_with("// On demand")) roots.push_back(file.name);
  }
  for (const std::string_view root : roots) {
    Compiler compiler({.standardLibrary = neededModules(whole.standardLibrary, root)});
    EXPECT_TRUE(compiler.checkStandardLibrary())
        << root << "\n"
        << renderDiagnostics(compiler.diagnostics(), compiler.program().sources, {});
  }
}

}  // namespace
}  // namespace sprout::driver
