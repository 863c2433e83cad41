// A boundary test of a few lines on i64 alone, in which prints, changes, loops and several
// operations that can fail lie close together. An optimiser that moves, joins or drops any of them
// must still give the same first panic after the same output.

#include "difftest/generate/boundaries/boundaries.h"

namespace sprout::difftest::generate {
namespace {

// Until `past`, `zero` and `huge` are 1 and `at` is a good index.
class PanicOrder {
 public:
  explicit PanicOrder(Generator& g) : g_(g) {}

  Code write() {
    Code lines =
        "let (mut x, mut y, mut xs, mut order) = black_box((2, 3, [4, 1, 5], [0]));\n"
        "let (zero, huge, at) = if past { (0, i64::MAX, 3) } else { (1, 1, 2) };\n";
    for (int count = g_.random.between(1, 3); count > 0; --count) lines += outerStatement();
    return lines + g_.random.oneOf({"println!(\"{x} {y} {xs}\");\n", "println!(\"{x} {y}\");\n"});
  }

 private:
  Code index() {
    if (!counter_.empty() && g_.random.percent(40))
      return g_.random.oneOf<Code>({counter_, "order[0]"});
    return g_.random.oneOf({"0", "1", "at", "at"});
  }

  Code leaf() {
    if (!unused_.empty() && g_.random.percent(60)) return std::exchange(unused_, {});
    if (!item_.empty() && g_.random.percent(50)) return item_;
    const int kind = g_.random.between(0, 9);
    if (kind < 2) return cat({"xs[", index(), "]"});
    if (kind < 4 && hasEffects_)
      return mayChange_ && g_.random.percent(40) ? "bumped(&mut x)" : "noted(y)";
    return g_.random.oneOf({"x", "x", "y", "1", "2"});
  }

  Code value(int depth) {
    if (depth == 0) return leaf();
    const Code left = asOperand(value(g_.random.between(0, depth - 1)));
    if (g_.random.percent(35))
      return left + g_.random.oneOf({" / zero", " % zero", " * huge", " + huge"});
    return cat({left, g_.random.oneOf({" + ", " + ", " - ", " ^ "}), asOperand(value(depth - 1))});
  }
  Code value() { return value(g_.random.between(0, 2)); }

  Code simpleStatement() {
    const char* symbol = g_.random.oneOf({" +", " +", " -", " ^"});
    switch (g_.random.between(0, counter_.empty() ? 4 : 6)) {
      case 0: return cat({"x = x", symbol, " ", asOperand(value()), ";\n"});
      case 1:
        return cat(
            {g_.random.oneOf({"x", "y"}), g_.random.oneOf({symbol, " "}), "= ", value(), ";\n"});
      case 2:
        return cat(
            {"xs[", index(), "]", g_.random.oneOf({symbol, symbol, " "}), "= ", value(), ";\n"});
      case 3: return cat({"y ^= ", value(), ";\n"});
      case 4: return cat({"let _ = ", value(), ";\n"});
      case 5: return cat({"order[0] = ", counter_, " + at - 2;\n"});
      default:
        return cat({"if ", asOperand(item_), " > 0 { ",
                    g_.random.oneOf({"break;", "break;", "continue;"}), " }\n"});
    }
  }

  Code valueUsedOnce() {
    const Code name = g_.items.freshName("once");
    const Code first = cat({"let ", name, " = ", value(), ";\n"});
    unused_ = name;
    const Code use = cat({"y = ", value(2), ";\n"});
    unused_.clear();
    return first + use;
  }

  Code countedLoop() {
    const Scoped counter(counter_, "i");
    const Scoped item(item_, "i");
    return cat({"for i in 0..3 {\n", simpleStatement(), simpleStatement(), "}\n"});
  }

  // One loop fills an array and the next walks it.
  Code pipeline() {
    const Code made = g_.items.freshName("made");
    const Scoped counter(counter_, "i");
    const Scoped item(item_, "i");
    Code lines =
        cat({"let mut ", made, " = [];\nfor i in 0..3 {\n",
             g_.random.percent(40) ? simpleStatement() : "", made, ".push(", value(), ");\n}\n"});
    const bool isIndexed = g_.random.percent(60);
    item_ = isIndexed ? made + "[i]" : "item";
    if (!isIndexed) counter_ = "1";
    lines += isIndexed ? cat({"for i in ", g_.random.oneOf({"0", "0", "1"}), "..", made, ".len()"})
                       : "for item in " + made;
    return cat({lines, " {\n", g_.random.percent(50) ? simpleStatement() : "",
                "x ^= ", asOperand(value()), " ^ ", item_, ";\n}\n"});
  }

  Code chain() {
    const Scoped item(item_, "item");
    const Scoped changes(mayChange_, false);
    Code code = g_.random.oneOf({"xs", "(0..4)"});
    for (int stages = g_.random.between(1, 2); stages > 0; --stages) {
      code += g_.random.percent(30) ? cat({".filter(|item| ", asOperand(value()), " != 3)"})
                                    : cat({".map(|item| ", value(), ")"});
    }
    const Code last = asOperand(value(2));
    return cat({"y = ", code,
                g_.random.oneOf<Code>({".sum()", ".len()", ".take(1).sum()",
                                       ".any(|item| item > 2) as i64",
                                       ".fold(0, |sum, item| sum + " + last + ")",
                                       ".fold(0, |sum, item| sum ^ " + last + ")"}),
                ";\n"});
  }

  Code outerStatement() {
    switch (g_.random.between(0, 6)) {
      case 0: return valueUsedOnce();
      case 1: return countedLoop();
      case 2:
      case 3: return pipeline();
      case 4: return chain();
      default: return simpleStatement();
    }
  }

  Generator& g_;
  bool hasEffects_ = g_.random.percent(50);
  bool mayChange_ = true;
  Code counter_;  // Inside a loop: a number from 0 to 2.
  Code item_;     // What differs from round to round.
  Code unused_;
};

}  // namespace

Code panicOrder(Generator& g) { return PanicOrder(g).write(); }

}  // namespace sprout::difftest::generate
