// What is written, without rustc. The test `rust_engine` compiles and runs twins.
#include "twin/twin.h"

#include <set>

#include <gmock/gmock.h>

#include "frontend/compiler.h"
#include "runtime/embed/embedded_files.h"
#include "twin/context.h"
#include "twin/prelude.h"

namespace sprout::twin {
namespace {

using testing::HasSubstr;

class Twin : public testing::Test {
 protected:
  // The twin without its prelude, or why there is none.
  std::string write(const std::string& text) {
    recording_ = {};
    CompilerOptions options{.observer = &recording_};
    for (const auto& [name, source] : runtime::standardModules())
      options.standardLibrary.push_back({name, source});
    compiler_ = std::make_unique<Compiler>(std::move(options));
    if (!compiler_->check("test.spr", text)) return "the program has errors";
    try {
      const std::string twin = writeTwin(recording_, compiler_->prepareMain().value());
      return twin.substr(0, twin.size() - preludeText().size());
    } catch (const Unsupported& refusal) {
      return refusal.what();
    }
  }

  Recording recording_;
  std::unique_ptr<Compiler> compiler_;
};

TEST_F(Twin, LeavesLiteralsAndPrecedenceToRustc) {
  const std::string twin =
      write(R"(fn main() { let _ = (0x1_f + 2 * 3 << 1u8, 1e-7, "\u{e9}"); })");
  EXPECT_THAT(twin, HasSubstr(R"((0x1_fi64 + 2i64 * 3i64 << 1u8, 1e-7f64, "\u{e9}"))"));
}

TEST_F(Twin, LeavesNamesToRustc) {
  const std::string twin = write(R"(
    trait Label { fn label() -> i64; }
    impl Label for u8 { fn label() -> i64 { 8 } }
    fn which<T: Label>() -> i64 { type T = u8; T::label() }
    fn main() { which::<u8>(); })");
  EXPECT_THAT(twin, HasSubstr("type T = u8;"));
  EXPECT_THAT(twin, HasSubstr(" T::label_()"));
}

TEST_F(Twin, LeavesItToRustcWhetherAMatchIsComplete) {
  const std::string twin = write("fn main() { match [true] { [] => {} [_, ..] => {} } }");
  EXPECT_THAT(twin, HasSubstr("&[_, ..] => {},\n        }"));
}

TEST_F(Twin, DoesNotSpellAnInferredTypeByAHiddenName) {
  const std::string twin = write(R"(
    fn same<T>(x: T) -> T { struct T; let get = || x; get() }
    fn main() { same(1); })");
  EXPECT_THAT(twin, HasSubstr("Fn() -> _>"));
}

TEST_F(Twin, RefusesWithAReasonAndAPosition) {
  EXPECT_EQ(write("extern \"C\" { fn abs(n: i32) -> i32; }\nfn main() {}"),
            "a twin cannot call C at test.spr:1:1");
  EXPECT_EQ(write("const N: i64 = [1][0];\nfn main() { matches!(1, N); }"),
            "Rust cannot compute the constant in a pattern at test.spr:2:25");
  EXPECT_EQ(write("fn main() { std::primitive::Pointer::null(); }"),
            "the twin has no `null` at test.spr:1:13");
}

// So that whatever the library gains is compared with Rust too.
TEST_F(Twin, PreludeHasEveryPublicFunctionOfTheLibrary) {
  write("fn main() {}");
  const Context context(recording_);
  const ir::Program& program = compiler_->program();
  // Rust's `std` lacks these, or differs too much to be their model.
  const std::set<std::string_view> forSystem = {"command",   "date",   "env",   "file", "fs",
                                                "primitive", "random", "regex", "time"};
  std::vector<std::string> missing;
  for (const ir::FunctionId id : program.functions.ids()) {
    const ir::Function& function = program.functions[id];
    const ir::Module& module = program.modules[function.module];
    const bool isOfImplOfTrait = function.impl && program.impls[function.impl].trait;
    const bool isForSystem = forSystem.contains(program.symbols.text(module.name));
    if (!module.isStandard || function.visibleIn || isOfImplOfTrait || isForSystem) continue;
    try {
      context.functionName(id, function.span);
    } catch (const Unsupported& refusal) {
      missing.emplace_back(refusal.what());
    }
  }
  EXPECT_THAT(missing, testing::IsEmpty());
}

}  // namespace
}  // namespace sprout::twin
