#pragma once

// A command-line tool with verbs, such as `sprout build` or `difftest bisect commits`. This layer
// chooses the verb, prints the help and the version, and advises on a misspelt verb or option.

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "host/options/options.h"

namespace sprout::host {

struct Verb {
  std::string_view name;      // One or more words.
  std::string_view operands;  // As the usage line shows them.
  std::string_view summary;   // One line, without a full stop.
  // Returns the exit status. It must do nothing but declare its options before it parses them,
  // because it is also called just to learn what they are.
  std::function<int(Options& options)> run;
  std::string_view examples;  // Indented lines. It may be empty.
};

struct Tool {
  std::string_view name;
  // The first has no name. It runs if the arguments name no other, and its help lists the others.
  std::vector<Verb> verbs;
  std::string_view epilogue;  // Ends the help of the command.
};

// Takes the arguments after the command's name. Throws a UsageError if they are wrong.
int runTool(const Tool& tool, Words arguments);

// What `COMMAND --help` prints.
std::string helpText(const Tool& tool);

}  // namespace sprout::host
