#include "driver/cli/command_line.h"

#include <algorithm>
#include <sstream>

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <unistd.h>

#include "driver/cli/options.h"
#include "driver/system/failure.h"
#include "driver/system/files.h"
#include "frontend/base/diagnostics/spelling.h"

namespace sprout::driver {
namespace {

namespace po = boost::program_options;

constexpr unsigned kHelpWidth = 100;

const Verb* findVerb(std::string_view name) {
  const auto found = std::ranges::find(verbs(), name, &Verb::name);
  return found != verbs().end() ? &*found : nullptr;
}

std::string usageOf(const Verb& verb) {
  constexpr std::string_view kOperands[] = {" FILE",          " FILE [-- ARGS]", " PATH...",
                                            " FILE [FILTER]", " [FILE]",         ""};
  return fmt::format("sprout {} [OPTIONS]{}", verb.name,
                     kOperands[static_cast<int>(verb.operands)]);
}

std::string generalHelp() {
  std::string text =
      "The Sprout compiler and interpreter.\n\n"
      "Usage: sprout COMMAND [OPTIONS] FILE\n"
      "       sprout FILE [ARGS]\n\n"
      "Commands:\n";
  for (const Verb& verb : verbs()) text += fmt::format("  {:7}{}\n", verb.name, verb.summary);
  return text +
         "\n`sprout FILE` runs the file, so a script can start with `#!/usr/bin/env sprout`.\n"
         "`sprout COMMAND --help` gives options and examples; `sprout --version`, the version.\n";
}

po::options_description describeOptions(const Verb& verb) {
  po::options_description description("Options", kHelpWidth);
  for (const Option& option : options()) {
    if ((verb.optionGroups & option.group) == 0) continue;
    const bool isLong = option.flag.starts_with("--");
    const std::string name =
        isLong ? std::string(option.flag.substr(2)) : std::string{',', option.flag[1]};
    if (option.placeholder.empty()) {
      description.add_options()(name.c_str(), option.help);
    } else {
      auto* value = po::value<std::string>()->value_name(std::string(option.placeholder));
      description.add_options()(name.c_str(), value, option.help);
    }
  }
  description.add_options()("help,h", "Print this help");
  return description;
}

std::string helpFor(const Verb& verb) {
  std::ostringstream text;
  text << verb.summary << ".\n\nUsage: " << usageOf(verb) << "\n\n"
       << describeOptions(verb) << "\nExamples:\n"
       << verb.examples;
  return text.str();
}

[[noreturn]] void failUsage(const Verb& verb, std::string message, std::string help = "") {
  if (help.empty()) help = fmt::format("see `sprout {} --help`", verb.name);
  throw Failure{kBadUsage, std::move(message), std::move(help)};
}

[[noreturn]] void failUnknownOption(const Verb& verb, std::string_view written) {
  const std::string_view flag = written.substr(0, written.find('='));
  std::vector<std::string_view> flags{"--help"};
  std::string help;
  for (const Option& option : options()) {
    if ((verb.optionGroups & option.group) != 0) {
      flags.push_back(option.flag);
      if (option.flag.starts_with(flag) || flag.starts_with(option.flag)) help = option.flag;
    } else if (option.flag == flag) {
      const Verb& owner = *std::ranges::find_if(
          verbs(), [&](const Verb& other) { return (other.optionGroups & option.group) != 0; });
      failUsage(verb, fmt::format("`sprout {}` has no option `{}`", verb.name, flag),
                fmt::format("`sprout {}` has it", owner.name));
    }
  }
  if (const auto closest = closestName(flag, flags); closest && flag.size() > 2) help = *closest;
  if (!help.empty()) {
    help = fmt::format("did you mean `{}`?", help);
  } else if (verb.operands == Operands::FileAndArguments) {
    help = "the program's own arguments go after `--`";
  }
  failUsage(verb, fmt::format("unknown option `{}`", flag), help);
}

std::vector<po::option> splitOptions(const Verb& verb, const Words& arguments) {
  try {
    return po::command_line_parser(arguments)
        .options(describeOptions(verb))
        .style(po::command_line_style::default_style & ~po::command_line_style::allow_guessing)
        .run()
        .options;
  } catch (const po::unknown_option& error) {
    failUnknownOption(verb, error.get_option_name());
  } catch (const po::invalid_command_line_syntax& error) {
    // Boost's own message would spell `-o` as `--o`.
    std::string flag = error.get_option_name();
    if (flag.size() == 3) flag.erase(0, 1);
    const bool extra = error.kind() == po::invalid_syntax::extra_parameter;
    failUsage(verb, fmt::format("`{}` {}", flag, extra ? "takes no value" : "needs a value"));
  } catch (const po::error& error) {
    failUsage(verb, error.what());
  }
}

void applyOption(const Verb& verb, const po::option& given, Invocation& invocation) {
  const std::string& key = given.string_key;
  const std::string flag = key.starts_with('-') ? key : "--" + key;
  const std::string value = given.value.empty() ? "" : given.value.front();
  try {
    std::ranges::find(options(), flag, &Option::flag)->apply(invocation, value);
  } catch (const BadValue& bad) {
    failUsage(verb, fmt::format("`{}` takes {}, not `{}`", flag, bad.wanted, value));
  }
}

void checkOperands(const Verb& verb, const Words& paths) {
  if (verb.operands == Operands::None) {
    if (!paths.empty()) failUsage(verb, fmt::format("unexpected argument `{}`", paths.front()));
    return;
  }
  if (paths.empty() && verb.operands != Operands::OptionalFile) {
    failUsage(verb, fmt::format("`sprout {}` needs a file", verb.name), "usage: " + usageOf(verb));
  }
  const std::size_t most = verb.operands == Operands::FileAndFilter ? 2 : 1;
  if (paths.size() <= most || verb.operands == Operands::Paths) return;
  failUsage(verb, fmt::format("unexpected argument `{}`", paths[most]),
            verb.operands == Operands::FileAndArguments
                ? "the program's own arguments go after `--`"
                : "name only the root file; `mod name;` in it brings in the others");
}

const Verb* parseForVerb(const Verb& verb, Words arguments, Invocation& invocation) {
  const auto divider = std::ranges::find(arguments, "--");
  if (verb.operands == Operands::FileAndArguments && divider != arguments.end()) {
    invocation.programArguments.assign(divider + 1, arguments.end());
    arguments.erase(divider, arguments.end());
  }
  for (const po::option& given : splitOptions(verb, arguments)) {
    if (given.string_key == "help") {
      writeStdout(helpFor(verb));
      return nullptr;
    }
    if (given.position_key >= 0) {
      invocation.paths.push_back(given.value.front());
    } else {
      applyOption(verb, given, invocation);
    }
  }
  checkOperands(verb, invocation.paths);
  return &verb;
}

[[noreturn]] void failUnknownVerb(const std::string& written) {
  std::vector<std::string_view> names{"help", "--help", "--version"};
  for (const Verb& verb : verbs()) names.push_back(verb.name);
  const auto closest = closestName(written, names);
  throw Failure{kBadUsage,
                written.starts_with('-') ? fmt::format("expected a command, found `{}`", written)
                                         : fmt::format("unknown command `{}`", written),
                closest ? fmt::format("did you mean `sprout {}`?", *closest)
                        : "`sprout --help` lists the commands"};
}

bool namesFile(const std::string& word) {
  return !word.starts_with('-') && (word.ends_with(".spr") || word.find('/') != std::string::npos ||
                                    access(word.c_str(), F_OK) == 0);
}

}  // namespace

const Verb* parseCommandLine(Words arguments, Invocation& invocation) {
  if (arguments.empty()) {
    writeStderr(generalHelp() + '\n');
    fail(kBadUsage, "no command given");
  }
  const std::string first = std::move(arguments.front());
  arguments.erase(arguments.begin());
  if (const Verb* verb = findVerb(first))
    return parseForVerb(*verb, std::move(arguments), invocation);

  if (first == "--version" || first == "-V") {
    writeStdout("sprout " SPROUT_VERSION "\n");
    return nullptr;
  }
  if (first == "--help" || first == "-h" || first == "help") {
    const Verb* topic = arguments.empty() ? nullptr : findVerb(arguments.front());
    if (topic == nullptr && !arguments.empty()) failUnknownVerb(arguments.front());
    writeStdout(topic != nullptr ? helpFor(*topic) : generalHelp());
    return nullptr;
  }
  if (!namesFile(first)) failUnknownVerb(first);
  if (!arguments.empty() && arguments.front() == "--") arguments.erase(arguments.begin());
  invocation.paths = {first};
  invocation.programArguments = std::move(arguments);
  return findVerb("run");
}

}  // namespace sprout::driver
