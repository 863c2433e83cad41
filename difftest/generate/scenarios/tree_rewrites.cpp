// A function that takes a list or tree apart and builds another, called on cells of which some are
// shared. Cell reuse, calls under a constructor and borrowed parameters all meet here.

#include <algorithm>
#include <array>

#include "difftest/generate/samples/sample.h"
#include "difftest/generate/scenarios/scenarios.h"

namespace sprout::difftest::generate {
namespace {

// One of each layout that can hold a reference.
constexpr const char* kCountedTypes[] = {"String", "(u8, String, [i64])", "Option<Option<String>>",
                                         "Result<String, i64>", "Result<[u8], String>"};

class TreeRewrite {
 public:
  explicit TreeRewrite(Generator& g) : g_(g) {
    if (g.random.percent(40)) fields_.push_back(Field::Child);
    if (g.random.percent(80)) fields_.push_back(Field::Payload);
    if (g.random.percent(60)) g.random.shuffle(fields_);
    isGeneric_ = std::ranges::count(fields_, Field::Payload) > 0 && g.random.percent(40);
  }

  Code write() {
    const Code parameters = isGeneric_ ? "<T>" : "";
    const Code self = type_ + parameters;
    const Type held = g_.random.percent(70) ? parseType(g_.random.pick(kCountedTypes))
                                            : chooseSubjectType(g_, kKnown);
    const Code payload = isGeneric_ ? "T" : held->name;
    const Code node = "Node" + fieldsOf([&](Field field) {
                        return field == Field::Key ? "i64" : field == Field::Child ? self : payload;
                      });
    g_.items.add(
        cat({"enum ", self, " { ", g_.random.percent(70) ? "End, " + node : node + ", End", " }"}));
    g_.items.add(cat({"fn ", name_, parameters, "(tree: ", self, ", count: &mut i64) -> ", self,
                      " {\nmatch tree {\n", g_.random.percent(50) ? arm(true) : "", arm(false),
                      end(), " => ", end(), ",\n}\n}"}));
    const Code value =
        cat({"same::<", held->name, ">(", builtAtRunTime(chooseSample(g_, held)), ")"});
    return cat({use(value), isGeneric_ ? use("[7; 2]") : ""});
  }

 private:
  enum class Field : std::uint8_t { Key, Payload, Child };

  Code fieldsOf(const std::function<Code(Field)>& write) const {
    std::vector<Code> parts;
    std::ranges::transform(fields_, std::back_inserter(parts), write);
    return cat({"(", commaList(parts), ")"});
  }
  Code node(const std::function<Code(Field)>& write) const {
    return cat({type_, "::Node", fieldsOf(write)});
  }
  Code end() const { return type_ + "::End"; }

  Code pattern(bool isNested) {
    return node([&](Field field) -> Code {
      if (field == Field::Child && std::exchange(isNested, false)) return pattern(false);
      std::vector<Code>& names = bound_[static_cast<std::size_t>(field)];
      if (!names.empty() && g_.random.percent(20)) return "_";
      return names.emplace_back(g_.items.freshName(field == Field::Key     ? "key"
                                                   : field == Field::Child ? "rest"
                                                                           : "item"));
    });
  }

  Code bound(Field field) { return g_.random.pick(bound_[static_cast<std::size_t>(field)]); }
  Code test() { return cat({bound(Field::Key), " % ", g_.random.oneOf({"2 == 0", "3 != 0"})}); }

  Code call() {
    if (g_.random.percent(85)) return cat({name_, "(", bound(Field::Child), ", &mut count)"});
    return cat(
        {"{ let mut own = 1; own += count; ", name_, "(", bound(Field::Child), ", &mut own) }"});
  }

  Code part(Field field, int depth) {
    if (field == Field::Payload) return bound(field);
    if (field == Field::Child) return result(depth - 1);
    return g_.random.oneOf<Code>(
        {bound(field), bound(field), bound(field) + " + 1", "count", "noted(count)"});
  }

  Code result(int depth) {
    const int kind = g_.random.between(0, 9);
    if (depth > 0 && kind < 2)
      return cat({"if ", test(), " { ", result(depth), " } else { ", result(depth - 1), " }"});
    if (depth > 1 ? kind < 8 : depth == 1 && kind < 3)
      return node([&](Field field) { return part(field, depth); });
    if (callsLeft_ > 0 && g_.random.percent(75)) {
      --callsLeft_;
      return call();
    }
    return g_.random.percent(70) ? bound(Field::Child) : end();
  }

  Code arm(bool isNested) {
    bound_ = {};
    callsLeft_ = 2;
    const Code head =
        cat({pattern(isNested), isNested && g_.random.percent(40) ? " if " + test() : ""});
    const Code step = g_.random.percent(60) ? cat({"count += ", bound(Field::Key), ";\n"}) : "";
    return cat({head, " => {\n", step, result(2), "\n}\n"});
  }

  Code changeInPlace() const {
    const Code opened = node([](Field field) { return field == Field::Key ? "key" : "_"; });
    return cat(
        {"let before = tree;\nif let ", opened, " = &mut tree { key += 1; }\nspent(before);\n"});
  }

  // Grows a tree, and may keep one of its stages or the whole.
  Code use(const Code& payload) {
    bool isLinked = false;
    const Code grown = node([&](Field field) -> Code {
      if (field != Field::Child) return field == Field::Key ? "key" : payload;
      return std::exchange(isLinked, true) ? g_.random.oneOf<Code>({end(), "kept"}) : "tree";
    });
    return braced(cat({"let (mut tree, mut kept, mut count) = (", end(), ", ", end(),
                       ", 0);\nfor key in 0..4 {\ntree = ", grown,
                       ";\nif key == ", std::to_string(g_.random.between(1, 4)),
                       " { kept = tree; }\n}\n", g_.random.percent(40) ? changeInPlace() : "",
                       "println!(\"{} {count} {kept}\", ", name_, "(tree, &mut count));\n"})) +
           "\n";
  }

  Generator& g_;
  Code type_ = g_.items.freshName("Tree");
  Code name_ = g_.items.freshName("rebuild");
  std::vector<Field> fields_ = {Field::Key, Field::Child};
  bool isGeneric_ = false;
  std::array<std::vector<Code>, 3> bound_;
  int callsLeft_ = 0;
};

}  // namespace

Code treeRewrite(Generator& g) { return TreeRewrite(g).write(); }

}  // namespace sprout::difftest::generate
