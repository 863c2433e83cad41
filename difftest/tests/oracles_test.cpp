// The checks of what all engines share: properties, rule cases and rewrites. Each must hold on the
// real toolchain, and must have something to say.

#include <set>

#include <gmock/gmock.h>

#include "difftest/fuzz/rewrite_check.h"
#include "difftest/generate/properties/properties.h"
#include "difftest/mutate/token_edits.h"
#include "difftest/mutate/typed_edits.h"
#include "difftest/mutate/written_programs.h"
#include "difftest/support/embedded_library.h"

namespace sprout::difftest {
namespace {

std::string programCalling(const generate::SourceItem& property) {
  Random random(1);
  generate::Generator g(random);
  const std::string calls = generate::generalProperty(g, property);
  return generate::withHelpers(g.items.text() + "fn main() " + generate::braced(calls) + "\n");
}

bool isValid(const std::string& source) {
  return Compiler(optionsForOneFile()).check("p.spr", source);
}

TEST(GeneralProperties, AllHold) {
  Screener screener(Dialect::Standalone, nullptr);
  for (const generate::SourceItem& property : generate::generalProperties()) {
    const Judgement judgement =
        screener.screen(programCalling(property), {ServerEngine::Interp}, 60);
    EXPECT_EQ(judgement.verdict, Verdict::Pass) << property.name << "\n" << judgement.detail;
  }
}

// A method of a trait counts as one function, whichever impl is reached.
TEST(GeneralProperties, CallEveryPublicFunctionOfTheLibrary) {
  // These reach outside the process or have no model but their definition, so the corpus tests
  // them.
  const std::set<std::string_view> exempt = {"command", "date",      "env",    "file",  "fs",  "io",
                                             "path",    "primitive", "random", "regex", "time"};
  const auto describe = [](const ir::Program& program, const ir::Function& function) {
    const std::string owner =
        function.impl ? ir::typeName(program, program.impls[function.impl].self) : "";
    return fmt::format("{}::{} {}", program.symbols.text(program.modules[function.module].name),
                       owner, program.symbols.text(function.name));
  };
  std::set<std::string> unchecked;
  Compiler empty(optionsForOneFile());
  empty.check("p.spr", "");
  const ir::Program& library = empty.program();
  for (const ir::FunctionId id : library.functions.ids()) {
    const ir::Function& function = library.functions[id];
    const bool isOfTraitImpl = function.impl && library.impls[function.impl].trait;
    const bool isPublic =
        !function.visibleIn && !(function.trait && library.traits[function.trait].visibleIn);
    if (isPublic && !isOfTraitImpl &&
        !exempt.contains(library.symbols.text(library.modules[function.module].name)))
      unchecked.insert(describe(library, function));
  }
  ASSERT_GT(unchecked.size(), 250U);

  for (const generate::SourceItem& property : generate::generalProperties()) {
    Outline outline(programCalling(property));
    const ir::Program& program = outline.document().program();
    for (const ExprSite& site : outline.expressions()) {
      const sema::TypedNode typed = outline.document().typed(*site.expr);
      if (const auto* callee = typed.as<ir::Instance>())
        unchecked.erase(describe(program, program.functions[callee->function]));
    }
  }
  EXPECT_THAT(joined({unchecked.begin(), unchecked.end()}, "\n"), testing::IsEmpty())
      << "add a property to generate/properties/sources/";
}

TEST(RuleCases, AreRefusedJustWhereTheyAreMarked) {
  Screener screener(Dialect::Standalone, nullptr);
  Random random(1);
  const Words cases = generateRuleCases(random, 4000);
  const auto refused = std::ranges::count_if(
      cases, [](const std::string& one) { return one.find("//~") != std::string::npos; });
  EXPECT_NEAR(static_cast<double>(refused) / cases.size(), 0.5, 0.25);
  const Judgement judgement =
      screener.screen(joined(cases, "") + "fn main() {}", {ServerEngine::Check}, 60);
  EXPECT_EQ(judgement.verdict, Verdict::Pass) << judgement.detail;
  EXPECT_EQ(screener.screen("fn main() {} //~ error\n", {ServerEngine::Check}, 60).verdict,
            Verdict::Wrong);
}

TEST(Rewrites, EachChangesTheTextAndKeepsTheOutput) {
  Screener screener(Dialect::Standalone, nullptr);
  for (const Rewrite& rewrite : allRewrites()) {
    int applied = 0;
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
      const std::string original = generateProgram(seed, 100);
      const std::optional<RewriteCheck> check = checkRewrite(screener, original, rewrite, seed);
      if (!check) continue;
      EXPECT_FALSE(check->fails()) << rewrite.name << ", seed " << seed << "\n"
                                   << check->program.screening->detail;
      applied += check->program.source.ends_with(original) ? 0 : 1;
    }
    EXPECT_GE(applied, 2) << rewrite.name;
  }
}

TEST(RandomEdits, OftenGiveNewValidPrograms) {
  const WrittenPrograms written =
      loadWrittenPrograms(findCases({SPROUT_SOURCE_DIR "/corpus/hazards"}, {}),
                          {SPROUT_SOURCE_DIR "/docs/language.md"});
  ASSERT_GE(written.editable.size(), 30U);
  Random random(1);
  std::size_t byTokens = 0;
  std::size_t byTypes = 0;
  for (const std::string& original : written.editable) {
    const auto count = [&](const std::string& edited) {
      return edited != original && isValid(edited) ? 1 : 0;
    };
    byTokens += count(withTokenEdits(original, random));
    byTypes +=
        count(withTypedEdits(Outline(original), Outline(random.pick(written.donors)), random));
  }
  EXPECT_GE(byTokens, written.editable.size() / 6);
  EXPECT_GE(byTypes, written.editable.size() / 2);
}

}  // namespace
}  // namespace sprout::difftest
