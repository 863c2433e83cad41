#include "difftest/engines/config.h"

#include <algorithm>
#include <cctype>
#include <set>

#include <nlohmann/json.hpp>

#include "difftest/support/error.h"
#include "difftest/support/files.h"

namespace sprout::difftest {
namespace {

class ConfigReader {
 public:
  using Json = nlohmann::ordered_json;

  explicit ConfigReader(const std::string& path)
      : path_(path), folder_(absolutePath(folderOf(path))) {}

  Config read(const Json& root) const {
    requireObject(root, "the file",
                  {"engines", "extension", "comment", "compare", "expected", "generate", "valid",
                   "reduce", "discard_timeouts", "env", "normalize", "crash", "unsupported"});
    Config config{.rules = rules(root, "")};
    Language& language = config.language;
    if (root.contains("extension")) language.extension = suffix(root["extension"], "`extension`");
    if (root.contains("comment")) language.comment = text(root["comment"], "`comment`");
    if (root.contains("compare")) language.compared = comparedParts(root["compare"]);
    if (root.contains("expected")) readExpected(root["expected"], language);
    if (root.contains("generate")) language.generate = command(root["generate"], "`generate`");
    if (root.contains("valid")) language.valid = command(root["valid"], "`valid`", {"{source}"});
    if (root.contains("reduce"))
      language.reduce = command(root["reduce"], "`reduce`", {"{test}", "{source}"});

    const Json discard = root.value("discard_timeouts", Json(false));
    if (!discard.is_boolean()) fail("`discard_timeouts`", "must be true or false");
    language.discardTimeouts = discard;

    const Json engines = root.value("engines", Json());
    if (!engines.is_object() || engines.empty()) fail("`engines`", "must name at least one engine");
    for (const auto& entry : engines.items())
      config.engines.push_back(engine(entry.key(), entry.value()));
    return config;
  }

 private:
  [[noreturn]] void fail(std::string_view subject, std::string_view complaint) const {
    refuse("{}: {} {}", path_, subject, complaint);
  }

  void requireObject(const Json& value, const std::string& subject, const Words& keys) const {
    if (!value.is_object()) fail(subject, "must be a JSON object");
    for (const auto& entry : value.items()) {
      if (std::ranges::count(keys, entry.key()) != 0) continue;
      fail(subject,
           fmt::format("has the unknown key `{}`; there are {}", entry.key(), joined(keys, ", ")));
    }
  }

  std::string text(const Json& value, const std::string& subject) const {
    if (!value.is_string() || value.get_ref<const std::string&>().empty())
      fail(subject, "must be a string that is not empty");
    return value;
  }

  std::string suffix(const Json& value, const std::string& subject) const {
    const std::string given = text(value, subject);
    if (given.find('/') != std::string::npos) fail(subject, "must be the end of a file's name");
    return std::isalnum(static_cast<unsigned char>(given.front())) != 0 ? "." + given : given;
  }

  static bool isListOfStrings(const Json& value) {
    return value.is_array() &&
           std::all_of(value.begin(), value.end(), std::mem_fn(&Json::is_string));
  }

  Words wordsOf(const Json& value, const std::string& subject, const Words& placeholders) const {
    if (!isListOfStrings(value) || value.empty())
      fail(subject, R"(must be a list of words, such as ["cc", "{source}"]: no shell reads it)");
    for (const std::string& placeholder : placeholders) {
      if (!mentions(value.get<Words>(), placeholder)) fail(subject, "must use " + placeholder);
    }
    return substituted(value.get<Words>(), "{config}", folder_);
  }

  Words command(const Json& value, const std::string& subject,
                const Words& placeholders = {}) const {
    Words words = wordsOf(value, subject, placeholders);
    // Commands run in each case's folder, where a relative path would mean something else.
    std::string& program = words.front();
    if (program.find('/') != std::string::npos && program.find('{') == std::string::npos) {
      program = normalPath(joinPath(folder_, program));
    }
    return words;
  }

  Engine engine(const std::string& name, const Json& value) const {
    const std::string subject = fmt::format("engine `{}`", name);
    if (name.empty() || name.find(',') != std::string::npos)
      fail(subject, "needs a name without commas");
    requireObject(value, subject,
                  {"build", "run", "limit", "env", "normalize", "crash", "unsupported"});
    Engine engine{.name = name,
                  .run = command(value.value("run", Json()), "`run` of " + subject),
                  .rules = rules(value, " of " + subject)};
    if (value.contains("build")) engine.build = command(value["build"], "`build` of " + subject);
    if (value.contains("limit")) {
      engine.limit = wordsOf(value["limit"], "`limit` of " + subject, {"{limit}"});
      if (engine.build.empty()) fail(subject, "has a `limit`, but no `build` to add it to");
    }
    return engine;
  }

  ComparedParts comparedParts(const Json& value) const {
    const auto parts = ComparedParts::named(isListOfStrings(value) ? value.get<Words>() : Words());
    if (!parts) fail("`compare`", fmt::format("must list {}", ComparedParts::kChoices));
    return *parts;
  }

  void readExpected(const Json& value, Language& language) const {
    requireObject(value, "`expected`", {"stdout", "stderr"});
    if (value.contains("stdout")) language.stdoutSuffix = suffix(value["stdout"], "`expected`");
    if (value.contains("stderr")) language.stderrSuffix = suffix(value["stderr"], "`expected`");
    const std::set<std::string_view> suffixes = {language.stdoutSuffix, language.stderrSuffix,
                                                 language.extension, kStdinSuffix};
    if (suffixes.size() != 4)
      fail("`expected`", "must give each stream a suffix that no other file of a case has");
  }

  Regex regex(const Json& value, const std::string& subject) const {
    const std::string pattern = text(value, "a pattern in " + subject);
    try {
      return Regex(pattern);
    } catch (const Refusal& error) {
      fail("in " + subject + ",", error.what());
    }
  }

  Json listIn(const Json& object, const char* key, const std::string& subject) const {
    Json list = object.value(key, Json::array());
    if (!list.is_array()) fail(subject, "must be a list");
    return list;
  }

  // `owner` is empty at the top of the file.
  EngineRules rules(const Json& object, const std::string& owner) const {
    EngineRules rules;
    const Json variables = object.value("env", Json::object());
    if (!variables.is_object()) fail("`env`" + owner, "must be a JSON object");
    for (const auto& [name, value] : variables.items()) {
      if (!value.is_string() || name.empty() || name.find('=') != std::string::npos)
        fail("`env`" + owner, fmt::format("must map names to strings, unlike `{}`", name));
      rules.environment.push_back(
          name + "=" + substituted({value.get<std::string>()}, "{config}", folder_).front());
    }
    const std::string normalize = "`normalize`" + owner;
    for (const Json& each : listIn(object, "normalize", normalize)) {
      requireObject(each, "an item of " + normalize, {"pattern", "replace"});
      const Json replacement = each.value("replace", Json());
      if (!replacement.is_string()) fail("an item of " + normalize, "needs a string in `replace`");
      rules.normalize.push_back({regex(each.value("pattern", Json()), normalize), replacement});
    }
    for (const auto& [key, patterns] :
         {std::pair{"crash", &rules.crash}, {"unsupported", &rules.unsupported}}) {
      const std::string subject = fmt::format("`{}`{}", key, owner);
      for (const Json& each : listIn(object, key, subject))
        patterns->push_back(regex(each, subject));
    }
    return rules;
  }

  std::string path_;
  std::string folder_;
};

}  // namespace

Config loadConfig(const std::string& path) {
  try {
    return ConfigReader(path).read(ConfigReader::Json::parse(readFile(path)));
  } catch (const ConfigReader::Json::exception& error) {
    refuse("{} is not valid JSON: {}", path, error.what());
  }
}

}  // namespace sprout::difftest
