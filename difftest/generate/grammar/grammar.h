#pragma once

// Code of a wanted type, drawn at random. These functions call one another, as the rules of a
// grammar do; each group names the file that defines it.

#include <functional>
#include <optional>

#include "difftest/generate/grammar/template_tables.h"
#include "difftest/generate/model/production.h"
#include "difftest/generate/samples/literals.h"

namespace sprout::difftest::generate {

struct TypedCode {
  Code code;
  Type type;
};

// choose_type.cpp
Type chooseType(Generator& g, Bounds bounds = 0, int depth = 2);
// The type that a scenario or a property works on. It favours new types with unusual layouts.
Type chooseSubjectType(Generator& g, Bounds bounds);
// The type itself, one that holds it, or i64.
Type relativeOf(Generator& g, const Type& focusType);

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
// The indices of the variables that may be named, in random order with the newest mostly first.
std::vector<std::size_t> usableVariables(Generator& g, Access access);
std::optional<Place> findPlace(Generator& g, Access access, const TypeTest& test);
std::optional<Place> findPlaceIn(Generator& g, std::size_t variable, const TypeTest& test);
bool overlap(const Place& a, const Place& b);
// `code`, run only if the checks pass. It is an expression, or a statement if `type` is unset.
Code checked(Generator& g, const std::vector<Code>& checks, Code code, const Type& type = {});

// values.cpp
using PartMaker = std::function<Code(const Want&)>;
const Variant& chooseVariant(Generator& g, const std::vector<Variant>& variants);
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
Template valueCall(const Type& function, std::string_view callee = {});

// templates.cpp
// Unset, `wanted` is any type.
TypedCode instantiate(Generator& g, const Template& form, const Type& wanted);
Code instantiateStatement(Generator& g, const Template& form);
// Operators and the library. Unset, `wanted` is any type but `()`.
TypedCode builtInExpression(Generator& g, const Type& wanted);
Code builtInStatement(Generator& g);
// One that changes a place and gives a value.
TypedCode builtInChange(Generator& g);

// functions.cpp
// Calls one of the program's functions, or a new one. Unset, `wanted` is any type.
TypedCode call(Generator& g, const Type& wanted);
Code callStatement(Generator& g);
Code traitCallStatement(Generator& g);
// A method call if `path` is empty and there is a receiver.
Template callTemplate(const Signature& signature, std::string_view path);
using BodyWriter = std::function<Code(Generator&, const Signature&)>;
// Writes it in a frame of its own. `outer` are the type parameters of its impl or trait.
Code writeFunction(Generator& g, const Signature& signature, const Types& outer, Cost& cost,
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
Code sharedAlternatives(Generator& g, const Type& type, Binding binding);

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
bool mayRepeat(const Generator& g, const Cost& cost);

// chains.cpp
Code chainStatement(Generator& g);

// uses.cpp
Code useOfPart(Generator& g);
Code letUsedOnce(Generator& g);
Code copyThenChangeOriginal(Generator& g);

// printing.cpp
// Prints the variables from `firstVariable` on, but for some whose values went elsewhere.
Code showVariables(Generator& g, std::size_t firstVariable);
// The arguments of `format!` or `println!`, with random options.
Code formatArguments(Generator& g);

// constants.cpp
Code constantUse(Generator& g, const Want& want);

}  // namespace sprout::difftest::generate
