#include "host/options/tool.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>
#include <unistd.h>

#include "frontend/base/diagnostics/spelling.h"
#include "host/files/streams.h"

namespace sprout::host {
namespace {

std::span<const Verb> namedVerbs(const Tool& tool) { return std::span(tool.verbs).subspan(1); }

std::string fullName(const Tool& tool, const Verb& verb) {
  return fmt::format("{}{}{}", tool.name, verb.name.empty() ? "" : " ", verb.name);
}

std::size_t wordCount(const Verb& verb) {
  return verb.name.empty() ? 0 : std::ranges::count(verb.name, ' ') + 1;
}

const Verb& findVerb(const Tool& tool, std::span<const std::string> arguments) {
  for (const Verb& verb : namedVerbs(tool)) {
    const auto words = arguments.first(std::min(wordCount(verb), arguments.size()));
    if (fmt::to_string(fmt::join(words, " ")) == verb.name) return verb;
  }
  return tool.verbs.front();
}

Options optionsOf(const Tool& tool, const Verb& verb) {
  Options options(fullName(tool, verb), {"--help"});
  try {
    verb.run(options);
  } catch (const HelpWanted&) {
    return options;
  }
  throw std::logic_error("a verb has not parsed its options");
}

std::string listVerbs(const Tool& tool) {
  std::size_t width = 0;
  for (const Verb& verb : namedVerbs(tool)) width = std::max(width, verb.name.size());
  std::string text = "Commands:\n";
  for (const Verb& verb : namedVerbs(tool))
    text += fmt::format("  {:{}}  {}\n", verb.name, width, verb.summary);
  return text;
}

std::string helpText(const Tool& tool, const Verb& verb) {
  const bool isGeneral = verb.name.empty();
  std::string text =
      fmt::format("{}.\n\nUsage: {} [OPTIONS]{}{}\n", verb.summary, fullName(tool, verb),
                  verb.operands.empty() ? "" : " ", verb.operands);
  if (isGeneral) text += fmt::format("       {} COMMAND ...\n\n{}", tool.name, listVerbs(tool));
  text += '\n' + optionsOf(tool, verb).describe();
  if (!verb.examples.empty()) text += fmt::format("\nExamples:\n{}", verb.examples);
  if (!isGeneral) return text;
  return text + fmt::format(
                    "\n`{0} COMMAND --help` describes a command. `{0} --version` prints the "
                    "version.\n{1}",
                    tool.name, tool.epilogue);
}

// The verbs that `word` starts or is a slip for, as advice. Empty if there are none.
std::string suggestVerbs(const Tool& tool, std::string_view word) {
  const auto firstWord = [](const Verb& verb) { return verb.name.substr(0, verb.name.find(' ')); };
  std::vector<std::string_view> known{"help"};
  std::ranges::transform(namedVerbs(tool), std::back_inserter(known), firstWord);
  if (std::ranges::count(known, word) == 0) word = closestName(word, known).value_or("");
  Words meant;
  if (word == "help") meant.push_back(fmt::format("`{} help`", tool.name));
  for (const Verb& verb : namedVerbs(tool)) {
    if (firstWord(verb) == word) meant.push_back(fmt::format("`{}`", fullName(tool, verb)));
  }
  return meant.empty() ? "" : fmt::format("did you mean {}?", fmt::join(meant, " or "));
}

[[noreturn]] void rejectVerb(const Tool& tool, const std::string& word) {
  const std::string advice = suggestVerbs(tool, word);
  throw UsageError(
      fmt::format("unknown command `{}`", word),
      advice.empty() ? fmt::format("`{} --help` lists the commands", tool.name) : advice);
}

// Whether a first word that is no verb was meant as one, and not as an option or a file.
bool isMistypedVerb(const Tool& tool, const std::string& word) {
  return word.find_first_of("-./") == std::string::npos && access(word.c_str(), F_OK) != 0 &&
         !suggestVerbs(tool, word).empty();
}

[[noreturn]] void rejectOption(const Tool& tool, const Verb& verb, const Options& options,
                               std::string_view flag) {
  for (const Verb& other : tool.verbs) {
    if (std::ranges::count(optionsOf(tool, other).flags(), flag) == 0) continue;
    options.reject(fmt::format("`{}` has no option `{}`", fullName(tool, verb), flag),
                   fmt::format("`{}` has it", fullName(tool, other)));
  }
  std::vector<std::string_view> known = options.flags();
  if (verb.name.empty()) known.emplace_back("--version");
  std::optional<std::string_view> meant = flag.size() > 2 ? closestName(flag, known) : std::nullopt;
  for (const std::string_view candidate : known) {
    if (!meant && (candidate.starts_with(flag) || flag.starts_with(candidate))) meant = candidate;
  }
  options.reject(fmt::format("unknown option `{}`", flag),
                 meant ? fmt::format("did you mean `{}`?", *meant)
                       : std::string(options.adviceOnPassingArguments()));
}

}  // namespace

int runTool(const Tool& tool, Words arguments) {
  const std::string first = arguments.empty() ? "" : arguments.front();
  if (first == "--version" || first == "-V") {
    writeStdout(fmt::format("{} {}\n", tool.name, SPROUT_VERSION));
    return 0;
  }
  if (first == "help" || first == "--help" || first == "-h") {
    const Verb& topic = findVerb(tool, std::span(arguments).subspan(1));
    if (topic.name.empty() && arguments.size() > 1) rejectVerb(tool, arguments[1]);
    writeStdout(helpText(tool, topic));
    return 0;
  }
  const Verb& verb = findVerb(tool, arguments);
  if (verb.name.empty() && isMistypedVerb(tool, first)) rejectVerb(tool, first);
  arguments.erase(arguments.begin(), arguments.begin() + wordCount(verb));
  Options options(fullName(tool, verb), std::move(arguments));
  try {
    return verb.run(options);
  } catch (const HelpWanted&) {
    writeStdout(helpText(tool, verb));
    return 0;
  } catch (const UnknownOption& unknown) {
    rejectOption(tool, verb, options, unknown.flag);
  }
}

std::string helpText(const Tool& tool) { return helpText(tool, tool.verbs.front()); }

}  // namespace sprout::host
