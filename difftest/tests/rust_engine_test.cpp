// The engines that compile a program's Rust twin.
#include "difftest/tests/sandbox.h"

namespace sprout::difftest {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class RustEngine : public Sandbox {
 protected:
  void SetUp() override {
    if (findProgram("rustc").empty()) GTEST_SKIP() << "rustc is not installed";
  }

  // rustup finds its compilers through the real home folder.
  Ran difftest(const std::string& arguments) const {
    const char* home = std::getenv("HOME");
    return shell("HOME=" + shellQuoted(home != nullptr ? home : "") +
                 " difftest --timeout 100 --json report.json " + arguments);
  }

  // Compares with a `sprout` that differs from the real one in what it writes into the twin.
  Ran withEditedTwin(const std::string& sedScript) const {
    write("edit.sed", sedScript);
    write("edited", R"(#!/bin/bash
sprout "$@" || exit
[ "$3" != rust ] || sed -i -f "${0%/*}/edit.sed" "${@: -1}")");
    write("case.spr", "fn main() {\n match 1 < 2 { true => print!(\"yes\"), false => {} }\n}\n");
    shell("chmod +x edited");
    return difftest("--engines interp,rust --sprout ./edited case.spr");
  }

  std::string reasonFor(const std::string& program) const {
    write("case.spr", program);
    EXPECT_EQ(difftest("--engines interp,rust case.spr").status, 0);
    return read("report.json");
  }
};

TEST_F(RustEngine, AgreesWithTheInterpreter) {
  const std::string corpus = SPROUT_SOURCE_DIR "/corpus/twin";
  const Ran all = difftest("--engines interp,rust " + shellQuoted(corpus));
  EXPECT_THAT(all.out,
              testing::AllOf(HasSubstr("3 passed, 0 failed"), Not(HasSubstr("unsupported"))));
  const Ran optimised = difftest("--engines interp,rust-O3 --filter 'p*' " + shellQuoted(corpus));
  EXPECT_THAT(optimised.out,
              testing::AllOf(HasSubstr("2 passed, 0 failed"), Not(HasSubstr("unsupported"))));
}

TEST_F(RustEngine, FailsWhereRustGivesAnotherResult) {
  EXPECT_THAT(withEditedTwin("s/1i64 < 2i64/2i64 < 1i64/").out, StartsWith("mismatch"));
}

TEST_F(RustEngine, FailsWhereRustcFindsAMatchIncomplete) {
  const Ran ran = withEditedTwin("/^ *false => {},$/d");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, HasSubstr("E0004"));
}

TEST_F(RustEngine, TakesAnyOtherErrorOfRustcAsUnsupported) {
  EXPECT_EQ(withEditedTwin("s/1i64 < 2i64/1i64 < 2u8/").status, 0);
  EXPECT_THAT(read("report.json"), HasSubstr("error[E0308]"));
}

TEST_F(RustEngine, SaysWhatIsUnsupportedInsteadOfGuessing) {
  EXPECT_THAT(reasonFor("extern \"C\" { fn abs(n: i32) -> i32; }\nfn main() {}"),
              HasSubstr("a twin cannot call C"));
  EXPECT_THAT(reasonFor("fn main() { println!(\"{}\", \"key\".hash()); }"),
              HasSubstr("the value of a standard hash"));
  EXPECT_THAT(reasonFor("fn main() { [2, 1].sorted_by_key(|n| { print!(\"{n}\"); n }); }"),
              HasSubstr("has a side effect"));
}

}  // namespace
}  // namespace sprout::difftest
