// `check` and both engines give one verdict on a program's C libraries, and bind as `cc` does.

#include "driver/tests/command.h"

namespace sprout::driver {
namespace {

using testing::HasSubstr;

class Libraries : public Command {
 protected:
  void buildLibrary(const std::string& file, std::string_view code,
                    const std::string& flags = "") const {
    write("code.c", code);
    succeeds(fmt::format("cc -shared -fPIC -fno-builtin code.c -o {} {}", file, flags));
  }
  void buildTopAndBase(const std::string& flagsOfTop = "") const {
    buildLibrary("libbase.so", "int base(void) { return 7; }");
    buildLibrary("libtop.so", "int base(void); int top(void) { return base() + 1; }", flagsOfTop);
  }

  // Writes a program that prints the result of a C function.
  void writeCaller(const std::string& function) const {
    write("p.spr", fmt::format(R"(extern "C" {{ fn {0}() -> i32; }}
                                  fn main() {{ print!("{{}}", {0}()); }})",
                               function));
  }
  // What both engines print.
  std::string result(const std::string& function, const std::string& flags) const {
    writeCaller(function);
    EXPECT_EQ(succeeds("sprout check p.spr " + flags), "");
    const std::string interpreted = succeeds("sprout run --interp p.spr " + flags);
    EXPECT_EQ(succeeds("sprout run -O0 p.spr " + flags), interpreted) << flags;
    return interpreted;
  }
  // The error that all three give.
  std::string refusal(const std::string& function, const std::string& flags) const {
    writeCaller(function);
    const std::string message = fails(1, "sprout check p.spr " + flags);
    for (const char* engine : {"--interp", "-O0"})
      EXPECT_EQ(fails(1, fmt::format("sprout run {} p.spr {}", engine, flags)), message);
    return message;
  }
};

TEST_F(Libraries, ComeBeforeTheCLibraryButShareItsVariables) {
  if (__has_feature(address_sanitizer)) GTEST_SKIP() << "the sanitizer must come first";
  buildLibrary("libdice.so", R"(
    extern char **environ;
    long random(void) { return 4; }
    unsigned arc4random(void) { return 30; }
    int roll(void) { return random() + arc4random() + (environ != 0 ? 200 : 0); })");
  EXPECT_EQ(result("roll", "-L . -l dice"), "234");
}

TEST_F(Libraries, MayUseEachOtherInEitherOrder) {
  buildTopAndBase();
  EXPECT_EQ(result("top", "-L . -l top -l base"), "8");
  EXPECT_EQ(result("top", "-L . -l base -l top"), "8");
  EXPECT_THAT(refusal("top", "-L . -l top"), HasSubstr("needs the symbol `base`"));
}

TEST_F(Libraries, FindTheirDependenciesButDoNotExportThem) {
  buildTopAndBase("-L. -lbase");
  EXPECT_EQ(result("top", "-L . -l top"), "8");
  EXPECT_THAT(refusal("base", "-L . -l top"), HasSubstr("cannot find the C function `base`"));
  succeeds("mkdir inner && mv libbase.so inner");
  EXPECT_THAT(refusal("top", "-L . -l top"), HasSubstr("needs `libbase.so`"));
  buildTopAndBase("-L. -lbase '-Wl,-rpath,$ORIGIN/inner' && rm libbase.so");
  EXPECT_EQ(result("top", "-L . -l top"), "8");
}

TEST_F(Libraries, AreSearchedInTheOrderOfTheFolders) {
  succeeds("mkdir first second");
  buildLibrary("first/libbase.so", "int base(void) { return 1; }");
  buildLibrary("second/libbase.so", "int base(void) { return 2; }");
  buildLibrary("second/libtop.so", "int base(void); int top(void) { return base(); }");
  EXPECT_EQ(result("top", "-L first -L second -l top -l base"), "1");
}

TEST_F(Libraries, RunNoCodeUnlessAProgramThatUsesThemRuns) {
  buildLibrary("libloud.so", R"(
    long write(int, const void *, unsigned long);
    __attribute__((constructor)) static void start(void) { write(1, "loud ", 5); }
    int loud(void) { return 1; })");
  EXPECT_EQ(result("loud", "-L . -l loud"), "loud 1");
  EXPECT_EQ(succeeds("sprout build -L . -l loud p.spr"), "");
  EXPECT_EQ(result("getpagesize", "-L . -l loud"), "4096");
}

TEST_F(Libraries, MayBeLinkerScriptsOrEmptyArchives) {
  buildLibrary("libroot.so.6", "double cbrt(double); int root(void) { return cbrt(27) + 0.5; }",
               "-Wl,-soname,libroot.so.6");
  write("libroot.so",
        "/* INPUT(no) */ OUTPUT_FORMAT(elf64-x86-64)\r\n"
        "GROUP(\"libroot.so.6\", AS_NEEDED(-lm))");
  EXPECT_EQ(result("root", "-L . -l pthread -l c -l root"), "3");
}

TEST_F(Libraries, GiveTheDefaultVersionOfASymbol) {
  write("versions", "V1 {}; V2 {} V1;");
  buildLibrary("libv.so", R"(
    __attribute__((symver("f@V1"))) int older(void) { return 1; }
    __attribute__((symver("f@@V2"))) int newer(void) { return 2; }
    __attribute__((symver("gone@V1"))) int retired(void) { return 3; })",
               "-Wl,--version-script=versions");
  EXPECT_EQ(result("f", "-L . -l v"), "2");
  EXPECT_THAT(refusal("gone", "-L . -l v"), HasSubstr("cannot find the C function `gone`"));
}

TEST_F(Libraries, IncludeTheStaticPartOfTheCLibrary) {
  buildLibrary("libhook.so", R"(
    int puts(const char *);
    static void leave(void) { puts("left"); }
    void *hook(void) { return leave; })");
  write("p.spr", R"(use std::primitive::Pointer;
    extern "C" { fn hook() -> Pointer; fn atexit(handler: Pointer) -> i32; }
    fn main() { atexit(hook()); })");
  for (const std::string engine : {"--interp", "-O0"})
    EXPECT_EQ(succeeds("sprout run -L . -l hook p.spr " + engine), "left\n");
}

TEST_F(Libraries, ThatCannotWorkAreRefusedWithTheCause) {
  buildLibrary("libnamed.so", "int f(void) { return 1; }", "-Wl,-soname,libnamed.so.1");
  succeeds("cc -c code.c && ar rc libstatic.a code.o && head -c 200 libnamed.so > libcut.so");
  write("libtext.so", "hello");
  write("libloop.so", "INPUT(-lloop)");
  EXPECT_THAT(refusal("f", "-L . -l named"), HasSubstr("is loaded as `libnamed.so.1`"));
  EXPECT_THAT(refusal("f", "-L . -l static"), HasSubstr("`f` is in the static library"));
  EXPECT_THAT(refusal("f", "-L . -l cut"), HasSubstr("cannot use the library"));
  EXPECT_THAT(refusal("f", "-L . -l text"), HasSubstr("neither a library nor a script"));
  EXPECT_THAT(refusal("f", "-L . -l loop"), HasSubstr("names itself"));
  EXPECT_THAT(refusal("environ", ""), HasSubstr("is a variable"));
}

}  // namespace
}  // namespace sprout::driver
