#include <bit>
#include <cstdlib>
#include <map>

#include <unistd.h>

#include "runtime/embed/embedded_files.h"
#include "runtime/embed/function_table.h"
#include "runtime/primitives/paths.h"
#include "runtime/primitives/system.h"
#include "runtime/primitives/text.h"
#include "runtime/process/output.h"
#include "runtime/tests/owned.h"
#include "runtime/tests/test_program.h"

namespace sprout::runtime {
namespace {

using testing::ExitedWithCode;

TEST(Program, FlushesAndReturnsItsStatusModulo256) {
  const Main entry = [](void*) -> std::int64_t {
    writeOutput(takeTexts(sprout_arguments(0)).at(0));
    return -1;
  };
  EXPECT_EXIT(runAndExit(entry, "SPROUT_LEAK_CHECK", "1"), ExitedWithCode(255), "^first$");
}

TEST(Program, PanicsAfterItsOutput) {
  const Main entry = [](void*) -> std::int64_t {
    writeOutput("out\n");
    sprout_panic_index(7, -5, 3);
  };
  EXPECT_EXIT(runAndExit(entry), ExitedWithCode(101),
              "^out\npanic: index -5 out of bounds for length 3 at a.spr:7:2\n$");
}

[[noreturn]] void runAfterPanic(Main second) {
  setenv("SPROUT_LEAK_CHECK", "1", 1);
  survivePanics();
  const Main first = [](void*) -> std::int64_t {
    const Owned held("in use");
    sprout_panic_overflow(1);
  };
  if (runProgram(engineFor(first), {}) != kPanicStatus) std::abort();
  runAndExit(second);
}

TEST(Program, MayFollowOneThatPanickedAndIsNotBlamedForItsObjects) {
  EXPECT_EXIT(runAfterPanic([](void*) -> std::int64_t { return 3; }), ExitedWithCode(3),
              "^panic: integer overflow at a.spr:1:2\n$");
  EXPECT_EXIT(runAfterPanic([](void*) -> std::int64_t { return sprout_arguments(0)->length; }),
              ExitedWithCode(kLeakStatus), "leak: 2 objects");
}

template <std::int64_t kStart, std::int64_t kEnd, bool kInclusive>
std::int64_t sliceAccent(void* /*context*/) {
  return Owned(sprout_slice_text(Owned("aé"), kStart, kEnd, kInclusive, 1))->length;
}

TEST(Program, SlicesTextOnlyBetweenCharacters) {
  EXPECT_EXIT(runAndExit(sliceAccent<1, 2, true>), ExitedWithCode(2), "^$");
  EXPECT_EXIT(runAndExit(sliceAccent<3, 3, false>), ExitedWithCode(0), "^$");
  EXPECT_EXIT(runAndExit(sliceAccent<0, 2, false>), ExitedWithCode(101), "byte 2 is not a char");
  EXPECT_EXIT(runAndExit(sliceAccent<2, INT64_MAX, true>), ExitedWithCode(101),
              "range 2..=9223372036854775807 out of bounds for length 3");
}

TEST(Program, ReportsLeaksButNotConstants) {
  const Main entry = [](void*) -> std::int64_t {
    makeText("small");
    makeText(std::string(999, 'x'));
    sprout_make_static(reinterpret_cast<Object*>(makeText("constant")));
    return 0;
  };
  EXPECT_EXIT(runAndExit(entry, "SPROUT_LEAK_CHECK", "1"), ExitedWithCode(103),
              "^leak: 2 objects\n$");
}

TEST(Program, ReadsLinesThatSpanItsBuffer) {
  const Main entry = [](void*) -> std::int64_t {
    const int file = fileno(std::tmpfile());
    writeFully(file, std::string(65535, 'a') + "\r\nb\nrest\r");
    lseek(file, 0, SEEK_SET);
    dup2(file, STDIN_FILENO);
    for (int i = 0; i < 2 && sprout_has_input(); ++i) {
      writeOutput(std::to_string(takeText(sprout_input_line(0)).size()) + " ");
    }
    writeOutput(takeText(sprout_input_rest()));
    return sprout_has_input() ? 1 : 0;
  };
  EXPECT_EXIT(runAndExit(entry), ExitedWithCode(0), "^65535 1 rest\r$");
}

using Files = CheckedHeapTest;

TEST_F(Files, AreWrittenAndReadWhole) {
  const std::string path = testing::TempDir() + "sprout file " + std::to_string(getpid());
  const std::string bytes("a\0\xff", 3);
  std::int64_t error = -1;
  error = sprout_write_file(Owned(path), Owned(bytes));
  EXPECT_EQ(error, 0);
  EXPECT_EQ(takeText(sprout_read_file(Owned(path), &error)), bytes);
  EXPECT_TRUE(sprout_file_exists(Owned(path)));
  EXPECT_FALSE(sprout_file_exists(Owned(path + '\0' + "more")));
  unlink(path.c_str());
  EXPECT_EQ(takeText(sprout_read_file(Owned(path), &error)), "");
  EXPECT_EQ(takeText(sprout_describe_error(error)), "No such file or directory");
}

TEST(FunctionTable, PassesScalarsAsWords) {
  const std::uint64_t arguments[] = {std::bit_cast<std::uint32_t>(3.0F),
                                     std::bit_cast<std::uint32_t>(4.0F)};
  EXPECT_EQ(findRuntimeFunction("hypotf")->thunk(arguments), std::bit_cast<std::uint32_t>(5.0F));
  EXPECT_EQ(findRuntimeFunction("no_such_function"), nullptr);
}

char letterOfType(std::string_view type) {
  static const std::map<std::string_view, char> kLetters = {
      {"!", 'v'},   {"bool", 'b'}, {"i64", 'i'},    {"u64", 'u'},  {"u32", 'w'},   {"char", 'w'},
      {"f32", 'f'}, {"f64", 'd'},  {"String", 'a'}, {"Work", 'a'}, {"Handle", 'u'}};
  if (type.starts_with("&mut ")) return letterOfType(type.substr(5)) - 'a' + 'A';
  return type.starts_with('[') ? 'a' : kLetters.at(type);
}

// Of `(a: A, b: B) -> R`.
std::string signatureOf(std::string_view text) {
  const std::size_t arrow = text.find("-> ");
  std::string letters(1, arrow == std::string::npos ? 'v' : letterOfType(text.substr(arrow + 3)));
  for (std::size_t at = 0; (at = text.find(": ", at)) != std::string::npos;) {
    at += 2;
    letters += letterOfType(text.substr(at, text.find_first_of(",)", at) - at));
  }
  return letters;
}

TEST(FunctionTable, MatchesTheDeclarationsOfTheLibrary) {
  std::map<std::string_view, std::string> declared;
  for (const auto& [module, text] : standardModules()) {
    for (std::size_t at = 0; (at = text.find("#[runtime]", at)) != std::string::npos;) {
      at = text.find("fn ", at) + 3;
      const std::size_t open = text.find('(', at);
      declared[text.substr(at, text.find_first_of("<(", at) - at)] =
          signatureOf(text.substr(open, text.find(';', open) - open));
    }
  }
  std::map<std::string_view, std::string> defined;
  for (const RuntimeFunction& row : runtimeFunctions()) defined[row.name] = row.signature;
  EXPECT_EQ(declared, defined);
}

}  // namespace
}  // namespace sprout::runtime
