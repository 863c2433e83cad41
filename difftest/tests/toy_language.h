#pragma once

#include <fmt/core.h>

#include "difftest/report/formats.h"
#include "difftest/tests/sandbox.h"

namespace sprout::difftest {

// A language whose programs are shell scripts, NAME.t, which find their engine's name in $E. They
// may keep notes between runs in $HOME, which lies outside the cases' folder `c`.
class ToyLanguage : public Sandbox {
 protected:
  // It drops one line at a time, editing the source in place.
  static constexpr const char* kReducer =
      R"("reduce": ["sh", "{config}/drop-lines", "{test}", "{source}"])";

  void SetUp() override {
    write("drop-lines", R"sh(line=1
      while [ $line -le "$(wc -l < "$2")" ]; do
        cp "$2" before; sed -i "${line}d" "$2"
        "$1" || { cp before "$2"; line=$((line + 1)); }
      done)sh");
    configure("");
  }

  // An engine is a name, or `NAME=KEYS`.
  void configure(const std::string& topKeys, const Words& engines = {"a", "b"}) const {
    Words entries;
    for (const std::string& engine : engines) {
      const std::string name = engine.substr(0, engine.find('='));
      entries.push_back(fmt::format(R"("{0}": {{"run": ["env", "E={0}", "sh", "{{source}}"]{1}}})",
                                    name,
                                    name == engine ? "" : ", " + engine.substr(name.size() + 1)));
    }
    write("e.json", fmt::format(R"({{"extension": ".t", "comment": "#", {}{} "engines": {{{}}}}})",
                                topKeys, topKeys.empty() ? "" : ",", joined(entries, ", ")));
  }

  Ran difftest(const std::string& arguments) const {
    return shell("difftest " + arguments + " --config e.json");
  }

  // Runs c/one.t. What the command printed is left in `printed`.
  Judgement judged(const std::string& program, const std::string& options = "") {
    write("c/one.t", program + "\n");
    const Ran ran = difftest("c/one.t --json r.json " + options);
    printed = ran.out;
    EXPECT_LT(ran.status, 2) << ran.err;
    return loadReport(path("r.json")).cases.at(0).judgement;
  }

  std::string_view verdictOf(const std::string& program, const std::string& options = "") {
    return nameOf(judged(program, options).verdict);
  }
  std::string signatureOf(const std::string& program) { return judged(program).signature; }

  // The message of a command that must end with status 2.
  std::string refusalOf(const std::string& arguments) const {
    const Ran ran = difftest(arguments);
    EXPECT_EQ(ran.status, 2) << arguments << "\n" << ran.out;
    return ran.err;
  }

  std::string printed;
};

}  // namespace sprout::difftest
