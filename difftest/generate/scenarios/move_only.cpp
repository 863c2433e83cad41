// Functions over move-only values. The rest of the generator may use any variable twice, so these
// have a small model of their own, which follows what has been moved through branches and loops.

#include <functional>

#include "difftest/generate/scenarios/scenarios.h"

namespace sprout::difftest::generate {
namespace {

// Every shape holds values of the type `Held`.
enum class Holder : std::uint8_t { One, Pair, Maybe, Many, Parcel, Chain };
constexpr int kShapeCount = 6;
constexpr int kDeepestOwningBlock = 2;

struct Owner {
  Code name;
  Holder shape;
  bool holdsValue = true;
};

class OwningFunction {
 public:
  explicit OwningFunction(Generator& g) : g_(g) {}

  Code definition(const Code& name) {
    const Code parameter = own(Holder::One);
    return cat({"fn ", name, "(mut ", parameter, ": Held, n: i64) {\n",
                lines(g_.random.between(4, 8)), "}"});
  }

 private:
  Holder anyShape() {
    return static_cast<Holder>(g_.random.percent(30) ? 0 : g_.random.below(kShapeCount));
  }

  Code own(Holder shape) {
    owners_.push_back({"h" + std::to_string(++names_), shape});
    return owners_.back().name;
  }

  // One that holds a value, from `first` on; null if there is none.
  Owner* holder(std::optional<Holder> shape, std::size_t first = 0) {
    std::vector<Owner*> found;
    for (std::size_t i = first; i < owners_.size(); ++i) {
      if (owners_[i].holdsValue && shape.value_or(owners_[i].shape) == owners_[i].shape)
        found.push_back(&owners_[i]);
    }
    return found.empty() ? nullptr : g_.random.pick(found);
  }

  Code test() { return cat({"n ", g_.random.oneOf({"== 0", "!= 1", "> 0", "< 2"})}); }

  Code exit() {
    return firstInLoop_ == 0 ? "return" : g_.random.oneOf({"return", "break", "continue"});
  }

  Code constructed(Holder shape, int depth) {
    const auto one = [&] { return value(Holder::One, depth - 1); };
    switch (shape) {
      case Holder::One: return cat({"held(", std::to_string(++names_), ")"});
      case Holder::Pair: return cat({"(", one(), ", ", one(), ")"});
      case Holder::Maybe:
        return g_.random.percent(20) ? "Option::<Held>::None" : cat({"Some(", one(), ")"});
      case Holder::Many: return cat({"[", one(), g_.random.percent(50) ? ", " + one() : "", "]"});
      case Holder::Parcel:
        return cat({"Parcel { last: ", one(), ", label: fresh(\"a\"), first: ", one(), " }"});
      case Holder::Chain:
        return depth < 0 ? "Chain::End"
                         : cat({"Chain::Link(", one(), ", ", value(shape, depth - 1), ")"});
    }
    return {};
  }

  Code value(Holder shape, int depth) {
    const int kind = g_.random.between(0, depth > 0 ? 9 : 5);
    // What a loop moves would be missing in its next round.
    if (Owner* owner = holder(shape, firstInLoop_); owner != nullptr && kind < 4) {
      owner->holdsValue = false;
      return owner->name;
    }
    if (kind == 6) return cat({"handed(", value(shape, depth - 1), ")"});
    if (kind == 7)
      return cat(
          {"either(", test(), ", ", value(shape, depth - 1), ", ", value(shape, depth - 1), ")"});
    if (kind == 8)
      return cat({"if ", test(), " { ", value(shape, depth - 1), " } else { ", exit(), " }"});
    return constructed(shape, depth);
  }

  Code let() {
    const Holder shape = anyShape();
    const Code made = value(shape, 2);
    return cat({"let mut ", own(shape), " = ", made, ";\n"});
  }

  Code assignment() {
    const std::size_t index = g_.random.below(owners_.size());
    const Owner target = owners_[index];
    const bool reusesItself = target.holdsValue && g_.random.percent(25);
    const Code made = reusesItself ? "handed(" + target.name + ")" : value(target.shape, 1);
    owners_[index].holdsValue = true;
    return cat({target.name, " = ", made, ";\n"});
  }

  Code changeInPlace() {
    Owner* owner = holder({});
    if (owner == nullptr) return let();
    const Code name = owner->name;
    const Holder shape = owner->shape;
    const Scoped lent(owner->holdsValue, false);
    const Code one = value(Holder::One, 1);
    switch (shape) {
      case Holder::One: return cat({"replace(&mut ", name, ", ", one, ");\n"});
      case Holder::Pair:
        return cat({name, ".1 = ", one, ";\nswap(&mut ", name, ".0, &mut ", name, ".1);\n"});
      case Holder::Maybe:
        return cat({"if let Some(inner) = &mut ", name, " { inner = ", one, "; }\n"});
      case Holder::Many:
        return cat(
            {name, ".push(", one, ");\n", name,
             g_.random.oneOf({".remove(0)", ".pop()", ".reverse()", ".clear()", ".truncate(1)"}),
             ";\n"});
      case Holder::Parcel: return cat({name, ".first = ", one, ";\n"});
      case Holder::Chain: return cat({name, " = Chain::Link(", one, ", ", name, ");\n"});
    }
    return {};
  }

  // Afterwards only what both ways leave in place may be used.
  Code branches(const std::function<Code()>& first, const std::function<Code()>& second) {
    const std::deque<Owner> before = owners_;
    Code code = first();
    const std::deque<Owner> afterFirst = std::exchange(owners_, before);
    code += second();
    for (std::size_t i = 0; i < before.size(); ++i)
      owners_[i].holdsValue &= afterFirst[i].holdsValue;
    return code;
  }

  Code scope(std::size_t firstOwner) {
    const Scoped depth(depth_, depth_ + 1);
    Code code = braced(lines(g_.random.between(1, 2)));
    owners_.resize(firstOwner);
    return code;
  }

  Code part(Holder shape) { return g_.random.percent(35) ? "_" : "mut " + own(shape); }

  Code opened(Holder shape) {
    const auto one = [&] { return part(Holder::One); };
    switch (shape) {
      case Holder::Pair: return cat({"(", one(), ", ", one(), ")"});
      case Holder::Maybe: return cat({"Some(", one(), ")"});
      case Holder::Parcel:
        return cat({"Parcel { ", g_.random.oneOf({"first: ", "last: "}), one(), ", .. }"});
      case Holder::Chain: return cat({"Chain::Link(", one(), ", ", part(shape), ")"});
      default: return "mut " + own(shape);
    }
  }

  Code match() {
    const Holder shape = anyShape();
    const Code subject = asHead(value(shape, 1));
    const std::size_t count = owners_.size();
    const auto arm = [&] {
      return cat({opened(shape), g_.random.percent(50) ? " if " + test() : "", " => ", scope(count),
                  "\n"});
    };
    return cat({"match ", subject, " {\n", branches(arm, [&] { return "_ => " + scope(count); }),
                "\n}\n"});
  }

  Code loop() {
    const bool consumesArray = g_.random.percent(50);
    const Code source = consumesArray ? asHead(value(Holder::Many, 1)) : "0..2";
    const std::size_t count = owners_.size();
    const Scoped inLoop(firstInLoop_, count);
    const auto round = [&] {
      return cat({"for ", consumesArray ? part(Holder::One) : "n", " in ", source, " ",
                  scope(count), "\n"});
    };
    return branches(round, [] { return Code(); });
  }

  Code line() {
    const std::size_t count = owners_.size();
    switch (g_.random.between(0, depth_ < kDeepestOwningBlock ? 11 : 7)) {
      case 0:
      case 1:
      case 2: return let();
      case 3: return assignment();
      case 4:
      case 5: return changeInPlace();
      case 6:
        return cat({"handed(", value(anyShape(), 2), ");\nprintln!(\"step ",
                    std::to_string(++names_), "\");\n"});
      case 7: return cat({"if ", test(), " { ", exit(), "; }\n"});
      case 8:
        return cat({"if ", test(), " ",
                    branches([&] { return scope(count); }, [&] { return " else " + scope(count); }),
                    "\n"});
      case 9: return loop();
      default: return match();
    }
  }

  Code lines(int count) {
    Code code;
    for (; count > 0; --count) code += line();
    return code;
  }

  Generator& g_;
  std::deque<Owner> owners_;
  std::size_t firstInLoop_ = 0;
  int depth_ = 0;
  int names_ = 0;
};

constexpr std::string_view kOwningTools = R"(fn handed<T: ?Copy>(value: T) -> T { value }

fn either<T: ?Copy>(first: bool, a: T, b: T) -> T { if first { a } else { b } }

struct Parcel { first: Held, label: String, last: Held }

enum Chain { End, Link(Held, Chain) })";

// Dropping a Tag prints it, so the engines must agree on the order.
constexpr std::string_view kTags = R"(type Held = Tag;

extern "C" {
#[link_name = "strcpy"] fn tag(name: String) -> Tag;
}

fn held(n: i64) -> Tag { tag(format!("dropped {n}")) })";

// Dropping a Token unsets its environment variable, so a property can tell that none was forgotten.
constexpr std::string_view kTokens = R"(type Held = Token;

extern "C" {
#[link_name = "strcpy"] fn token(name: String) -> Token;
fn setenv(name: String, value: String, replace: i32) -> i32;
}

fn prop_token(n: i64) -> Token {
setenv(format!("HELD_{}", n & 63), "", 1);
token(format!("HELD_{}", n & 63))
}

fn held(n: i64) -> Token { prop_token(n) }

fn prop_all_dropped(work: fn()) {
work();
prop_holds((0..64).all(|n| std::env::var(format!("HELD_{n}")).is_none()));
})";

}  // namespace

Code moveOnlyStatements(Generator& g) {
  const bool printsDrops = g.random.percent(65);
  const Code name = g.items.freshName("owning");
  g.items.add(cat({printsDrops ? kTags : kTokens, "\n\n", kOwningTools, "\n\n",
                   OwningFunction(g).definition(name)}));
  const Code calls = cat({"for n in 0..3 { ", name, "(held(0), black_box(n)); }"});
  return printsDrops ? calls + "\n" : cat({"prop_all_dropped(|| { ", calls, " });\n"});
}

}  // namespace sprout::difftest::generate
