#pragma once

// The command line of one verb. The verb declares its options, each with its help, and then calls
// one of the `parse` functions:
//
//   unsigned jobs = 1;
//   options.value("jobs,j", "N", jobs, "How many to run at once");
//   const Words paths = options.parse();
//
// Options apply in the order given, so a later one wins. A long option cannot be abbreviated,
// because an abbreviation that works today would break when an option is added.

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "host/error.h"
#include "host/options/values.h"

namespace sprout::host {

using Words = std::vector<std::string>;

// The `parse` functions throw these, and `runTool` (tool.h) answers them.
struct HelpWanted {};
struct UnknownOption {
  std::string flag;
};

class Options {
 public:
  // `verb` is the verb as it is typed, such as "sprout build".
  Options(std::string verb, Words arguments)
      : verb_(std::move(verb)), arguments_(std::move(arguments)) {}

  // May throw BadValue.
  using Setter = std::function<void(const std::string& text)>;

  // The name is "jobs" for --jobs, "j" for -j, or "jobs,j" for both. The placeholder stands for the
  // value in the help, and is empty if the option takes none.
  void add(std::string_view name, std::string placeholder, std::string help, Setter set);
  void flag(std::string_view name, bool& target, std::string help);
  template <class Value>
  void value(std::string_view name, std::string placeholder, Value& target, std::string help) {
    add(name, std::move(placeholder), std::move(help),
        [&target](const std::string& text) { parseValue(text, target); });
  }

  // Applies the options, and returns the operands: the arguments that are not options.
  Words parse();
  // The same for a verb that takes exactly one, which messages call `what`.
  std::string parseOne(std::string_view what);
  // The same, but what follows `--` is the arguments of another program.
  Words parseBeforeDivider(Words& passedOn);
  // The same, but what follows the first operand is the arguments of another program.
  Words parseBeforeOperand(Words& passedOn);

  // Throws a UsageError. Without other help, it points to the verb's `--help`.
  [[noreturn]] void reject(const std::string& message, std::string help = "") const;

  // Every spelling of every option, with its dashes.
  std::vector<std::string_view> flags() const;
  // The "Options:" section of the help.
  std::string describe() const;
  // How to give arguments to the program that the verb runs. Empty if it runs none.
  std::string_view adviceOnPassingArguments() const { return adviceOnPassingArguments_; }

  struct Option {
    std::string longFlag;  // With its dashes. Either flag may be empty.
    std::string shortFlag;
    std::string placeholder;
    std::string help;
    Setter set;
  };

 private:
  const Option* find(std::string_view flag) const;

  std::string verb_;
  Words arguments_;
  std::vector<Option> options_;
  std::string_view adviceOnPassingArguments_;
};

}  // namespace sprout::host
