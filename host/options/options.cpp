// This is the only file that includes Boost.Program_options, whose headers are slow to compile.

#include "host/options/options.h"

#include <algorithm>
#include <span>
#include <sstream>

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

namespace sprout::host {
namespace {

namespace po = boost::program_options;

constexpr unsigned kHelpWidth = 100;
constexpr std::string_view kDivider = "--";

po::options_description toBoost(std::span<const Options::Option> options) {
  po::options_description description("Options", kHelpWidth);
  for (const Options::Option& option : options) {
    std::string name = option.longFlag.empty() ? "" : option.longFlag.substr(2);
    if (!option.shortFlag.empty()) name += {',', option.shortFlag.back()};
    if (option.placeholder.empty()) {
      description.add_options()(name.c_str(), option.help.c_str());
    } else {
      auto* value = po::value<std::string>()->value_name(option.placeholder);
      description.add_options()(name.c_str(), value, option.help.c_str());
    }
  }
  description.add_options()("help,h", "Print this help");
  return description;
}

std::vector<po::option> splitArguments(const Words& arguments, const po::options_description& known,
                                       const Options& options) {
  constexpr int kStyle =
      po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  try {
    return po::command_line_parser(arguments).options(known).style(kStyle).run().options;
  } catch (const po::unknown_option& error) {
    const std::string written = error.get_option_name();
    throw UnknownOption{written.substr(0, written.find('='))};
  } catch (const po::invalid_command_line_syntax& error) {
    // Boost's own message would spell `-o` as `--o`.
    std::string flag = error.get_option_name();
    if (flag.size() == 3) flag.erase(0, 1);
    const bool isExtra = error.kind() == po::invalid_syntax::extra_parameter;
    options.reject(fmt::format("`{}` {}", flag, isExtra ? "takes no value" : "needs a value"));
  } catch (const po::error& error) {
    options.reject(error.what());
  }
}

}  // namespace

void Options::add(std::string_view name, std::string placeholder, std::string help, Setter set) {
  const std::string_view first = name.substr(0, name.find(','));
  const bool isLong = first.size() > 1;
  options_.push_back({isLong ? fmt::format("--{}", first) : "",
                      isLong && first == name ? "" : std::string{'-', name.back()},
                      std::move(placeholder), std::move(help), std::move(set)});
}

void Options::flag(std::string_view name, bool& target, std::string help) {
  add(name, "", std::move(help), [&target](const std::string& /*text*/) { target = true; });
}

Words Options::parse() {
  Words operands;
  for (const po::option& given : splitArguments(arguments_, toBoost(options_), *this)) {
    const std::string text = given.value.empty() ? "" : given.value.front();
    if (given.position_key >= 0) {
      operands.push_back(text);
      continue;
    }
    const std::string& key = given.string_key;
    if (key == "help") throw HelpWanted();
    const std::string flag = key.starts_with('-') ? key : "--" + key;
    const Option* option = find(flag);
    if (option == nullptr) throw UnknownOption{given.original_tokens.front()};
    try {
      option->set(text);
    } catch (const BadValue& bad) {
      reject(fmt::format("`{}` takes {}, not `{}`", flag, bad.wanted, text));
    }
  }
  return operands;
}

std::string Options::parseOne(std::string_view what) {
  const Words operands = parse();
  if (operands.size() != 1)
    reject(fmt::format("expected one {}, but got {}", what, operands.size()));
  return operands.front();
}

Words Options::parseBeforeDivider(Words& passedOn) {
  adviceOnPassingArguments_ = "the program's own arguments go after `--`";
  const auto divider = std::ranges::find(arguments_, kDivider);
  if (divider != arguments_.end()) passedOn.assign(divider + 1, arguments_.end());
  arguments_.erase(divider, arguments_.end());
  return parse();
}

Words Options::parseBeforeOperand(Words& passedOn) {
  std::size_t operand = 0;
  while (operand < arguments_.size() && arguments_[operand].starts_with('-')) {
    const Option* option = find(arguments_[operand]);
    operand += option != nullptr && !option->placeholder.empty() ? 2 : 1;
  }
  if (operand < arguments_.size()) {
    const auto rest = arguments_.begin() + operand + 1;
    passedOn.assign(rest != arguments_.end() && *rest == kDivider ? rest + 1 : rest,
                    arguments_.end());
    arguments_.erase(rest, arguments_.end());
  }
  return parse();
}

void Options::reject(const std::string& message, std::string help) const {
  throw UsageError(message, help.empty() ? fmt::format("see `{} --help`", verb_) : std::move(help));
}

std::vector<std::string_view> Options::flags() const {
  std::vector<std::string_view> flags{"--help"};
  for (const Option& option : options_) {
    if (!option.longFlag.empty()) flags.emplace_back(option.longFlag);
    if (!option.shortFlag.empty()) flags.emplace_back(option.shortFlag);
  }
  return flags;
}

std::string Options::describe() const { return (std::ostringstream() << toBoost(options_)).str(); }

const Options::Option* Options::find(std::string_view flag) const {
  const auto found = std::ranges::find_if(options_, [&](const Option& option) {
    return option.longFlag == flag || option.shortFlag == flag;
  });
  return found != options_.end() ? &*found : nullptr;
}

}  // namespace sprout::host
