// Loops over a square grid of numbers, where optimisers hoist checks of bounds and of sharing.
// Now and then a round copies the grid, shares a row or moves one, which must stop them.

#include "difftest/generate/scenarios/scenarios.h"

namespace sprout::difftest::generate {
namespace {

// The function has `grid`, `row` and their size `n`; its loops have `i` and `j`.
class Kernel {
 public:
  Kernel(Generator& g, Overrun overrun) : g_(g), overrun_(overrun) {}

  const Type& element() const { return element_; }
  bool isInTuple() const { return grid_ != "grid"; }

  Code definition(const Code& name) {
    Code inner;
    for (int count = g_.random.between(1, 3); count > 0; --count) inner += update();
    if (g_.random.percent(45))
      inner.insert(g_.random.percent(50) ? 0 : inner.size(), interference("j"));
    if (overrun_ == Overrun::Yes) inner += overrunningLine();
    const Code outer = cat({g_.random.percent(25) ? interference("i") : "", loop("j", inner)});
    const Code rows = cat({"[[", element_->name, "]]"});
    const bool keeps = outer.find("kept") != Code::npos;
    return cat({"fn ", name, "(grid: &mut ", isInTuple() ? "(bool, " + rows + ")" : rows,
                ", mut row: [", element_->name, "], n: i64",
                overrun_ == Overrun::Yes ? ", over: i64" : "", ") {\nlet mut total = row[0];\n",
                keeps ? "let mut kept = " + grid_ + ";\n" : "", loop("i", outer),
                "println!(\"{total} {row}", keeps ? " {kept}" : "", "\");\n}"});
  }

 private:
  Code loop(const Code& counter, const Code& body) {
    const Code end = g_.random.oneOf<Code>({"n", "n", grid_ + ".len()"});
    if (g_.random.percent(20)) {
      return cat({"let mut ", counter, " = 0;\nwhile ", counter, " < ", end, " {\n", body, counter,
                  g_.random.percent(75) ? " += 1;\n}\n" : " += 2;\n}\n"});
    }
    const Code range =
        g_.random.oneOf<Code>({"0.." + end, "0.." + end, "1.." + end, "0..=n - 1", "(0..n).rev()",
                               counter == "j" ? "i..n" : "(0..n).step_by(2)"});
    return cat({"for ", counter, " in ", range, " ", braced(body), "\n"});
  }

  Code index() {
    return g_.random.oneOf(
        {"i", "i", "i", "j", "j", "j", "j", "0", "n - 1 - j", "(i + j) % n", "j / 2"});
  }

  Code cell() {
    if (g_.random.percent(30)) return cat({"row[", index(), "]"});
    return cat({grid_, "[", g_.random.percent(60) ? "i" : index(), "][",
                g_.random.percent(60) ? "j" : index(), "]"});
  }

  Code update() {
    const Code position = element_ == kI64 ? "i * 3 + j" : cat({"(i * 3 + j) as ", element_->name});
    Code value = cat({cell(), g_.random.oneOf({" + ", " - ", " * "}),
                      g_.random.percent(50) ? cell() : asOperand(position)});
    if (has(element_, kInteger)) value = cat({"(", value, ") & 15"});
    const Code line = cat({g_.random.percent(20) ? "total" : cell(),
                           g_.random.oneOf({" = ", " += ", " -= "}), value, ";"});
    return (g_.random.percent(20)
                ? cat({"if i ", g_.random.oneOf({"<", "!=", "=="}), " j ", bracedValue(line)})
                : line) +
           "\n";
  }

  // No row gets shorter.
  Code interference(const Code& counter) {
    const Code line = g_.random.oneOf<Code>({
        "kept = " + grid_ + ";",
        "kept[0] = " + grid_ + "[i];",
        "kept[i] = row;",
        "row = " + grid_ + "[i];",
        grid_ + "[i] = row;",
        grid_ + "[0] = " + grid_ + "[i];",
        grid_ + " = kept;",
        grid_ + ".swap(0, i);",
        grid_ + "[i].push(total);",
        "row.push(total);",
        "if i + 2 == n { break; }",
    });
    return (g_.random.percent(50) ? cat({"if ", counter, " == 1 ", bracedValue(line)}) : line) +
           "\n";
  }

  // What came before is printed, since a check that is made too early would skip that.
  Code overrunningLine() {
    const Code place = g_.random.oneOf<Code>({"row[j + over]", "row[j - over]", "row[i * over + j]",
                                              grid_ + "[i][j + over]", grid_ + "[i + over][j]",
                                              grid_ + "[i - j * over][j]", "row[j << over]"});
    return cat({"print!(\"{j} \");\n",
                g_.random.oneOf<Code>({place + " = total;", place + " = total;",
                                       place + " += total;", "total = " + place + ";",
                                       "if j * over == 1 { " + grid_ + "[i].pop(); row.pop(); }"}),
                "\n"});
  }

  Generator& g_;
  Overrun overrun_;
  Type element_ = parseType(g_.random.oneOf({"i64", "i64", "i64", "i32", "f64"}));
  Code grid_ = g_.random.percent(25) ? "grid.1" : "grid";
};

}  // namespace

Code gridKernel(Generator& g, Overrun overrun) {
  Kernel kernel(g, overrun);
  const Code name = g.items.freshName("kernel");
  g.items.add(kernel.definition(name));
  const Code size = std::to_string(g.random.oneOf({2, 3, 3, 4, 5, 9}));
  const Code rows = cat({"[[", has(kernel.element(), kFloat) ? "1.5" : "3", kernel.element()->name,
                         "; ", size, "]; ", size, "]"});
  const Code grid = g.items.freshName("grid");
  const bool inTuple = kernel.isInTuple();
  return cat({"let mut ", grid, " = ", inTuple ? "(true, " + rows + ")" : rows, ";\n", name,
              "(&mut ", grid, ", ", grid, inTuple ? ".1[0], " : "[0], ",
              g.random.percent(70) ? "black_box(" + size + ")" : size,
              overrun == Overrun::Yes ? ", past as i64" : "", ");\nprintln!(\"{", grid, "}\");\n"});
}

}  // namespace sprout::difftest::generate
