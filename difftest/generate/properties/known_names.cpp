// A property on which definition a name means. A few names are defined again and again, in every
// way that the language has, in blocks and functions inside one another. Each definition gives a
// number of its own.

#include <map>

#include "difftest/generate/properties/properties.h"
#include "difftest/generate/samples/literals.h"

namespace sprout::difftest::generate {
namespace {

struct SharedName {
  const char* text;
  bool isType;
};

// Two are also in the prelude.
constexpr SharedName kSharedNames[] = {{"f", false}, {"swap", false}, {"T", true}, {"Set", true}};
constexpr int kDeepestScope = 3;

struct Meaning {
  int number = 0;
  bool isItem = true;  // A function cannot use the variables or type parameters of one around it.
};
using Meanings = std::map<const SharedName*, Meaning>;

class NameWriter {
 public:
  explicit NameWriter(Generator& g) : g_(g) {}

  Code write() {
    Meanings meanings;
    const Code items = scopeItems(meanings);
    const Code body = block(meanings, 0);
    return cat({"mod names {\nuse super::prop_holds;\ntrait Numbered { fn number() -> i64; }\n",
                providers_, items, "pub fn check() ", body, "\n}\nnames::check();\n"});
  }

 private:
  static Code definition(const SharedName& name, const Code& spelling, int number) {
    const Code result = cat({"() -> i64 { ", decimal(number), " }"});
    if (!name.isType) return cat({"pub fn ", spelling, result});
    return cat({"pub struct ", spelling, "; impl ", spelling, " { pub fn number", result, " }"});
  }

  // Gives the path of a new module around those items.
  Code provide(const Code& items) {
    const Code module = g_.items.freshName("provider");
    providers_ += cat({"mod ", module, " { ", items, " }\n"});
    return module;
  }

  Code explicitItem(const SharedName& name, int number) {
    const int kind = g_.random.between(0, name.isType ? 4 : 2);
    if (kind == 0) return definition(name, name.text, number);
    if (kind == 3)
      return cat({"mod ", name.text, " { pub fn number() -> i64 { ", decimal(number), " } }"});
    const Code own = kind == 1 ? name.text : "Other";
    const Code path = cat({"self::", provide(definition(name, own, number)), "::", own});
    if (kind == 4) return cat({"type ", name.text, " = ", path, ";"});
    return cat({"use ", path, kind == 1 ? "" : " as ", kind == 1 ? "" : name.text, ";"});
  }

  Code glob(const SharedName& name, int number) {
    Code module = provide(definition(name, name.text, number));
    if (g_.random.percent(30))
      module =
          provide(cat({"pub use super::", module, "::", g_.random.oneOf({"*", name.text}), ";"}));
    return cat({"use self::", module, "::*;"});
  }

  // Within one scope, an item or an import by name beats a glob. A glob takes nothing private.
  Code scopeItems(Meanings& meanings) {
    std::vector<Code> items;
    for (const SharedName& name : kSharedNames) {
      if (g_.random.percent(20)) {
        meanings[&name] = {++numbers_};
        items.push_back(glob(name, numbers_));
      } else if (g_.random.percent(8)) {
        const Code privateItem = definition(name, name.text, 0).substr(std::size("pub"));
        items.push_back(cat({"use self::", provide(privateItem), "::*;"}));
      }
      if (!g_.random.percent(25)) continue;
      meanings[&name] = {++numbers_};
      items.push_back(explicitItem(name, numbers_));
    }
    g_.random.shuffle(items);
    Code lines;
    for (const Code& item : items) lines += item + "\n";
    return lines;
  }

  static Code checks(const Meanings& meanings) {
    Code test;
    for (const auto& [name, meaning] : meanings) {
      test += cat({test.empty() ? "" : " && ", name->text, name->isType ? "::number" : "",
                   "() == ", decimal(meaning.number)});
    }
    return test.empty() ? "" : require(test);
  }

  Code innerFunction(Meanings meanings, int depth) {
    std::erase_if(meanings, [](const auto& entry) { return !entry.second.isItem; });
    const SharedName& value = kSharedNames[g_.random.below(2)];
    const SharedName& type = kSharedNames[2 + g_.random.below(2)];
    const Code closure = "|| " + decimal((meanings[&value] = {++numbers_, false}).number);
    const Code argument = g_.items.freshName("Argument");
    providers_ +=
        cat({"struct ", argument, "; impl Numbered for ", argument, " { fn number() -> i64 { ",
             decimal((meanings[&type] = {++numbers_, false}).number), " } }\n"});
    const Code name = g_.items.freshName("inner");
    return cat({"fn ", name, "<", type.text, ": Numbered>(", value.text, ": fn() -> i64) ",
                block(meanings, depth + 1), "\n", name, "::<", argument, ">(", closure, ");\n"});
  }

  // An item holds in its whole block, and a variable from its `let` on.
  Code block(Meanings meanings, int depth) {
    const Code items = scopeItems(meanings);
    Code lines = checks(meanings);
    for (int count = depth < kDeepestScope ? g_.random.between(1, 2) : 0; count > 0; --count) {
      if (g_.random.percent(25)) {
        const SharedName& name = kSharedNames[g_.random.below(2)];
        meanings[&name] = {++numbers_, false};
        lines += cat({"let ", name.text, " = || ", decimal(numbers_), ";\n", checks(meanings)});
      } else {
        lines += g_.random.percent(35) ? innerFunction(meanings, depth)
                                       : block(meanings, depth + 1) + "\n";
      }
    }
    return braced(g_.random.percent(70) ? items + lines : lines + items);
  }

  Generator& g_;
  Code providers_;
  int numbers_ = 0;
};

}  // namespace

Code nameProperty(Generator& g) { return addProperty(g, "prop_names", NameWriter(g).write()); }

}  // namespace sprout::difftest::generate
