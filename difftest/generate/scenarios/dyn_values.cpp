// Values of several types behind one `dyn` type, which are copied, changed and converted in random
// order. Each method shows which impl has run, and pairs of them have one signature, so that a
// wrong slot is seen. No impl is reached except through a method table.

#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "difftest/generate/samples/sample.h"
#include "difftest/generate/scenarios/scenarios.h"

namespace sprout::difftest::generate {
namespace {

// In these texts, `#Base` is the supertrait, `#Trait` the trait with any arguments, `#Dyn` its
// `dyn` type, `#Item` the type that the methods take, `#Name` tells the impl, and `#N` ends
// the name of a method.
struct DynMethod {
  std::string_view head;
  std::string_view body;         // Of a type that holds its items in `#Items`.
  std::string_view defaultBody;  // For any other type.
  std::string_view use;          // A statement on `#A`, `#B` and an item `#X`.
};

// Between them, they pass the receiver and the arguments in every way that a table can.
constexpr DynMethod kDynMethods[] = {
    {"fn count#N(self, n: i64) -> i64", "#Items.len() + n", "-n",
     "println!(\"{}\", #A.count#N(2));"},
    {"fn scaled#N(self, n: i64) -> i64", "#Items.len() * n", "n - 7",
     "println!(\"{}\", #A.scaled#N(3));"},
    {"fn width#N(self, x: #Item) -> i64", "format!(\"{:?}\", (x, #Items)).len()", "x.show().len()",
     "println!(\"{}\", #A.width#N(#X));"},
    {"fn joined#N(self, x: #Item) -> [#Item]", "let mut all = #Items;\nall.push(x);\nall", "[x]",
     "println!(\"{:?}\", #A.joined#N(#X));"},
    {"fn pour#N(self, out: &mut [#Item])", "out.extend(#Items);", "out.reverse();",
     "#A.pour#N(&mut items);"},
    {"fn add#N(&mut self, x: #Item)", "#Items.push(x);", "println!(\"{x:?}\");", "#A.add#N(#X);"},
    {"fn restart#N(&mut self, x: #Item)", "#Items = [x];", "println!(\"{x:?} {}\", self.tag#N());",
     "#A.restart#N(#X);"},
    {"fn trade#N(&mut self, x: #Item) -> (#Item, String)",
     "let old = #Items.pop().unwrap_or(x);\n#Items.insert(0, x);\n(old, \"#Name\")",
     "(x, self.tag#N())", "println!(\"{:?}\", #A.trade#N(#X));"},
    {"fn grown#N(self, x: #Item) -> #Dyn", "let mut next = self;\nnext.add#N(x);\nnext",
     "(0u8, [x])", "#A = #B.grown#N(#X);"},
    {"fn beside#N(self, other: #Dyn) -> String", "format!(\"#Name {}\", other.tag#N())",
     "other.label#N()", "println!(\"{}\", #A.beside#N(#B));"},
};

constexpr std::string_view kDynStatements[] = {
    "#A = #B;",
    "#A = #New;",
    "all.push(#New);",
    "all.push(#B);",
    "all.reverse();",
    "#A = if all.len() % 2 == 0 { #New } else { #B };",
    "#A = [#B, #New] as #Dyn;",
    "for each in &mut all {\neach.add#N(#X);\n}",
    "{\nlet held = #A;\nlet later = || held.show();\n#A.add#N(#X);\nprintln!(\"{}\", later());\n}",
    "println!(\"{} {}\", (#A as dyn #Base).label#N(), #B as dyn Show);",
    "println!(\"{}\", #Generic(#A, #X));",
    "println!(\"{}\", #Generic(#New as #Dyn, #X));",
};

struct DynHolder {
  std::string_view generics;  // Its own, each followed by a comma.
  std::string_view type;
  std::string_view items;
  std::string_view value;  // `#Extra` is a value of any type.
};

// The first is always there. With all of them, native code calls through a table.
constexpr DynHolder kDynHolders[] = {
    {"E: Show, ", "(E, [#Item])", "self.1", "(#Extra, [#X])"},
    {"E: Show, F: Show, ", "([#Item], E, F)", "self.0", "([#X, #X], #Extra, #Extra)"},
    {"", "()", "", "()"},
    {"", "u8", "", "7u8"},
    {"", "Option<#Item>", "", "Some(#X)"},
};
constexpr DynHolder kDynList = {"", "[#Dyn]", "", ""};

class DynValues {
 public:
  explicit DynValues(Generator& g) : g_(g), item_(chooseSubjectType(g, kKnown)) {
    g.random.shuffle(methods_);
    g.random.shuffle(holders_);
    holders_.resize(g.random.between(0, std::ssize(holders_)));
    holders_.push_back(kDynHolders[0]);
  }

  Code write() {
    writeTraits();
    for (const DynHolder& holder : holders_) writeImpls(holder);
    writeImpls(kDynList);
    g_.items.add(inItems(cat({"fn #Generic<", itemParameter(),
                              ">(mut value: #Dyn, x: #Item) -> String {\nvalue.add#N(x);\n",
                              "format!(\"{:?}\", (value.joined#N(x), value.grown#N(x)))\n}"})));
    Code lines =
        "let mut all: [#Dyn] = [#New, #New];\nlet mut one: #Dyn = #New;\nlet mut items = [#X];\n";
    for (int count = g_.random.between(4, 10); count > 0; --count) {
      lines += cat(
          {g_.random.percent(60) ? g_.random.pick(kDynMethods).use : g_.random.pick(kDynStatements),
           "\n"});
    }
    lines += "println!(\"{one} {items:?} {:?}\", all.map(|each| (each.tag#N(), each)));\n";
    return braced(inStatements(lines)) + "\n";
  }

 private:
  enum class Style : std::uint8_t { Plain, Parameter, AssociatedType };

  Code itemParameter() const { return style_ == Style::Plain ? "" : "P: Show"; }

  void writeTraits() {
    g_.items.add(
        inItems("trait #Base: Show {\nfn tag#N(self) -> String;\n"
                "fn label#N(self) -> String {\nformat!(\"{:?}\", (self.tag#N(), self))\n}\n}"));
    Code members = style_ == Style::AssociatedType ? "type Item: Show;\n" : "";
    for (const DynMethod& method : methods_) members += cat({method.head, ";\n"});
    members += "fn twin#N(self, _: Self) -> i64 where Self: Sized {\nself.count#N(0)\n}\n";
    const Code item = style_ == Style::AssociatedType ? "Self::Item" : itemInItems();
    g_.items.add(expand(cat({"trait ", trait_, style_ == Style::Parameter ? "<P: Show>" : "",
                             ": #Base ", braced(members)}),
                        item));
  }

  void writeImpls(const DynHolder& holder) {
    const Code generics = cat({"<", holder.generics, itemParameter(), ">"});
    const bool mentionsItem = holder.type.find('#') != std::string_view::npos;
    name_ = g_.items.freshName("impl");
    items_ = holder.items;
    g_.items.add(inItems(cat({"impl", mentionsItem ? generics : "", " #Base for ", holder.type,
                              " {\nfn tag#N(self) -> String {\n\"#Name\"\n}\n}"})));
    Code members = style_ == Style::AssociatedType ? "type Item = #Item;\n" : "";
    for (const DynMethod& method : methods_) {
      members +=
          cat({method.head, " {\n", items_.empty() ? method.defaultBody : method.body, "\n}\n"});
    }
    // Nothing would decide the parameter of an associated type that the holder does not mention.
    const bool isExact = !mentionsItem && style_ == Style::AssociatedType;
    g_.items.add(expand(
        cat({"impl", isExact ? "" : generics, " #Trait for ", holder.type, " ", braced(members)}),
        isExact ? item_->name : itemInItems()));
  }

  Code itemInItems() const { return style_ == Style::Plain ? item_->name : "P"; }
  Code inItems(std::string_view text) { return expand(text, itemInItems()); }
  Code inStatements(std::string_view text) { return expand(text, item_->name); }

  Code expand(std::string_view text, const Code& item) {
    Code code;
    for (std::size_t mark = text.find('#'); mark != std::string_view::npos; mark = text.find('#')) {
      const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz", mark + 2);
      code += cat({text.substr(0, mark), meaningOf(text.substr(mark + 1, end - mark - 1), item)});
      text.remove_prefix(end == std::string_view::npos ? text.size() : end);
    }
    return cat({code, text});
  }

  Code meaningOf(std::string_view word, const Code& item) {
    if (word == "Item") return item;
    if (word == "Items") return items_;
    if (word == "Name") return name_;
    if (word == "N") return suffix_;
    if (word == "Base") return base_;
    if (word == "Generic") return generic_;
    if (word == "Trait") return style_ == Style::Parameter ? cat({trait_, "<", item, ">"}) : trait_;
    if (word == "Dyn") {
      return style_ == Style::AssociatedType ? cat({"dyn ", trait_, "<Item = ", item, ">"})
                                             : "dyn " + meaningOf("Trait", item);
    }
    if (word == "New") return inStatements(g_.random.pick(holders_).value);
    if (word == "X") return typedValue(item_);
    if (word == "Extra") return typedValue(extras_[g_.random.below(extras_.size())]);
    return g_.random.oneOf({"one", "one", "all[0]", "all[1]"});
  }

  Code typedValue(const Type& type) {
    return fmt::format("same::<{}>({})", type->name, builtAtRunTime(chooseSample(g_, type, 1)));
  }

  Generator& g_;
  Type item_;
  Types extras_{chooseSubjectType(g_, kKnown), parseType(g_.random.oneOf({"u8", "()", "String"}))};
  Style style_ = g_.random.oneOf({Style::Plain, Style::Parameter, Style::AssociatedType});
  Code base_ = g_.items.freshName("Base");
  Code trait_ = g_.items.freshName("Object");
  Code generic_ = g_.items.freshName("through");
  Code suffix_ = g_.items.freshName("_");  // Other code must not come to call these methods.
  std::vector<DynMethod> methods_{std::begin(kDynMethods), std::end(kDynMethods)};
  std::vector<DynHolder> holders_{std::begin(kDynHolders) + 1, std::end(kDynHolders)};
  Code name_;   // Of the impl that is being written.
  Code items_;  // Likewise.
};

}  // namespace

Code dynValues(Generator& g) { return DynValues(g).write(); }

}  // namespace sprout::difftest::generate
