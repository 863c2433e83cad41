#include "difftest/cli/options.h"

#include <sstream>

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include "difftest/support/error.h"
#include "difftest/support/process.h"

namespace sprout::difftest {
namespace {

namespace po = boost::program_options;

std::optional<std::string> wantedUnless(bool valid, const char* wanted) {
  return valid ? std::nullopt : std::optional<std::string>(wanted);
}

std::vector<po::option> parseWith(const Words& arguments, const po::options_description& known) {
  // An abbreviation that works today would break when an option is added.
  constexpr int kStyle =
      po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  try {
    return po::command_line_parser(arguments).options(known).style(kStyle).run().options;
  } catch (const po::error& error) {
    refuse("{}; see --help", error.what());
  }
}

}  // namespace

std::optional<std::string> parseValue(const std::string& text, std::string& value) {
  value = text;
  return wantedUnless(!text.empty(), "a value");
}

std::optional<std::string> parseValue(const std::string& text, std::uint64_t& value) {
  const auto number = parseNumber<std::uint64_t>(text);
  value = number.value_or(0);
  return wantedUnless(number.has_value(), "a whole number");
}

std::optional<std::string> parseValue(const std::string& text, unsigned& positive) {
  positive = parseNumber<unsigned>(text).value_or(0);
  return wantedUnless(positive > 0, "a whole number above 0");
}

std::optional<std::string> parseValue(const std::string& text, double& positive) {
  positive = parseNumber<double>(text).value_or(0);
  return wantedUnless(positive > 0, "a number above 0");
}

std::optional<std::string> parseValue(const std::string& text, Shard& shard) {
  const std::vector<std::string_view> parts = split(text, "/");
  shard = {parseNumber<unsigned>(parts.front()).value_or(0),
           parseNumber<unsigned>(parts.back()).value_or(0)};
  return wantedUnless(parts.size() == 2 && shard.index >= 1 && shard.index <= shard.count,
                      "I/N with I from 1 to N");
}

void Options::flag(const std::string& name, bool& target, const std::string& help) {
  options_.push_back({name, "", help, [&target](const std::string&) {
                        target = true;
                        return std::nullopt;
                      }});
}

void Options::enginesAndBinary(EngineChoice& choice) {
  value("sprout", "PATH", choice.sprout, "the binary to test (default: the one beside difftest)");
  engines(choice);
}

void Options::engines(EngineChoice& choice) {
  value(
      "engines", "LIST", choice.engines,
      fmt::format("any of interp, plain, O0 to O3, shared and those of --config; the first is the "
                  "reference (default: {})",
                  choice.defaultEngines));
  value("config", "FILE", choice.config, "engines for any language, which become the default");
  value("timeout", "S", choice.seconds, "seconds for each engine (default: the case's own)");
  flag("checked-heap", choice.checkedHeap, "make a use or release of a freed cell a crash");
}

void Options::jobs(unsigned& jobs) {
  jobs = availableCores();
  value("jobs,j", "N", jobs, "how many to run at once (default: all cores)");
}

Words Options::parse() const {
  po::options_description known("Options", 100);
  for (const Option& option : options_) {
    if (option.placeholder.empty()) {
      known.add_options()(option.name.c_str(), option.help.c_str());
    } else {
      known.add_options()(option.name.c_str(),
                          po::value<std::string>()->value_name(option.placeholder),
                          option.help.c_str());
    }
  }
  known.add_options()("help,h", "print this");

  Words rest;
  for (const po::option& given : parseWith(arguments_, known)) {
    const std::string text = given.value.empty() ? "" : given.value.front();
    if (given.string_key == "help") throw HelpWanted{(std::ostringstream() << known).str()};
    if (given.string_key.empty()) rest.push_back(text);
    for (const Option& option : options_) {
      if (split(option.name, ",").front() != given.string_key) continue;
      if (const auto wanted = option.store(text))
        refuse("--{} takes {}, not `{}`", given.string_key, *wanted, text);
    }
  }
  return rest;
}

std::string Options::parseOne(std::string_view what) const {
  const Words rest = parse();
  if (rest.size() != 1) refuse("expected one {}, but got {}; see --help", what, rest.size());
  return rest.front();
}

}  // namespace sprout::difftest
