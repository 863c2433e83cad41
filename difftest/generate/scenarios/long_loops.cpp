// Loops over hundreds of numbers that cannot panic and print only a checksum, which LLVM is free to
// unroll and to vectorise.

#include "difftest/generate/scenarios/scenarios.h"

namespace sprout::difftest::generate {
namespace {

// The function has the arrays `xs`, `ys` and `out`, all longer than `n`, and the numbers `k` and
// `total`. Its loops have `i`.
class LongLoop {
 public:
  explicit LongLoop(Generator& g) : g_(g) {}

  Code write() {
    const Code name = g_.items.freshName("churn");
    const Code& number = type_->name;
    g_.items.add(
        cat({"fn ", name, "(xs: [", number, "], ys: [", number, "], k: ", number,
             ", n: i64) -> u64 {\nlet (mut out, mut total) = (",
             g_.random.oneOf({"xs", "[k; n + 1]"}), ", k);\n", loop(), loop(),
             "let mut sum = total as u64;\n", "for x in out { sum = sum.wrapping_mul(31) ^ ",
             isFloat_ ? "x.to_bits()" : "x", " as u64; }\nsum\n}"}));
    const Code length = decimal(g_.random.nearPowerOfTwo(4, 8));
    const auto numbers = [&] {
      return cat({"(0..=", length, ").map(|i| (i * i * ", decimal(g_.random.between(1, 9999)),
                  " % 100003 - 500) as ", number, ")"});
    };
    return cat({"println!(\"{}\", ", name, "(", numbers(), ", ", numbers(), ", black_box(3 as ",
                number, "), black_box(", length, ")));\n"});
  }

 private:
  Code value(int depth) {
    if (depth == 0)
      return g_.random.oneOf<Code>({"xs[i]", "xs[i]", "ys[i]", "out[i]", "out[i + 1]", "ys[n - i]",
                                    "k", "(i as " + type_->name + ")"});
    const Code left = value(depth - 1);
    const Code right = value(g_.random.between(0, depth - 1));
    switch (g_.random.between(0, 5)) {
      case 0:
        return cat({"(if ", left, g_.random.oneOf({" < ", " >= ", " != "}), right, " { ", value(0),
                    " } else { ", value(0), " })"});
      case 1: return cat({"(", left, " as ", anyIntegerType(g_)->name, " as ", type_->name, ")"});
      default: return combined(left, right);
    }
  }

  Code combined(const Code& left, const Code& right) {
    if (isFloat_)
      return cat({"(", left, g_.random.oneOf({" + ", " - ", " * ", " / "}), right, ")"});
    if (g_.random.percent(35))
      return cat(
          {"(", left, g_.random.oneOf({" ^ ", " & ", " | ", " >> 3 ^ ", " / 7 ^ "}), right, ")"});
    return cat({left,
                g_.random.oneOf({".wrapping_add(", ".wrapping_sub(", ".wrapping_mul(", ".min(",
                                 ".max(", ".saturating_add(", ".saturating_sub("}),
                right, ")"});
  }

  Code loop() {
    Code body;
    for (int count = g_.random.between(1, 2); count > 0; --count) {
      const Code made = value(g_.random.between(1, 2));
      body += g_.random.percent(40)
                  ? cat({"total = ", combined("total", made), ";\n"})
                  : cat({g_.random.oneOf({"out[i]", "out[i]", "out[i + 1]"}), " = ", made, ";\n"});
    }
    return cat({"for i in ",
                g_.random.oneOf({"0..n", "0..n", "1..n", "(0..n).rev()", "(0..n).step_by(2)"}), " ",
                braced(body), "\n"});
  }

  Generator& g_;
  bool isFloat_ = g_.random.percent(20);
  Type type_ = isFloat_ ? anyFloatType(g_) : anyIntegerType(g_);
};

}  // namespace

Code longLoop(Generator& g) { return LongLoop(g).write(); }

}  // namespace sprout::difftest::generate
