// A function whose parameters come in pairs of one shape, and change places from call to call, its
// own calls too. Whatever specialises a function, or turns a call into a jump, must keep track of
// which argument went where, and at which type.

#include <algorithm>

#include <fmt/core.h>

#include "difftest/generate/samples/sample.h"
#include "difftest/generate/scenarios/scenarios.h"

namespace sprout::difftest::generate {
namespace {

// In each, `{0}` is a type, a parameter or a value.
struct Shape {
  const char* type;
  const char* view;
  const char* argument;
};

constexpr Shape kShapes[] = {
    {"{0}", "{0}", "{0}"},
    {"[{0}]", "{0}[0]", "[{0}]"},
    {"Option<{0}>", "{0}", "Some({0})"},
    {"(i64, {0})", "{0}.1", "(n, {0})"},
    {"fn(i64) -> {0}", "{0}(n)", "|_: i64| {0}"},
    {"fn(i64) -> {0}", "{0}(n)", "|_: i64| {0}"},
    {"&mut {0}", "{0}", "{0}"},
};

Code filled(const char* pattern, const Code& part) {
  return fmt::format(fmt::runtime(pattern), part);
}

class CallShapes {
 public:
  explicit CallShapes(Generator& g) : g_(g) {
    for (int count = g.random.between(1, 2); count > 0; --count)
      shapes_.push_back(g.random.pick(kShapes));
    for (Type& type : types_)
      type = g.random.percent(50) ? chooseSubjectType(g, kKnown)
                                  : parseType(g.random.oneOf({"i64", "f64", "String"}));
    if (!isGeneric_ || g.random.percent(20)) types_[1] = types_[0];
  }

  Code write() {
    g_.items.add(definition());
    Code lines = "let n = black_box(2);\n";
    for (std::size_t pair = 0; pair < shapes_.size(); ++pair) {
      for (const int side : {0, 1}) lines += declareArgument(pair, side);
    }
    for (const bool swaps : {false, true})
      lines += cat({"spent(", call(swaps, "n", "&mut "), ");\n"});
    return braced(lines) + "\n";
  }

 private:
  static Code parameter(std::size_t pair, int side) {
    return fmt::format("{}{}", "ab"[side], pair);
  }

  Code declareArgument(std::size_t pair, int side) {
    const Code value = fmt::format("same::<{}>({})", types_[side]->name,
                                   sourceOf(chooseSample(g_, types_[side], 1)));
    const bool isCaptured = g_.random.percent(40);
    const Code argument = filled(shapes_[pair].argument, isCaptured ? "value" : value);
    return cat({isCaptured ? "let value = " + value + ";\n" : "", "let ",
                isLent(pair) ? "mut " : "", parameter(pair, side), " = ",
                g_.random.percent(35) ? "black_box(" + argument + ")" : argument, ";\n"});
  }

  bool isLent(std::size_t pair) const { return shapes_[pair].type[0] == '&'; }

  Code call(bool swaps, const char* count, const char* lend) {
    Code arguments;
    for (std::size_t pair = 0; pair < shapes_.size(); ++pair) {
      const int first = swaps && (isGeneric_ || g_.random.percent(75)) ? 1 : 0;
      for (const int side : {first, 1 - first})
        arguments += cat({isLent(pair) ? lend : "", parameter(pair, side), ", "});
    }
    return cat({name_, "(", arguments, count, ")"});
  }

  Code definition() {
    Code parameters;
    Code shows;
    for (std::size_t pair = 0; pair < shapes_.size(); ++pair) {
      for (const int side : {0, 1}) {
        const Code type = isGeneric_ ? parameterName(side) : types_[side]->name;
        parameters += cat({parameter(pair, side), ": ", filled(shapes_[pair].type, type), ", "});
        shows += cat(
            {"println!(\"{n} {:?}\", ", filled(shapes_[pair].view, parameter(pair, side)), ");\n"});
      }
    }
    // A `&mut` binding is lent again with or without `&mut`.
    const char* lend = g_.random.oneOf({"&mut ", ""});
    const Code again = call(g_.random.percent(75), "n - 1", lend);
    const Code body = g_.random.oneOf<Code>(
        {cat({shows, "if n == 0 { return 0; }\n", again, "\n"}),
         cat({shows, "if n > 0 { ", g_.random.oneOf({"", "n + "}), again, " } else { 0 }\n"}),
         cat({"let below = if n > 0 { ", again, " } else { 0 };\n", shows, "below + n\n"}),
         cat({"for n in 0..n {\n", shows, "}\nn\n"})});
    return cat({"fn ", name_, isGeneric_ ? "<T: Show, U: Show>" : "", "(", parameters,
                "n: i64) -> i64 ", braced(body)});
  }

  Generator& g_;
  Code name_ = g_.items.freshName("turn");
  bool isGeneric_ = g_.random.percent(55);
  std::vector<Shape> shapes_;
  Types types_ = Types(2);
};

}  // namespace

Code callShapes(Generator& g) { return CallShapes(g).write(); }

}  // namespace sprout::difftest::generate
