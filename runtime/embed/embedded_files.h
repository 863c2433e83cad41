#pragma once

// What `sprout` carries inside itself, so that an installed copy needs no other file.

#include <span>
#include <string_view>

namespace sprout::runtime {

// The module `std::NAME`. A NUL byte follows the text.
struct StandardModule {
  std::string_view name;
  std::string_view text;
};

std::span<const StandardModule> standardModules();

// The runtime as one relocatable ELF object, to be linked with `--gc-sections --as-needed -lc -lm`.
std::string_view runtimeObject();
// The same for a program that makes parallel calls.
std::string_view threadedRuntimeObject();
// PCRE2, for one that uses `Regex`.
std::string_view regexArchive();

}  // namespace sprout::runtime
