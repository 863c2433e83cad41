// Traits with parameters, associated types and constants. The types that their members give are
// written nowhere whole, so an engine finds them only by normalising, and finds their instances
// only through an associated type, a blanket impl or an `impl Trait`.

#include <array>

#include <fmt/format.h>

#include "difftest/generate/samples/sample.h"
#include "difftest/generate/scenarios/scenarios.h"

namespace sprout::difftest::generate {
namespace {

// A type around another, and a value of it around another. `{0}` stands for the inner one.
struct Wrapping {
  const char* type;
  const char* value;

  Code typeAround(const Code& inner) const { return fmt::format(fmt::runtime(type), inner); }
  Code valueAround(const Code& inner) const { return fmt::format(fmt::runtime(value), inner); }
};

constexpr Wrapping kWrappings[] = {
    {"{0}", "{0}"},
    {"[{0}]", "[{0}; 2]"},
    {"Option<{0}>", "Some({0})"},
    {"(u8, {0})", "(7, {0})"},
    {"({0}, String, i16)", "({0}, 12.to_string(), -3)"},
    {"Result<{0}, bool>", "Ok({0})"},
    {"Option<((), {0})>", "Some(((), {0}))"},
};

Code valueOfNewType(Generator& g) {
  const Type type = chooseSubjectType(g, kKnown);
  return cat({"same::<", type->name, ">(", builtAtRunTime(chooseSample(g, type)), ")"});
}

// A trait whose impls for pairs, arrays and options are built from those of their parts.
class AssociatedFamily {
 public:
  explicit AssociatedFamily(Generator& g) : g_(g) {}

  Code write() {
    const bool weighsByDefault = g_.random.percent(50);
    add("trait {trait} {{\ntype Out: Show;\nconst DEPTH: i64;\nconst WEIGHT: i64 = " +
        Code(weighsByDefault ? "Self::DEPTH * 3 + 1" : "5") +
        ";\nfn give(self) -> Self::Out;\nfn twice(self) -> (Self::Out, Self::Out) {{\n"
        "(self.give(), self.give())\n}}\n}}");
    add("struct {leaf}<T>(pub T);");
    addImpl("<T: Show>", "{leaf}<T>", "T", "self.0", "1");
    addImpl("<A: {trait}, B: {trait}>", "(A, B)", "(B::Out, A::Out)",
            "(self.1.give(), self.0.give())", "A::DEPTH + B::WEIGHT");
    if (g_.random.percent(50)) {
      addImpl("<A: {trait}>", "[A]", "[A::Out]", "self.map(|part| part.give())", "A::DEPTH + 2");
    } else {
      addImpl("<A: {trait}<Out = T>, T: Show>", "[A]", "Option<T>",
              "self.get(0).map(|part| part.give())", "A::WEIGHT");
    }
    const Code user = g_.random.percent(35)   ? throughBlanket()
                      : g_.random.percent(50) ? throughField()
                                              : throughHiddenType();
    Code lines;
    for (int count = g_.random.between(1, 2); count > 0; --count)
      lines += cat({"println!(\"{}\", ", user, "(", subject(2), "));\n"});
    return lines;
  }

 private:
  void add(const Code& text) {
    g_.items.add(fmt::format(fmt::runtime(text), fmt::arg("trait", trait_), fmt::arg("leaf", leaf_),
                             fmt::arg("helper", helper_), fmt::arg("user", user_)));
  }

  void addImpl(const Code& generics, const Code& self, const Code& type, const Code& value,
               const Code& depth) {
    const Wrapping& wrapping = g_.random.pick(kWrappings);
    const Code out = wrapping.typeAround(type);
    add(cat({"impl", generics, " {trait} for ", self, " {{\ntype Out = ", out,
             ";\nconst DEPTH: i64 = ", depth, ";\n",
             g_.random.percent(25) ? "const WEIGHT: i64 = Self::DEPTH - 4;\n" : "",
             "fn give(self) -> ", g_.random.percent(50) ? "Self::Out" : out, " {{\n",
             wrapping.valueAround(value), "\n}}\n}}"}));
  }

  Code subject(int depth) {
    const int kind = depth == 0 ? 0 : g_.random.between(0, 3);
    if (kind == 1) return cat({"(", subject(depth - 1), ", ", subject(0), ")"});
    if (kind == 2) return cat({"[", subject(depth - 1), "]"});
    return cat({leaf_, "(", valueOfNewType(g_), ")"});
  }

  // Each of these three adds a generic function whose result can be shown, and gives its name.
  Code throughBlanket() {
    add("trait {helper} {{\nfn {user}_label(self) -> String;\n}}");
    add("impl<W: {trait}> {helper} for W {{\nfn {user}_label(self) -> String {{\n"
        "format!(\"{{}} {{}}\", W::WEIGHT, self.twice())\n}}\n}}");
    add("fn {user}(value: impl {helper}) -> String {{\nvalue.{user}_label()\n}}");
    return user_;
  }

  Code throughField() {
    add("struct {helper}<W: {trait}> {{\nflag: bool,\nout: W::Out,\nspare: Option<W::Out>,\n}}");
    add("fn {user}<W: {trait}>(value: W) -> (i64, {helper}<W>, [W::Out]) {{\n"
        "let mut held = {helper}::<W> {{ flag: true, out: value.give(), spare: None }};\n"
        "let before = held;\nheld.spare = Some(before.out);\n(W::DEPTH, held, [before.out])\n}}");
    return user_;
  }

  Code throughHiddenType() {
    add("fn {user}_hidden<W: {trait}>(value: W) -> impl {trait} {{\n"
        "(value, {leaf}(value.give()))\n}}");
    add("fn {user}<W: {trait}>(value: W) -> impl Show {{\n{user}_hidden(value).twice()\n}}");
    return user_;
  }

  Generator& g_;
  Code trait_ = g_.items.freshName("Give");
  Code leaf_ = g_.items.freshName("Leaf");
  Code helper_ = g_.items.freshName("Via");
  Code user_ = g_.items.freshName("given");
};

}  // namespace

Code associatedTypes(Generator& g) { return AssociatedFamily(g).write(); }

// One type has a trait and an operator at several arguments, and each way of choosing is used.
Code traitArguments(Generator& g) {
  const Code trait = g.items.freshName("Turn");
  const Code holder = g.items.freshName("Source");
  const Code through = g.items.freshName("turned");
  const auto [name, member, sign] = g.random.oneOf<std::array<const char*, 3>>(
      {{"Add", "add", "+"}, {"Sub", "sub", "-"}, {"Mul", "mul", "*"}, {"Rem", "rem", "%"}});
  g.items.add(cat({"trait ", trait, "<U> {\nfn ", through, "_once(self) -> U;\n}"}));
  g.items.add(cat({"struct ", holder, "<T>(pub T);"}));
  g.items.add(cat({"fn ", through, "<U, S: ", trait, "<U>>(source: S) -> [U] {\n[source.", through,
                   "_once()]\n}"}));
  g.items.add(cat({"fn ", through, "_by<A: ", name, "<B, Output = C>, B, C>(a: A, b: B) -> C {\na ",
                   sign, " b\n}"}));

  Code lines = cat({"let source = ", holder, "(", valueOfNewType(g), ");\n"});
  for (const Code tag : {"u8", "f64", "i64"}) {
    if (tag != "u8" && g.random.percent(30)) continue;
    const Wrapping& wrapping = g.random.pick(kWrappings);
    const Code operand = "3" + tag;
    const Code target = cat({"(", tag, ", ", wrapping.typeAround("T"), ")"});
    const Code part = wrapping.valueAround("self.0");
    g.items.add(cat({"impl<T> ", trait, "<", target, "> for ", holder, "<T> {\nfn ", through,
                     "_once(self) -> ", target, " {\n(", operand, ", ", part, ")\n}\n}"}));
    g.items.add(
        cat({"impl<T> ", name, "<", tag, "> for ", holder, "<T> {\ntype Output = ", target,
             ";\nfn ", member, "(self, by: ", tag, ") -> ", target, " {\n(by, ", part, ")\n}\n}"}));
    const Code result = g.random.percent(50) ? cat({"source ", sign, " ", operand})
                                             : cat({through, "_by(source, ", operand, ")"});
    lines += cat({"let chosen: [(", tag, ", _)] = ", through,
                  "(source);\nprintln!(\"{chosen} {}\", ", result, ");\n"});
  }
  return braced(lines) + "\n";
}

}  // namespace sprout::difftest::generate
