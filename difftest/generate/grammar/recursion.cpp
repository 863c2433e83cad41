// Functions that call themselves, on a smaller number or on the parts of a value. The calls stand
// where optimisers look for them: last, under a constructor, and beside an operator.

#include <algorithm>

#include "difftest/generate/grammar/grammar.h"

namespace sprout::difftest::generate {
namespace {

constexpr Cost kCostOfRecursion{.repeats = kWalkLength, .walks = true};

bool isChild(const Type& field, const Type& whole) { return field == whole; }

bool hasChildren(const Variant& variant, const Type& whole) {
  return std::ranges::any_of(variant.fields,
                             [&](const Type& field) { return isChild(field, whole); });
}

bool hasChildren(const Type& type) {
  return type->kind == Kind::Data &&
         std::ranges::any_of(variantsOf(type),
                             [&](const Variant& variant) { return hasChildren(variant, type); });
}

// Two type parameters that may change places on each level.
Bindings chooseRotation(Generator& g, const Signature& signature) {
  const Types& generics = signature.generics;
  const auto isFixed = [](const Parameter& parameter) {
    return parameter.type->hasParameter &&
           (parameter.isMeasure || parameter.type->kind == Kind::Lent);
  };
  if (generics.size() != 2 || generics[0]->bounds != generics[1]->bounds ||
      signature.result->hasParameter || std::ranges::any_of(signature.parameters, isFixed) ||
      g.random.percent(30)) {
    return {};
  }
  return {{generics[0], generics[1]}, {generics[1], generics[0]}};
}

// Arguments that change places must all be read before any is written. Empty if there is none.
Code otherParameter(Generator& g, const Signature& signature, std::size_t position,
                    const Type& type) {
  for (std::size_t i = 0; i < signature.parameters.size(); ++i) {
    const Variable& other = g.scope[i];
    if (i != position && other.type == type && other.hidden == 0 && g.random.percent(60))
      return other.name;
  }
  return {};
}

// The function's parameters are its first variables.
Code selfCall(Generator& g, const Signature& signature, const Code& smaller) {
  const auto depth = g.with(&Context::depth, g.random.between(0, 1));
  const Bindings rotation = chooseRotation(g, signature);
  std::vector<Code> arguments;
  for (std::size_t i = 0; i < signature.parameters.size(); ++i) {
    const auto& [type, isMeasure] = signature.parameters[i];
    const Code lending = type->kind == Kind::Lent ? "&mut " : "";
    if (isMeasure || !lending.empty()) {
      arguments.push_back(lending + (isMeasure ? smaller : g.scope[i].name));
    } else if (const Code other = otherParameter(g, signature, i, substitute(type, rotation));
               !other.empty()) {
      arguments.push_back(other);
    } else {
      arguments.push_back(expression(g, {substitute(type, rotation)}));
    }
  }
  return cat({signature.name, "(", commaList(arguments), ")"});
}

Code nodeAround(Generator& g, const Signature& signature, std::vector<Code> measures) {
  const Type& result = signature.result;
  std::vector<Variant> variants = variantsOf(result);
  std::erase_if(variants, [&](const Variant& variant) { return !hasChildren(variant, result); });
  const auto depth = g.with(&Context::depth, 1);
  return constructVariant(g, expected(result), g.random.pick(variants), [&](const Want& part) {
    if (!isChild(part.type, result) || measures.empty()) return limitedValue(g, part);
    const Code smaller = measures.back();
    measures.pop_back();
    return selfCall(g, signature, smaller);
  });
}

// Lines that call the function on each of the measures, and end in its result.
Code recursiveStep(Generator& g, const Signature& signature, std::vector<Code> measures) {
  const Type& result = signature.result;
  const std::size_t scope = g.scope.size();
  g.random.shuffle(measures);
  Code lines =
      statements(g, g.context().focusType ? g.random.between(0, 4) : g.random.between(0, 1));
  if (hasChildren(result) && g.random.percent(80)) {
    lines += nodeAround(g, signature, measures);
  } else {
    const bool endsInCall = g.random.percent(g.context().focusType ? 85 : 60);
    for (std::size_t i = endsInCall ? 1 : 0; i < measures.size(); ++i) {
      lines += letStatement(g, {selfCall(g, signature, measures[i]), result});
    }
    const Code tail =
        endsInCall ? selfCall(g, signature, measures[0]) : expression(g, expected(result));
    const bool adds = endsInCall && result == kI64 && g.random.percent(50);
    lines += cat({showVariables(g, g.context().focusType ? 0 : scope),
                  adds ? smallInteger(g, {kI64}) + " + " : "", tail});
  }
  g.scope.leave(scope);
  return lines + "\n";
}

Code countDown(Generator& g, const Signature& signature, Variable& counter) {
  counter.isSmall = true;
  const Code end = cat({"if ", counter.name, " == 0 {\nreturn ",
                        expression(g, expected(signature.result)), ";\n}\n"});
  std::vector<Code> measures = {counter.name + " - 1"};
  if (g.random.percent(30)) measures = {counter.name + " / 2", counter.name + " / 3"};
  return end + recursiveStep(g, signature, measures);
}

Code takeApart(Generator& g, const Signature& signature, Variable& subject) {
  const bool lends = subject.isMutable;
  const Scoped hidden(subject.hidden, lends ? 1 : 0);
  Code arms;
  for (const Variant& variant : variantsOf(subject.type)) {
    const std::size_t scope = g.scope.size();
    std::vector<Code> fields;
    std::vector<Code> children;
    for (const Type& field : variant.fields) {
      Variable& part = g.scope.declare(field, lends && !isChild(field, subject.type));
      part.isKept = true;
      part.isPart = !isChild(field, subject.type);
      fields.push_back(part.name);
      if (!part.isPart) children.push_back(part.name);
    }
    g.budget.useLines(2);
    arms += cat({withFields(variant, variant.path, fields), " => "});
    arms += children.empty() ? expression(g, expected(signature.result)) + ",\n"
                             : cat({"{\n", lends ? builtInStatement(g) : "",
                                    recursiveStep(g, signature, children), "}\n"});
    g.scope.leave(scope);
  }
  return cat({"match ", lends ? "&mut " : "", subject.name, " ", braced(arms), "\n"});
}

Code recursiveBody(Generator& g, const Signature& signature) {
  g.charge(kCostOfRecursion);
  const auto repeats = g.with(&Context::repeats, g.context().repeats * kWalkLength);
  const auto walking = g.with(&Context::isWalking, true);
  const auto measure = std::ranges::find_if(signature.parameters, &Parameter::isMeasure);
  Variable& variable = g.scope[measure - signature.parameters.begin()];
  return variable.type == kI64 ? countDown(g, signature, variable)
                               : takeApart(g, signature, variable);
}

}  // namespace

BodyWriter makeRecursive(Generator& g, Signature& signature) {
  if (!mayRepeat(g, kCostOfRecursion)) return nullptr;
  for (Parameter& parameter : signature.parameters) {
    const Type& type = parameter.type;
    if (hasChildren(type->kind == Kind::Lent ? type->arguments.front() : type)) {
      parameter.isMeasure = true;
      return recursiveBody;
    }
  }
  const bool rebuilds = hasChildren(signature.result) && g.random.percent(60);
  signature.parameters.push_back({rebuilds ? signature.result : kI64, true});
  return recursiveBody;
}

}  // namespace sprout::difftest::generate
