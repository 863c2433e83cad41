#pragma once

// The engine `library` builds a program's `mod items { … }` as a library, and the rest as its user.
// That must change nothing, so every character keeps its line and column, and both files its name.

#include <optional>
#include <string>
#include <vector>

#include "difftest/cases/case.h"
#include "difftest/support/files.h"

namespace sprout::difftest {

inline constexpr const char* kSplitModule = "items";

struct LibrarySplit {
  std::string library;
  std::string user;
};

// Nothing if the program has no such module at its top level.
std::optional<LibrarySplit> splitOffLibrary(const std::string& source);

// Lays the two halves out in `folder` and makes the case the user. Gives the command that builds
// the library, if there is one.
std::optional<Command> prepareSplit(const std::string& sprout, Case& subject,
                                    const std::string& folder);

}  // namespace sprout::difftest
