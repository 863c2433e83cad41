#include "difftest/engines/config.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "difftest/support/error.h"

namespace sprout::difftest {
namespace {

class ConfigReader {
 public:
  using Json = nlohmann::ordered_json;

  explicit ConfigReader(const std::string& path)
      : path_(path), folder_(absolutePath(folderOf(path))) {}

  Config read(const Json& root) const {
    requireObject(root, "the file",
                  {"extension", "comment", "generate", "discard_timeouts", "engines"});
    Config config;
    Language& language = config.language;
    if (root.contains("extension")) language.extension = text(root["extension"], "`extension`");
    if (!language.extension.starts_with('.')) language.extension.insert(0, ".");
    if (root.contains("comment")) language.comment = text(root["comment"], "`comment`");
    if (root.contains("generate")) language.generate = command(root["generate"], "`generate`");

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

  Words command(const Json& value, const std::string& subject) const {
    if (!value.is_array() || value.empty() ||
        !std::all_of(value.begin(), value.end(), std::mem_fn(&Json::is_string))) {
      fail(subject, R"(must be a list of words, such as ["cc", "{source}"]: no shell reads it)");
    }
    Words words = substituted(value.get<Words>(), "{config}", folder_);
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
    requireObject(value, subject, {"build", "run"});
    Engine engine{.name = name, .run = command(value.value("run", Json()), "`run` of " + subject)};
    if (value.contains("build")) engine.build = command(value["build"], "`build` of " + subject);
    return engine;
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
