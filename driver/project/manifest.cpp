#include "driver/project/manifest.h"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>
#include <toml++/toml.h>

#include "frontend/base/source/utf8.h"
#include "frontend/syntax/lex/identifier.h"

namespace sprout::driver {
namespace {

constexpr const char* kSelectors[] = {"branch", "tag", "rev"};

class TomlFile {
 public:
  TomlFile(const std::string& path, std::string text) {
    file_ = sources_->add(path, std::move(text));
    try {
      root = toml::parse(sources_->file(file_).text);
    } catch (const toml::parse_error& error) {
      throw ErrorInFile(placeOf(error.source()), std::string(error.description()));
    }
  }

  FilePlace placeOf(const toml::source_region& region) const {
    const SourceOffset begin = offsetOf(region.begin);
    return {sources_, {begin, std::max(begin, offsetOf(region.end))}};
  }

  [[noreturn]] void refuse(const auto& where, const std::string& message,
                           std::string help = "") const {
    throw ErrorInFile(placeOf(where.source()), message, std::move(help));
  }

  const toml::table& table(const toml::node& node, std::string_view name) const {
    if (!node.is_table()) refuse(node, fmt::format("`{}` must be a table", name));
    return *node.as_table();
  }

  void allowOnly(const toml::table& table, std::initializer_list<std::string_view> keys) const {
    for (const auto& [key, value] : table) {
      if (std::ranges::count(keys, key.str()) != 0) continue;
      refuse(key, fmt::format("unknown key `{}`", key.str()),
             fmt::format("the keys here are `{}`", fmt::join(keys, "`, `")));
    }
  }

  std::string text(const toml::node& node, std::string_view name) const {
    std::string value = node.value_exact<std::string>().value_or("");
    if (value.empty() || value.find('\0') != std::string::npos)
      refuse(node, fmt::format("`{}` must be text in quotes, and not empty", name));
    return value;
  }

  std::string optionalText(const toml::table& table, std::string_view key) const {
    return table.contains(key) ? text(*table.get(key), key) : "";
  }

  std::string requiredText(const toml::table& table, std::string_view key) const {
    if (!table.contains(key)) refuse(table, fmt::format("the key `{}` is missing", key));
    return text(*table.get(key), key);
  }

  const toml::array& list(const toml::table& table, std::string_view key) const {
    static const toml::array kNone;
    const toml::node* node = table.get(key);
    if (node != nullptr && !node->is_array())
      refuse(*node, fmt::format("`{}` must be a list", key));
    return node != nullptr ? *node->as_array() : kNone;
  }

  std::vector<std::string> texts(const toml::table& table, std::string_view key) const {
    std::vector<std::string> values;
    for (const toml::node& node : list(table, key)) values.push_back(text(node, key));
    return values;
  }

  toml::table root;

 private:
  SourceOffset offsetOf(toml::source_position position) const {
    const SourceFile& file = sources_->file(file_);
    const std::uint32_t lines = sources_->position(file.start + file.text.size()).line;
    Span rest = sources_->line(file_, std::clamp(position.line, 1U, lines));
    for (std::uint32_t column = 1; column < position.column && rest.begin < rest.end; ++column)
      rest.begin += firstCharacter(sources_->text(rest)).length;
    return rest.begin;
  }

  std::shared_ptr<SourceMap> sources_ = std::make_shared<SourceMap>();
  FileId file_;
};

GitSource readGitSource(const TomlFile& file, const toml::table& entry) {
  GitSource git{file.optionalText(entry, "git")};
  for (const char* key : {"git", "branch", "tag", "rev"}) {
    if (file.optionalText(entry, key).starts_with('-'))
      file.refuse(*entry.get(key), fmt::format("`{}` cannot start with `-`", key));
  }
  for (const char* selector : kSelectors) {
    if (!entry.contains(selector)) continue;
    if (git.url.empty())
      file.refuse(*entry.get(selector), fmt::format("`{}` needs `git`", selector));
    if (!git.selector.empty()) {
      file.refuse(*entry.get(selector), fmt::format("a dependency cannot have both `{}` and `{}`",
                                                    git.selector, selector));
    }
    git.selector = selector;
    git.reference = file.requiredText(entry, selector);
  }
  return git;
}

Dependency readDependency(const TomlFile& file, const toml::key& key, const toml::node& node) {
  const std::string name(key.str());
  if (const auto fault = faultOfPackageName(name)) file.refuse(key, *fault);
  const std::string forms =
      fmt::format(R"(write `{0} = {{ path = "../{0}" }}` or `{0} = {{ git = "URL" }}`)", name);
  if (!node.is_table()) file.refuse(node, fmt::format("`{}` must be a table", name), forms);
  const toml::table& entry = *node.as_table();
  file.allowOnly(entry, {"path", "git", "branch", "tag", "rev"});
  if (entry.contains("path") == entry.contains("git"))
    file.refuse(key, fmt::format("`{}` needs either `path` or `git`", name), forms);
  return {name, file.optionalText(entry, "path"), readGitSource(file, entry),
          file.placeOf(key.source())};
}

bool isFullCommit(std::string_view text) {
  return (text.size() == 40 || text.size() == 64) &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace

std::optional<std::string> faultOfPackageName(const std::string& name) {
  constexpr std::string_view kTaken[] = {
      "std",
#define SPROUT_SCALAR(Kind, name, bits) name,
#include "frontend/base/scalars.def"
  };
  if (std::ranges::count(kTaken, name) != 0)
    return fmt::format("a package cannot be called `{}`, which the language uses", name);
  if (syntax::isIdentifier(name) && syntax::asIdentifier(name) == name) return std::nullopt;
  return fmt::format(
      "a package cannot be called `{}`: it needs a name that a variable could have, such as "
      "`my_app`",
      name);
}

Manifest parseManifest(const std::string& shownPath, std::string text) {
  const TomlFile file(shownPath, std::move(text));
  file.allowOnly(file.root, {"package", "dependencies", "native"});
  if (!file.root.contains("package")) file.refuse(file.root, "the table `[package]` is missing");
  const toml::table& package = file.table(*file.root.get("package"), "package");
  file.allowOnly(package, {"name", "version"});
  Manifest manifest{file.requiredText(package, "name"), file.optionalText(package, "version")};
  if (const auto fault = faultOfPackageName(manifest.name))
    file.refuse(*package.get("name"), *fault);
  if (const toml::node* dependencies = file.root.get("dependencies")) {
    for (const auto& [key, node] : file.table(*dependencies, "dependencies"))
      manifest.dependencies.push_back(readDependency(file, key, node));
  }
  if (const toml::node* node = file.root.get("native")) {
    const toml::table& native = file.table(*node, "native");
    file.allowOnly(native, {"libraries", "library-paths", "primitives"});
    manifest.libraries = file.texts(native, "libraries");
    manifest.libraryPaths = file.texts(native, "library-paths");
    manifest.primitives = file.texts(native, "primitives");
  }
  return manifest;
}

std::vector<LockedPackage> parseLockFile(const std::string& shownPath, std::string text) {
  const TomlFile file(shownPath, std::move(text));
  file.allowOnly(file.root, {"package"});
  std::vector<LockedPackage> packages;
  for (const toml::node& node : file.list(file.root, "package")) {
    const toml::table& entry = file.table(node, "package");
    file.allowOnly(entry, {"name", "version", "git", "branch", "tag", "rev", "commit"});
    packages.push_back({file.requiredText(entry, "name"), readGitSource(file, entry),
                        file.requiredText(entry, "commit"), file.optionalText(entry, "version")});
    if (!isFullCommit(packages.back().commit))
      file.refuse(*entry.get("commit"), "`commit` must be a whole commit id");
  }
  return packages;
}

std::string lockFileText(const std::vector<LockedPackage>& packages) {
  std::ostringstream text;
  text << "# Written by sprout, and changed by `sprout update`.\n";
  const auto add = [&](std::string_view key, const std::string& value) {
    if (value.empty()) return;
    text << key << " = " << toml::toml_formatter(toml::value(value), toml::format_flags::none)
         << '\n';
  };
  for (const LockedPackage& package : packages) {
    text << "\n[[package]]\n";
    add("name", package.name);
    add("version", package.version);
    add("git", package.git.url);
    add(package.git.selector, package.git.reference);
    add("commit", package.commit);
  }
  return std::move(text).str();
}

}  // namespace sprout::driver
