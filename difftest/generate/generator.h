#pragma once

// The generator asks for code of a given type, and makes functions, types and impls at the moment
// that it wants them, so nearly all of a program runs.
//
// Programs end because an item can be used only once it is complete, and because each loop or
// recursion has a counter or walks a value. They stay small because whatever multiplies a length
// runs only a few times (Frame::repeats) or has its result cut short.
//
// A production gives empty code if it does not apply, and another is drawn.

#include <deque>
#include <functional>
#include <optional>
#include <utility>

#include "difftest/generate/code.h"
#include "difftest/generate/features.h"
#include "difftest/generate/generate.h"
#include "difftest/generate/random.h"
#include "difftest/generate/recipe.h"
#include "difftest/generate/types.h"

namespace sprout::difftest::generate {

// The most times that a statement may run, where a loop over data counts as kWalkLength.
inline constexpr int kMaxRepeats = 12;
inline constexpr int kWalkLength = 4;
// How often code that runs once may multiply a length, and keep the whole result.
inline constexpr int kMultiplicationsOfAPart = 5;

struct Variable {
  std::string name;
  Type type;
  bool isMutable = false;
  bool isSmall = false;  // From 0 to 7.
  bool isPart = false;   // Bound by a pattern, and not yet put into a new value.
  bool isKept = false;   // Code still to come needs its name, so nothing may shadow it.
  bool wasRead = false;  // Since it last changed.
  int hidden = 0;        // While it is shadowed or lent.
  int frozen = 0;        // While a change would undo a check that was made.
  int pinned = 0;        // While only its elements may change.
  int minLength = 0;     // Of a pinned or unchangeable array.
  std::optional<std::size_t> indexInto;  // The pinned array that it is a good index for.
  std::optional<std::size_t> shadows;
};

struct JumpTarget {
  std::string label;
  bool isLoop = true;
  Type value;  // What `break` must give, if anything.
  bool needsLabel = false;
};

// The function that is being written.
struct Frame {
  std::deque<Variable> variables;
  std::size_t firstWritable = 0;  // Those before it are the captures of a closure.
  Types generics;
  Type result;  // Unset where `return` may not stand.
  std::vector<JumpTarget> targets;
  int names = 0;
  int linesLeft = 0;
  int patternTests = 0;  // Goes up with each pattern that can fail.
  int depth = 0;         // How much deeper expressions may nest.
  int nesting = 0;       // Of blocks and of the functions that asked for this one.
  int repeats = 1;
  bool isWalking = false;  // Inside a loop over data, or code that such a loop may call.
  bool runsOnce = false;
  bool notesOperands = false;  // They print themselves, which shows their order.
  Effort effort;
  Type theme;             // If set, most values are of this type or hold it.
  std::size_t focus = 0;  // With a theme, the variable that the next few statements prefer.
  bool isRisky = false;   // Indices and divisors may depend on a risk's `past`.
};

struct Parameter {
  Type type;               // May be Lent.
  bool isMeasure = false;  // What gets smaller as the function calls itself.
};

struct Signature {
  std::string name;
  Types generics;
  bool hasReceiver = false;
  std::vector<Parameter> parameters;
  Type result;
};

struct OwnTrait {
  std::string name;
  Type self;  // `Self`, whose bounds are the trait and its supertraits.
  // The first is `fn makeN() -> Self`, so that every type parameter can be given a value.
  std::vector<Signature> members;
  std::size_t requiredMembers = 0;
  bool isComplete = false;
  bool isInLibrary = false;
  Types implemented;
  Types claimed;  // Also those whose impls are still being written.
};

struct Generator {
  explicit Generator(std::uint64_t seed) : seed(seed), random(seed), features(random) {}

  bool uses(Feature feature) const { return features.emphasis(feature) > 0; }
  bool sometimes(Feature feature, int chance) { return uses(feature) && random.percent(chance); }
  std::string itemName(std::string_view prefix) { return cat({prefix, std::to_string(++names)}); }
  void addItem(std::string_view item) {
    items.append(item).append("\n\n");
    itemLinesLeft -= lineCount(item) + 2;
    itemLines += lineCount(item) + 2;
  }
  bool mayExtend(const Data* type) const {
    return type != nullptr && type->isOwn && type->isInLibrary == writesLibrary;
  }
  // Items that are still being written will need their share too.
  bool hasRoomForItem(int lines) const { return itemLinesLeft - 5 * frame.nesting >= lines; }

  std::uint64_t seed;
  Random random;
  Features features;
  int parts = 0;
  int itemLines = 0;
  int itemLinesLeft = 0;
  int expressionDepth = random.oneOf({1, 2, 2, 2, 3});
  int multiplicationsLeft = 0;
  bool avoidsEdges = false;  // Of integer types, in samples.
  int names = 0;
  Code items;
  // While this is set, items are for a library. The rest may not write impls that belong there.
  bool writesLibrary = false;
  Code libraryItems;
  std::deque<Data> data;
  std::deque<OwnTrait> traits;
  std::deque<Recipe> functions;
  std::vector<Variable> constants;
  Frame frame;
};

// Gives a variable another value until the end of the scope.
template <class Value>
class [[nodiscard]] Scoped {
 public:
  Scoped(Value& variable, std::type_identity_t<Value> value)
      : variable_(variable), saved_(std::exchange(variable, std::move(value))) {}
  Scoped(const Scoped&) = delete;
  ~Scoped() { variable_ = std::move(saved_); }

 private:
  Value& variable_;
  Value saved_;
};

template <class Result, class... Arguments>
struct Production {
  Feature feature;
  int weight;
  Result (*make)(Generator&, Arguments...);
};

// One of the rows, by weight and the emphasis of its feature.
template <class Rows>
auto& draw(Generator& g, const Rows& rows) {
  const auto weightOf = [&](const auto& row) {
    return row.weight * g.features.emphasis(row.feature);
  };
  int total = 0;
  for (const auto& row : rows) total += weightOf(row);
  int ticket = g.random.between(1, total);
  auto row = std::begin(rows);
  while ((ticket -= weightOf(*row)) > 0) ++row;
  return *row;
}

// Draws until a production applies. One of them must always do so.
template <class Rows, class... Arguments>
Code produce(Generator& g, const Rows& productions, const Arguments&... arguments) {
  Code code;
  while (code.empty()) code = draw(g, productions).make(g, arguments...);
  return code;
}

// Whether the context fixes the type. If not, the expression must: `5u8`, `Option::<u8>::None`.
enum class Typing : bool { Own, FromContext };

struct Want {
  Type type;
  Typing typing = Typing::Own;
};
inline Want expected(Type type) { return {std::move(type), Typing::FromContext}; }

struct TypedCode {
  Code code;
  Type type;
};

// choose_type.cpp
Type chooseType(Generator& g, Bounds bounds = 0, int depth = 2);
// One to dwell on. It is often new, and awkward to lay out whatever features are on.
Type chooseSubjectType(Generator& g, Bounds bounds);
// The type itself, one that holds it, or i64.
Type relativeOf(Generator& g, const Type& theme);
Type anyIntegerType(Generator& g);
Type anyFloatType(Generator& g);

// data.cpp
Type defineData(Generator& g);

// traits.cpp
Bounds chooseBounds(Generator& g, Bounds available);
// Whether the type has the bounds, once any impls that are missing and possible have been written.
bool satisfy(Generator& g, const Type& type, Bounds bounds);
// `<T: Show, U>`, or nothing.
Code declareGenerics(const Generator& g, const Types& generics);
Code madeByTrait(const Generator& g, const Type& parameter);
void writeStandardImpls(Generator& g, Data& data);

// variables.cpp
struct Place {
  Code code;
  Type type;
  std::size_t variable = 0;
  std::vector<Code> checks;  // What must be true for it to exist.
  Code fixedPart;            // Up to its first index: what decides whether two places overlap.
};
enum class Access : bool { Read, Write };
using TypeTest = std::function<bool(const Type&)>;
Variable& declare(Generator& g, Type type, bool isMutable = false);
void leaveScope(Generator& g, std::size_t firstVariable);
// The indices of the variables that may be named, in random order with the newest mostly first.
std::vector<std::size_t> usableVariables(Generator& g, Access access);
std::optional<Place> findPlace(Generator& g, Access access, const TypeTest& test);
std::optional<Place> findPlaceIn(Generator& g, std::size_t variable, const TypeTest& test);
bool overlap(const Place& a, const Place& b);
// `code`, run only if the checks pass. It is an expression, or a statement if `type` is unset.
Code checked(Generator& g, const std::vector<Code>& checks, Code code, const Type& type = {});

// literals.cpp
__extension__ using Integer = __int128;
int widthOf(const Type& type);
Integer minimumOf(const Type& type);
Integer maximumOf(const Type& type);
Integer chooseInteger(Generator& g, const Type& type);
Integer chooseEdge(Generator& g, const Type& type);
Code decimal(Integer value);
Code integerLiteral(Integer value, const Want& want);
Code scalarLiteral(Generator& g, const Want& want);

// values.cpp
using PartMaker = std::function<Code(const Want&)>;
const Variant& chooseVariant(Generator& g, const std::vector<Variant>& variants);
// `Path(a, b)` or `Path { a: x, b: y }`.
Code withFields(const Variant& variant, std::string_view path, std::vector<Code> fields);
Code constructVariant(Generator& g, const Want& want, const Variant& variant,
                      const PartMaker& part);
// A literal or a constructor around other expressions.
Code construct(Generator& g, const Want& want);
// A value whose size does not depend on what has run before.
Code limitedValue(Generator& g, const Want& want);

// expressions.cpp
Code expression(Generator& g, const Want& want);
// Takes no more depth: a variable or a simple literal.
Code leaf(Generator& g, const Want& want);
Code smallInteger(Generator& g, const Want& want);
Code condition(Generator& g);

// closures.cpp
enum class ParameterTypes : bool { Written, Inferred };
Code closure(Generator& g, const Type& type, ParameterTypes parameterTypes);
// Calls a function value, which is `callee` if that is given.
Recipe valueCall(const Type& function, std::string_view callee = {});

// recipe.cpp
// Unset, `wanted` is any type.
TypedCode follow(Generator& g, const Recipe& recipe, const Type& wanted);
Code followAsStatement(Generator& g, const Recipe& recipe);
// Operators and the library. Unset, `wanted` is any type but `()`.
TypedCode followBuiltIn(Generator& g, const Type& wanted);
Code builtInStatement(Generator& g);
// One that changes a place and gives a value.
TypedCode builtInChange(Generator& g);

// functions.cpp
// Calls one of the program's functions, or a new one. Unset, `wanted` is any type.
TypedCode call(Generator& g, const Type& wanted);
Code callStatement(Generator& g);
Code traitCallStatement(Generator& g);
// A method call if `path` is empty and there is a receiver.
Recipe callRecipe(const Signature& signature, std::string_view path);
using BodyWriter = std::function<Code(Generator&, const Signature&)>;
// Writes it in a frame of its own. `outer` are the type parameters of its impl or trait.
Code writeFunction(Generator& g, const Signature& signature, const Types& outer, Effort& effort,
                   const BodyWriter& body);
Code ordinaryBody(Generator& g, const Signature& signature);
Code declaration(const Generator& g, const Signature& signature, const std::vector<Code>& names);

// recursion.cpp
// Gives the signature a parameter to recurse on, and says how; null if there is no way.
BodyWriter makeRecursive(Generator& g, Signature& signature);

// patterns.cpp
enum class Binding : std::uint8_t { Copies, Lends };
struct PatternStyle {
  bool mayFail = true;
  Binding binding = Binding::Copies;
  int depth = 2;
};
// Declares the variables that it binds.
Code pattern(Generator& g, const Type& type, PatternStyle style);
Code variantPattern(Generator& g, const Variant& variant, PatternStyle style);
Code sharedAlternatives(Generator& g, const Type& type);

// matches.cpp
// Given the first variable of an arm's pattern, writes the arm.
using ArmWriter = std::function<Code(std::size_t)>;
TypedCode chooseSubject(Generator& g);
Code matchArms(Generator& g, const Type& subject, Binding binding, const ArmWriter& arm);
Code matchStatement(Generator& g);
Code lendingMatch(Generator& g);
Code ifLetStatement(Generator& g);
Code letPattern(Generator& g);
// Too many columns of alternatives for a decision tree to spell out.
Code wideMatch(Generator& g);

// statements.cpp
Code statement(Generator& g);
Code statements(Generator& g, int count);
// Statements that end by showing the variables from `firstVariable` on, and by leaving their scope.
Code blockLines(Generator& g, std::size_t firstVariable, int count);
// The same in braces, for a branch. It is short, since it may not run.
Code block(Generator& g, std::size_t firstVariable);
Code letStatement(Generator& g, const TypedCode& value);
// An array that keeps its length can be indexed with no test first.
Code letFixedArray(Generator& g, const Type& element);

// loops.cpp
Code loopStatement(Generator& g);
// Builds a value so deep that dropping it needs the runtime's work list.
Code deepValue(Generator& g);
Code loopWithValue(Generator& g, const Want& want);
Code labelledBlock(Generator& g, const Want& want);
// `break`, `continue` or `return`, if one may stand here.
Code jump(Generator& g);
bool mayRepeat(const Generator& g, const Effort& effort);
// Notes that code with that effort runs here.
void spend(Generator& g, const Effort& effort);

// chains.cpp
Code chainStatement(Generator& g);

// uses.cpp
Code useOfPart(Generator& g);
Code letUsedOnce(Generator& g);
Code underminedCopy(Generator& g);

// move_only.cpp
Code moveOnlyStatements(Generator& g);

// printing.cpp
// Prints the variables from `firstVariable` on, but for some whose values went elsewhere.
Code showVariables(Generator& g, std::size_t firstVariable);
// The arguments of `format!` or `println!`, with random options.
Code formatArguments(Generator& g);

// constants.cpp
Code constantUse(Generator& g, const Want& want);

// laws/
Code require(std::string_view test);
// Adds a law without parameters, and gives the statement that calls it.
Code addLaw(Generator& g, std::string_view stem, std::string_view body);
// Consecutive numbers give all of them in turn.
Code generalLaw(Generator& g, std::uint64_t number);
Code evaluationOrderLaw(Generator& g);

// known/
Code showLaw(Generator& g);
Code jsonLaw(Generator& g);
Code orderLaw(Generator& g);
Code formatLaw(Generator& g);
Code arithmeticLaw(Generator& g);
Code castLaw(Generator& g);
Code matchLaw(Generator& g);

}  // namespace sprout::difftest::generate
