#pragma once

// A verb is one function, in a file of its own in verbs/, and one row of the table in verbs.cpp.

#include <cstdint>
#include <span>
#include <string_view>

#include "driver/cli/invocation.h"

namespace sprout::driver {

// Each option belongs to one of these groups, and each verb takes some of the groups.
enum OptionGroup : std::uint16_t {
  MessageOptions = 1 << 0,
  CompilerFlags = 1 << 1,
  RunOptions = 1 << 2,
  BuildOptions = 1 << 3,
  FmtOptions = 1 << 4,
  LibraryOptions = 1 << 5,
  LinkOptions = 1 << 6,
  TestOptions = 1 << 7,
  ProjectOptions = 1 << 8,
  DocOptions = 1 << 9,
};

// Without a file, a verb works on the project.
enum class Operands : std::uint8_t {
  File,
  FileAndArguments,
  Script,  // A file, and all that follows it is for the program.
  Paths,
  FileAndFilter,
  Name,
  OptionalName,
  None
};

struct Verb {
  std::string_view name;
  Operands operands;
  unsigned optionGroups;
  std::string_view summary;
  std::string_view examples;
  int (*run)(const Invocation& invocation);
};

// The first has no name: it is `sprout FILE`.
std::span<const Verb> verbs();

int runVerb(const Invocation& invocation);
int buildVerb(const Invocation& invocation);
int checkVerb(const Invocation& invocation);
int testVerb(const Invocation& invocation);
int replVerb(const Invocation& invocation);
int fmtVerb(const Invocation& invocation);
int docVerb(const Invocation& invocation);
int newVerb(const Invocation& invocation);
int updateVerb(const Invocation& invocation);
int cleanVerb(const Invocation& invocation);
int lspVerb(const Invocation& invocation);

}  // namespace sprout::driver
