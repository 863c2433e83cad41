#pragma once

// Random Sprout programs that are well typed, end, and stay small, all by construction: the
// generator has its own model of types and never asks the checker. So a rejection is a finding.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "difftest/generate/model/random.h"

namespace sprout::difftest {

inline constexpr int kDefaultProgramLines = 250;
inline constexpr int kMaxProgramLines = 100'000;

// With Interop, a program has its first items in `mod items`, which the engine `library` builds as
// a library, and uses move-only types, for which it needs kPrimitivesFile beside it.
enum class Dialect : bool { Standalone, Interop };

inline constexpr const char* kPrimitivesFile = "primitives.json";
inline constexpr const char* kPrimitivesJson = R"({"primitives": [
  {"name": "Tag", "size": 32, "align": 8, "is_copy": false, "on_drop": "puts"},
  {"name": "Token", "size": 32, "align": 16, "is_copy": false, "on_drop": "unsetenv"}
]}
)";

enum class Content : std::uint8_t {
  Everything,
  Properties,   // Only code that checks itself, for which one engine is enough.
  OneScenario,  // A few dozen lines, whatever is asked for.
  Parallel,     // Code that is full of parallel calls.
};

struct ProgramShape {
  Content content = Content::Everything;
  int lines = kDefaultProgramLines;
  Dialect dialect = Dialect::Standalone;  // Interop goes only with Everything.
};

std::string generateProgram(Random& random, const ProgramShape& shape);
// A program of about `lines` lines. The same arguments give the same bytes on any machine.
std::string generateProgram(std::uint64_t seed, int lines = kDefaultProgramLines,
                            Dialect dialect = Dialect::Standalone);

// Modules of about `lines` lines in all, each of which the checker must accept or must refuse at
// its `//~ error` marker: see rules/rules.h.
std::vector<std::string> generateRuleCases(Random& random, int lines);

// A run can test only one panic, and costs far less than a build. So a program has several boundary
// tests, and given N arguments it steps over its Nth boundary.
int boundaryCount(std::string_view program);
// The program that does so without arguments.
std::string crossingBoundary(std::string program, int boundary);

}  // namespace sprout::difftest
