#include "difftest/cli/verbs.h"

#include <algorithm>
#include <array>
#include <cstdio>

#include <sys/resource.h>

#include "difftest/support/error.h"
#include "difftest/support/process.h"
#include "runtime/abi/abi.h"

namespace sprout::difftest {
namespace {

constexpr int kRefused = 2;

struct Verb {
  std::string_view name;  // One or more words.
  std::string_view operands;
  std::string_view summary;
  int (*run)(Options& options);
};

// The first has no name: it is what `difftest` does when given no other verb.
constexpr std::array kVerbs = {
    Verb{"", "PATH...", "Run every case on every engine, and compare them byte for byte.",
         runCorpusVerb},
    Verb{"gen", "--seed S", "Print one generated program.", genVerb},
    Verb{"reduce", "FILE", "Shrink a program while it fails in the same way.", reduceVerb},
    Verb{"explain", "FILE", "Show the first expression on whose value the engines differ.",
         explainVerb},
    Verb{"fuzz", "[--count N] [--seconds T] [--out DIR] [PATH...]",
         "Generate programs, and mutate the cases at PATH; save each distinct failure, reduced.",
         fuzzVerb},
    Verb{"reproduce", "FILE",
         "Print the signature of a case's failure, and exit 0 if it fails: a reducer's test.",
         reproduceVerb},
    Verb{"bisect passes", "FILE", "Name the first optimisation step that changes a case's result.",
         bisectPassesVerb},
    Verb{"bisect commits", "FILE --good REV", "Name the first commit at which a case fails.",
         bisectCommitsVerb},
    Verb{"merge", "REPORT...", "Join the JSON reports of all the shards of one run.", mergeVerb},
};

std::string usageOf(const Verb& verb) {
  return fmt::format("  difftest {}{}{}\n      {}\n", verb.name, verb.name.empty() ? "" : " ",
                     verb.operands, verb.summary);
}

void printHelp(const Verb& verb, const std::string& options) {
  std::string usage = usageOf(verb);
  for (const Verb& other : kVerbs) {
    if (verb.name.empty() && !other.name.empty()) usage += usageOf(other);
  }
  fmt::print(
      "Usage:\n{}\n{}\nExit status: 0 if all is well, 1 for a failure, 2 if the command could not "
      "do its job.\n",
      usage, options);
}

int dispatch(Words arguments) {
  const Verb* chosen = kVerbs.data();
  Words completions;
  for (const Verb& verb : kVerbs) {
    const std::vector<std::string_view> name = split(verb.name, " ");
    if (verb.name.empty() || arguments.empty() || name.front() != arguments.front()) continue;
    completions.push_back(fmt::format("`difftest {}`", verb.name));
    if (std::ranges::mismatch(name, arguments).in1 == name.end()) chosen = &verb;
  }
  if (!chosen->name.empty()) {
    arguments.erase(arguments.begin(), arguments.begin() + split(chosen->name, " ").size());
  } else if (!completions.empty() && !exists(arguments.front())) {
    refuse("did you mean {}?", joined(completions, " or "));
  }
  try {
    Options options(std::move(arguments));
    return chosen->run(options);
  } catch (const HelpWanted& help) {
    printHelp(*chosen, help.options);
    return kAllPassed;
  }
}

// Crashes are everyday results here, and must not litter the cases' folders with core files.
void forbidCoreFiles() {
  rlimit limit{};
  getrlimit(RLIMIT_CORE, &limit);
  limit.rlim_cur = 0;
  setrlimit(RLIMIT_CORE, &limit);
}

int complain(int status, std::string_view kind, std::string_view message) {
  std::fflush(stdout);
  std::fputs(fmt::format("{}: {}\n", kind, visible(message)).c_str(), stderr);
  return status;
}

}  // namespace

int runDifftest(const Words& arguments) {
  if (arguments == Words{"--version"}) {
    fmt::print("difftest {}\n", SPROUT_VERSION);
    return kAllPassed;
  }
  host::catchInterrupts();
  forbidCoreFiles();
  int status = kSomeFailed;
  try {
    status = dispatch(arguments);
  } catch (const Interrupted&) {
    status = kSomeFailed;
  } catch (const host::Error& error) {
    status = complain(kRefused, "error", error.what());
  } catch (const std::exception& error) {
    status = complain(kFaultStatus, "internal error in difftest", error.what());
  }
  host::exitIfInterrupted();
  return status;
}

}  // namespace sprout::difftest
