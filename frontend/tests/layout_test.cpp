// Layout, the instance collector and the mangler.
#include <algorithm>
#include <random>
#include <set>

#include <gmock/gmock.h>

#include "frontend/base/support/graph.h"
#include "frontend/ir/match_type.h"
#include "frontend/passes/instances/mangler.h"
#include "frontend/tests/compiled.h"

namespace sprout::ir {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// Definitions, and the type of the parameter of a function `probe` that follows them.
class Probed : public Compiled {
 public:
  Probed(const std::string& definitions, const std::string& type)
      : Compiled(definitions + "\nfn probe(_x: " + type + ") {}\nfn main() {}") {
    EXPECT_EQ(errors(), "");
  }

  TypeId type() {
    for (const Function& function : program().functions) {
      if (function.name == program().symbols.intern("probe")) return function.parameters[0].type;
    }
    return {};
  }
  Program& program() { return compiler->program(); }
  const Layout& layout() { return checked->layouts.of(type()); }

  std::set<std::string> boxed() {
    std::set<std::string> names;
    for (const DataId id : program().data.ids()) {
      const Data& data = program().data[id];
      if (!program().modules[data.module].isStandard && checked->layouts.isBoxed(id)) {
        names.emplace(program().symbols.text(data.name));
      }
    }
    return names;
  }
};

std::uint64_t sizeOfType(const std::string& type, const std::string& definitions = "") {
  return Probed(definitions, type).layout().size;
}

TEST(Layout, OrdersFieldsToAvoidPadding) {
  EXPECT_EQ(sizeOfType("(u8, u64, u16, u8, u32)"), 16);
  EXPECT_EQ(sizeOfType("E", "enum E { A(u64, u8, u16, u32), B(f64) }"), 16);
  EXPECT_EQ(sizeOfType("((), ((), ()))"), 0);
}

TEST(Layout, KeepsTagsInSpareValues) {
  EXPECT_EQ(sizeOfType("Option<Option<String>>"), 8);
  EXPECT_EQ(sizeOfType("Option<Option<Option<bool>>>"), 1);
  EXPECT_EQ(sizeOfType("Option<(char, u32)>"), 8);
  EXPECT_EQ(sizeOfType("Option<Option<i64>>"), 16);
  EXPECT_EQ(sizeOfType("Option<Node>", "struct Node { next: Option<Node> }"), 8);
}

TEST(Layout, PutsSmallFieldsBesideTheCount) {
  Probed tree("enum Color { Red, Black } enum Tree { Leaf, Node(Color, Tree, i64, Tree) }", "Tree");
  EXPECT_EQ(tree.layout().variants[0].cellSize, 0);
  EXPECT_EQ(tree.layout().variants[1].cellSize, 32);
  EXPECT_EQ(tree.layout().tag.width, 0);
  EXPECT_TRUE(tree.layout().mayNestDeeply);
}

TEST(Layout, BoxesFewDefinitions) {
  const std::string list = "enum List<T> { Nil, Cons(T, List<T>) }";
  EXPECT_THAT(Probed(list + "enum Heap<T> { Empty, Node(T, List<Heap<T>>) }", "()").boxed(),
              ElementsAre("List"));
  EXPECT_THAT(Probed("struct Sum(Expr, Expr); enum Expr { One, Add(Sum) }", "()").boxed(),
              ElementsAre("Expr"));
  EXPECT_THAT(Probed("struct Rose([Rose]); struct Link(Cell<Option<Link>>);", "()").boxed(),
              ElementsAre());
}

TEST(Layout, KnowsWhatCannotNestDeeply) {
  EXPECT_FALSE(Probed("", "[(String, Option<[i64]>)]").layout().mayNestDeeply);
  EXPECT_TRUE(Probed("", "[Option<fn()>]").layout().mayNestDeeply);
  EXPECT_TRUE(Probed("struct Rose([Rose]);", "(i64, Rose)").layout().mayNestDeeply);
}

// Enums T0, T1, … that name one another at random. All have one type parameter.
std::string randomDefinitions(std::mt19937& random, unsigned count) {
  const std::function<std::string(int)> type = [&](int depth) -> std::string {
    static constexpr const char* kLeaves[] = {"u8",  "bool", "u16",    "char",
                                              "f64", "()",   "String", "P"};
    switch (depth == 0 ? 0 : random() % 8) {
      case 4: return "(" + type(depth - 1) + ", " + type(depth - 1) + ")";
      case 5: return "Option<" + type(depth - 1) + ">";
      case 6: return "[" + type(depth - 1) + "]";
      case 7: return fmt::format("T{}<{}>", random() % count, type(0));
      default: return kLeaves[random() % std::size(kLeaves)];
    }
  };
  std::string text;
  for (unsigned i = 0; i < count; ++i) {
    text += fmt::format("enum T{}<P> {{", i);
    for (unsigned variant = random() % 4 + 1; variant-- > 0;) {
      text += fmt::format(" V{}(", variant);
      for (unsigned field = random() % 4; field-- > 0;) text += type(2) + ", ";
      text += "),";
    }
    text += " }\n";
  }
  return text;
}

void expectSoundVariant(Layouts& layouts, const Layout& layout, const VariantLayout& variant) {
  const bool isBoxed = layout.representation == Representation::Boxed;
  std::vector<int> owners(isBoxed ? variant.cellSize : layout.size);
  const auto claim = [&](std::uint64_t offset, std::uint64_t size) {
    ASSERT_LE(offset + size, owners.size());
    for (std::uint64_t i = 0; i < size; ++i) EXPECT_EQ(++owners[offset + i], 1);
  };
  if (owners.empty()) return;
  if (isBoxed) claim(0, 4);
  if (layout.representation != Representation::Niche) claim(layout.tag.offset, layout.tag.width);
  for (const FieldLayout& field : variant.fields) {
    const Layout& part = layouts.of(field.type);
    EXPECT_EQ(field.offset % part.alignment, 0);
    EXPECT_TRUE(part.isTrivial || !layout.isTrivial);
    claim(field.offset, part.size);
  }
}

TEST(Layout, IsSoundAndIndependentOfTheOrderAsked) {
  constexpr unsigned kCount = 6;
  for (unsigned seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    const std::string definitions = randomDefinitions(random, kCount);
    SCOPED_TRACE(definitions);
    Probed probed(definitions, "(T0<u8>, T1<bool>, T2<()>, T3<String>, T4<f64>, T5<char>)");
    const TypeList types = probed.program().types[probed.type()].arguments;
    Layouts forwards(probed.program());
    Layouts backwards(probed.program());
    for (unsigned i = kCount; i-- > 0;) backwards.of(types[i]);
    for (const TypeId type : types) {
      const Layout& layout = forwards.of(type);
      EXPECT_EQ(layout.representation, backwards.of(type).representation);
      EXPECT_EQ(layout.size, backwards.of(type).size);
      EXPECT_EQ(layout.size % layout.alignment, 0);
      EXPECT_LE(layout.spare.slot.offset + layout.spare.slot.width, layout.size);
      for (const VariantLayout& variant : layout.variants) {
        expectSoundVariant(forwards, layout, variant);
      }
    }
  }
}

std::string doublingAliases(const std::string& first) {
  std::string text = "type D0 = " + first + ";\n";
  for (int i = 1; i <= 60; ++i) text += fmt::format("type D{} = (D{}, D{});\n", i, i - 1, i - 1);
  return text;
}

TEST(Types, ThatDoubleSixtyTimesAreNeverWalkedAsTrees) {
  Probed probed(doublingAliases("u8") + "struct Holder(D60, Option<Holder>);", "D60");
  Program& program = probed.program();
  EXPECT_GT(probed.layout().scalarParts, kMaxScalarParts);
  EXPECT_THAT(probed.boxed(), ElementsAre("Holder"));
  EXPECT_LT(typeName(program, probed.type()).size(), 200);
  EXPECT_EQ(Mangler(program).name(probed.type()).size(), 200);

  TypeId pattern = program.types.parameter(0, {});
  for (int i = 0; i < 60; ++i) pattern = program.types.tuple(std::array{pattern, pattern});
  std::array<TypeId, 1> arguments;
  EXPECT_EQ(matchType(program.types, pattern, probed.type(), arguments), TypeMatch::Yes);
  EXPECT_EQ(arguments[0], kU8);
}

TEST(Types, MatchOneWay) {
  TypeTable types;
  const TypeId parameter = types.parameter(0, {});
  const auto match = [&](TypeId first, TypeId second) {
    std::array<TypeId, 1> arguments;
    return matchType(types, types.tuple(std::array{parameter, parameter}),
                     types.tuple(std::array{first, second}), arguments);
  };
  EXPECT_EQ(match(kI64, kI64), TypeMatch::Yes);
  EXPECT_EQ(match(kI64, kU8), TypeMatch::No);
  EXPECT_EQ(match(parameter, kU8), TypeMatch::No);
  EXPECT_EQ(match(types.array(kI64), types.array(types.variable(0))), TypeMatch::Maybe);
}

TEST(Graph, GivesComponentsAfterThoseThatTheyReach) {
  const std::vector<Component> components = componentsOf({{1}, {2, 3}, {1}, {3}});
  ASSERT_EQ(components.size(), 3);
  EXPECT_THAT(components[0].nodes, ElementsAre(3));
  EXPECT_THAT(components[1].nodes, ElementsAre(1, 2));
  EXPECT_TRUE(components[0].isCyclic && components[1].isCyclic && !components[2].isCyclic);
}

std::string instancesOf(const std::string& text) {
  Compiled compiled(text);
  EXPECT_EQ(compiled.errors(), "");
  return listInstances(compiled.checked->program, compiled.checked->instances);
}

TEST(Instances, AreOnePerListOfTypeArguments) {
  EXPECT_EQ(
      instancesOf("struct Pair<A, B>(A, B); fn identity<T>(x: T) -> T { x } fn unused<T>() {}"
                  "fn main() { identity(1); identity(2); identity(Pair(1, Pair(true, 2))); }"),
      "fn identity$Pair$i64$Pair$bool$i64\nfn identity$i64\nfn main\n"
      "type Pair$bool$i64\ntype Pair$i64$Pair$bool$i64\n");
}

TEST(Instances, OfAUsersStringDifferFromTheStandardOnes) {
  const std::string listing = instancesOf(
      "struct String; fn f<T>(_x: T) {} fn main() { f(String); f(\"\"); let _g = || 1; }");
  EXPECT_THAT(listing, HasSubstr("fn f$String\nfn f$crate::String\n"));
  EXPECT_THAT(listing, Not(HasSubstr("closure")));
}

TEST(Instances, NeverShareAName) {
  Probed probed(
      "struct A<T>(T); mod m { pub struct A<T>(T); } fn f() { struct B; } fn g() { { struct B; } "
      "{ struct B; } } struct String; mod std { pub mod option { pub struct Option<T>(T); } }",
      "()");
  Program& program = probed.program();
  std::mt19937 random(1);
  std::vector<TypeId> types{kI64, kUnit, kBool};
  for (int i = 0; i < 20'000; ++i) {
    const DataId data(random() % program.data.size());
    const unsigned shape = random() % 4;
    std::vector<TypeId> parts(shape == 0 ? random() % 4 : program.data[data].generics.size());
    for (TypeId& part : parts) part = types[random() % types.size()];
    types.push_back(shape == 0   ? program.types.tuple(parts)
                    : shape == 1 ? program.types.function(parts, types.back())
                                 : program.types.data(data, parts));
  }
  Mangler mangler(program);
  std::set<std::string> names;
  for (const TypeId type : types) {
    EXPECT_LE(names.insert(mangler.name(type)).first->size(), 200);
  }
  EXPECT_EQ(names.size(), std::set(types.begin(), types.end()).size());
}

TEST(Instances, PastTheDepthLimitAreReportedWithTheirChain) {
  const Compiled compiled(
      "struct Pair<A, B>(A, B);\nfn explode<T>(x: T) { explode(Pair(x, x)); }\n"
      "fn main() { explode(1); }");
  EXPECT_THAT(compiled.render({}),
              HasSubstr("note: instantiation chain: explode<i64> → explode<Pair<i64, i64>> → ...\n"
                        "  = note: reached level 65; the limit is 64 (--mono-depth-limit)\n"));
}

TEST(Instances, PastTheCountLimitAreRefused) {
  std::string text = "fn main() { f0::<()>(); } fn f20<T>() {}\n";
  for (int i = 0; i < 20; ++i) {
    text += fmt::format("fn f{0}<T>() {{ f{1}::<[T]>(); f{1}::<(T,)>(); }}\n", i, i + 1);
  }
  EXPECT_EQ(Compiled(text).linesOf(Diag::InstanceCountLimit).size(), 1);
}

}  // namespace
}  // namespace sprout::ir
