#pragma once

// A verb's command line. The verb names the variables to fill, with their help, and calls `parse`.
// This is the only file that meets Boost.Program_options, whose headers are slow to compile.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "difftest/engines/engine_set.h"
#include "difftest/support/shard.h"
#include "difftest/support/text.h"

namespace sprout::difftest {

// Thrown by `parse` for --help.
struct HelpWanted {
  std::string options;
};

// Each returns what it wanted, if the text is not that.
std::optional<std::string> parseValue(const std::string& text, std::string& value);
std::optional<std::string> parseValue(const std::string& text, std::uint64_t& value);
std::optional<std::string> parseValue(const std::string& text, unsigned& positive);
std::optional<std::string> parseValue(const std::string& text, double& positive);
std::optional<std::string> parseValue(const std::string& text, Shard& shard);

template <class Value>
std::optional<std::string> parseValue(const std::string& text, std::optional<Value>& value) {
  return parseValue(text, value.emplace());
}

class Options {
 public:
  explicit Options(Words arguments) : arguments_(std::move(arguments)) {}

  // A name is "jobs", or "jobs,j" to have a short form too.
  void flag(const std::string& name, bool& target, const std::string& help);

  template <class Value>
  void value(const std::string& name, const std::string& placeholder, Value& target,
             const std::string& help) {
    options_.push_back({name, placeholder, help,
                        [&target](const std::string& text) { return parseValue(text, target); }});
  }

  // --engines, --config, --timeout and --checked-heap.
  void engines(EngineChoice& choice);
  // Those, and --sprout.
  void enginesAndBinary(EngineChoice& choice);
  void jobs(unsigned& jobs);

  // Fills the variables, and returns the arguments that are not options.
  Words parse() const;
  // The same for a verb that takes exactly one, called `what` in messages.
  std::string parseOne(std::string_view what) const;

 private:
  struct Option {
    std::string name;
    std::string placeholder;  // Empty for a flag.
    std::string help;
    std::function<std::optional<std::string>(const std::string&)> store;
  };

  Words arguments_;
  std::vector<Option> options_;
};

}  // namespace sprout::difftest
