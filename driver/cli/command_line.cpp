#include "driver/cli/command_line.h"

#include <algorithm>

#include <unistd.h>

#include "driver/cli/options.h"
#include "host/files/streams.h"
#include "host/options/tool.h"

namespace sprout::driver {
namespace {

std::string_view usageOf(Operands operands) {
  switch (operands) {
    case Operands::File: return "[FILE]";
    case Operands::FileAndArguments: return "[FILE] [-- ARGS]";
    case Operands::Script: return "FILE [ARGS]";
    case Operands::Paths: return "[PATH...]";
    case Operands::FileAndFilter: return "[FILE] [FILTER]";
    case Operands::Name: return "NAME";
    case Operands::OptionalName: return "[NAME]";
    case Operands::None: break;
  }
  return "";
}

// `sprout WORD` runs a file, unless the word looks more like a command.
void requireFileName(const std::string& word) {
  if (word.ends_with(".spr") || word.find('/') != std::string::npos ||
      access(word.c_str(), F_OK) == 0) {
    return;
  }
  if (std::ranges::count(verbs(), word, &Verb::name) > 0 && !word.empty()) {
    throw host::UsageError(fmt::format("the command `{}` must come before its options", word));
  }
  throw host::UsageError(fmt::format("unknown command `{}`", word),
                         "`sprout --help` lists the commands");
}

void checkOperands(const Verb& verb, const Words& paths, const host::Options& parser) {
  if (verb.operands == Operands::None) {
    if (!paths.empty()) parser.reject(fmt::format("unexpected argument `{}`", paths.front()));
    return;
  }
  if (paths.empty() && verb.operands == Operands::Script) parser.reject("`sprout` needs a file");
  if (paths.empty() && verb.operands == Operands::Name) parser.reject("`sprout new` needs a name");
  if (verb.operands == Operands::Script) requireFileName(paths.front());
  const std::size_t most = verb.operands == Operands::FileAndFilter ? 2 : 1;
  if (paths.size() <= most || verb.operands == Operands::Paths) return;
  if (verb.operands == Operands::Name || verb.operands == Operands::OptionalName)
    parser.reject(fmt::format("unexpected argument `{}`", paths[most]));
  parser.reject(fmt::format("unexpected argument `{}`", paths[most]),
                verb.operands == Operands::FileAndArguments
                    ? std::string(parser.adviceOnPassingArguments())
                    : "name only the root file; `mod name;` in it brings in the others");
}

int parseAndRun(const Verb& verb, Invocation& invocation, host::Options& parser) {
  for (const Option& option : options()) {
    if ((verb.optionGroups & option.group) == 0) continue;
    parser.add(option.flag.substr(option.flag.find_first_not_of('-')),
               std::string(option.placeholder), option.help,
               std::bind_front(option.apply, std::ref(invocation)));
  }
  switch (verb.operands) {
    case Operands::FileAndArguments:
      invocation.paths = parser.parseBeforeDivider(invocation.programArguments);
      break;
    case Operands::Script:
      invocation.paths = parser.parseBeforeOperand(invocation.programArguments);
      break;
    default: invocation.paths = parser.parse();
  }
  checkOperands(verb, invocation.paths, parser);
  return verb.run(invocation);
}

}  // namespace

int runCommandLine(const Words& arguments, Invocation& invocation) {
  host::Tool tool{
      .name = "sprout",
      .epilogue =
          "`sprout FILE` runs the file, so a script can start with `#!/usr/bin/env sprout`.\n"};
  for (const Verb& verb : verbs()) {
    tool.verbs.push_back({verb.name, usageOf(verb.operands), verb.summary,
                          std::bind_front(parseAndRun, verb, std::ref(invocation)), verb.examples});
  }
  if (!arguments.empty()) return host::runTool(tool, arguments);
  host::writeStderr(host::helpText(tool) + '\n');
  throw host::UsageError("no command given");
}

}  // namespace sprout::driver
