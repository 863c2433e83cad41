// Functions are written when an expression first wants one, and reused wherever they fit.

#include <algorithm>

#include "difftest/generate/grammar/grammar.h"

namespace sprout::difftest::generate {
namespace {

constexpr int kDeepestNewFunction = 3;

Type addGeneric(Signature& signature, Bounds bounds) {
  return signature.generics.emplace_back(
      parameterType(parameterName(signature.generics.size()), bounds));
}

// The type or one of its arguments. Those of the collections need bounds, so they stay as they are.
Type choosePart(Generator& g, const Type& type) {
  if (type->arguments.empty() || g.random.percent(40)) return type;
  if (type->kind == Kind::Opaque || type->kind == Kind::Function) return type;
  return choosePart(g, g.random.pick(type->arguments));
}

bool holdsOpaque(const Type& type) {
  return type->kind == Kind::Opaque || std::ranges::any_of(type->arguments, holdsOpaque);
}

// Makes the result more general than `wanted`, and free of the caller's type parameters.
void generaliseResult(Generator& g, Signature& signature, const Type& wanted) {
  Types callers;
  collectParameters(wanted, callers);
  Bindings renaming;
  for (const Type& parameter : callers) {
    renaming.emplace_back(parameter, addGeneric(signature, parameter->bounds));
  }
  if (callers.empty() && !holdsOpaque(wanted) && g.sometimes(Feature::Generics, 50)) {
    const Type part = choosePart(g, wanted);
    Bounds bounds = chooseBounds(g, boundsOf(part));
    if (!satisfy(g, part, bounds)) bounds &= boundsOf(part);
    renaming.emplace_back(part, addGeneric(signature, bounds));
  }
  signature.result = substitute(wanted, renaming);
}

Signature chooseSignature(Generator& g, const Type& wanted) {
  Signature signature{.name = g.items.freshName("f")};
  if (wanted) generaliseResult(g, signature, wanted);
  while (signature.generics.size() < 2 && g.sometimes(Feature::Generics, 35)) {
    addGeneric(signature, chooseBounds(g, kDerived | kAdd | kNeg));
  }
  // The caller's variables show which types are worth passing.
  Types inUse;
  for (const Variable& variable : g.scope) {
    if (!variable.type->hasParameter) inUse.push_back(variable.type);
  }

  const bool wantsCounted = g.random.percent(50);
  const auto lendable = [&](const Type& type) {
    return !type->hasParameter && (!wantsCounted || !has(type, kFixedSize));
  };
  const auto lent = g.sometimes(Feature::Lending, wanted ? 40 : 75)
                        ? findPlace(g, Access::Write, lendable)
                        : std::nullopt;
  const auto function =
      g.enterFunction({.generics = signature.generics, .nesting = g.context().nesting});
  for (const Type& type : inUse) g.scope.declare(type);

  for (const Type& generic : signature.generics) signature.parameters.push_back({generic});
  if (lent) signature.parameters.push_back({lentType(lent->type)});
  for (int more = g.random.between(0, signature.parameters.size() > 1 ? 1 : 2); more > 0; --more) {
    signature.parameters.push_back({chooseType(g)});
  }
  if (!signature.generics.empty() && g.sometimes(Feature::Lending, 10)) {
    signature.parameters.push_back({lentType(signature.generics.back())});
  }
  g.random.shuffle(signature.parameters);
  if (!wanted) signature.result = lent && g.random.percent(60) ? kUnit : chooseType(g);
  return signature;
}

const Type& withoutLending(const Type& type) {
  return type->kind == Kind::Lent ? type->arguments.front() : type;
}

// Moves a parameter of one of the program's own types to the front, as `self`.
bool makeMethod(const Generator& g, Signature& signature) {
  const auto receiver = std::ranges::find_if(signature.parameters, [&](const Parameter& parameter) {
    return g.items.mayExtend(withoutLending(parameter.type)->data);
  });
  if (receiver == signature.parameters.end()) return false;
  std::iter_swap(signature.parameters.begin(), receiver);
  signature.hasReceiver = true;
  return true;
}

Template defineMethod(Generator& g, Signature signature) {
  const Type self = withoutLending(signature.parameters.front().type);
  Types outer;
  collectParameters(self, outer);
  std::erase_if(signature.generics, [&](const Type& generic) { return mentions(self, generic); });
  Template form = callTemplate(signature, {});
  const Code method = writeFunction(g, signature, outer, form.cost, ordinaryBody);
  g.items.add(cat({"impl", declareGenerics(g, outer), " ", self->name, " ",
                   braced(cat({g.items.isForLibrary() ? "pub " : "", method, "\n"}))}));
  return form;
}

Template withWrittenTypeArguments(Template form, const Types& generics) {
  Template written;
  written.text(form.start.substr(0, form.start.find('('))).text("::<");
  for (const Type& generic : generics) {
    written.text(written.holes.empty() ? "" : ", ").hole(HoleKind::TypeName, generic);
  }
  written.text(">").text(form.start.substr(form.start.find('(')));
  form.start = written.start;
  form.holes.insert(form.holes.begin(), written.holes.begin(), written.holes.end());
  return form;
}

Template defineFunction(Generator& g, const Type& wanted) {
  Signature signature = chooseSignature(g, wanted);
  const BodyWriter recursion =
      g.sometimes(Feature::Recursion, 45) ? makeRecursive(g, signature) : nullptr;
  if (!recursion && g.random.percent(60) && makeMethod(g, signature))
    return defineMethod(g, signature);

  // Functions in modules all have the same name, to catch whatever forgets the path.
  const Code module = g.sometimes(Feature::Modules, 25) ? g.items.freshName("m") : "";
  if (!module.empty()) signature.name = "run";
  Template form =
      callTemplate(signature, cat({module, module.empty() ? "" : "::", signature.name}));
  const Code item =
      writeFunction(g, signature, {}, form.cost, recursion ? recursion : ordinaryBody);
  g.items.add(module.empty() ? item
                             : cat({"mod ", module, " {\nuse super::*;\npub ", item, "\n}"}));
  if (signature.generics.empty() || g.random.percent(70)) return form;
  return withWrittenTypeArguments(std::move(form), signature.generics);
}

// Old functions are tried first: a generic one then gets a second instance.
template <class Attempt>
auto tryFunctions(Generator& g, const Type& wanted, const Attempt& attempt) {
  const bool mayDefine = g.hasRoomForItem(1) && g.context().nesting <= kDeepestNewFunction;
  if (!g.items.functions().empty() && (!mayDefine || g.random.percent(wanted ? 85 : 55))) {
    for (int tries = 0; tries < 3; ++tries) {
      if (auto made = attempt(g.random.pick(g.items.functions())); !made.code.empty()) return made;
    }
  }
  if (!mayDefine) return TypedCode{};
  Template form = defineFunction(g, wanted);
  return attempt(g.items.define(std::move(form)));
}

Code declareParameter(Generator& g, const Signature& signature, std::size_t index) {
  const Type& type = signature.parameters[index].type;
  const bool isSelf = signature.hasReceiver && index == 0;
  const bool isRecursive = std::ranges::any_of(signature.parameters, &Parameter::isMeasure);
  if (type->kind == Kind::Tuple && !isSelf && !isRecursive && g.sometimes(Feature::Patterns, 40)) {
    return pattern(g, type, {.mayFail = false, .depth = 1});
  }
  // A parameter of type T is how the body gets values of that type, so it stays as it is.
  const bool mayChange = type->kind != Kind::Parameter && !signature.parameters[index].isMeasure &&
                         type->kind != Kind::Lent && g.random.percent(35);
  Variable& variable = g.scope.declare(withoutLending(type), mayChange || type->kind == Kind::Lent);
  variable.isKept = true;
  if (isSelf) variable.name = "self";
  return cat({mayChange ? "mut " : "", variable.name});
}

}  // namespace

Code declaration(const Generator& g, const Signature& signature, const std::vector<Code>& names) {
  std::vector<Code> parameters;
  for (std::size_t i = 0; i < signature.parameters.size(); ++i) {
    const Type& type = signature.parameters[i].type;
    if (signature.hasReceiver && i == 0) {
      parameters.emplace_back(type->kind == Kind::Lent ? "&mut self"
                              : names.empty()          ? "self"
                                                       : names[0]);
    } else {
      parameters.push_back(
          cat({names.empty() ? "v" + std::to_string(i) : names[i], ": ", type->name}));
    }
  }
  return cat({"fn ", signature.name, declareGenerics(g, signature.generics), "(",
              commaList(parameters), ")",
              signature.result == kUnit ? "" : " -> " + signature.result->name});
}

Template callTemplate(const Signature& signature, std::string_view path) {
  Template form{.result = signature.result};
  const bool isMethodCall = path.empty() && signature.hasReceiver;
  if (isMethodCall) {
    const Type& self = signature.parameters.front().type;
    form.hole(self->kind == Kind::Lent ? HoleKind::Place : HoleKind::Receiver,
              withoutLending(self));
    form.text(".").text(signature.name);
  }
  form.text(path).text("(");
  const std::size_t first = isMethodCall ? 1 : 0;
  for (std::size_t i = first; i < signature.parameters.size(); ++i) {
    const auto& [type, isMeasure] = signature.parameters[i];
    if (i > first) form.text(", ");
    if (type->kind == Kind::Lent) {
      form.text("&mut ").hole(HoleKind::Place, withoutLending(type));
    } else {
      form.hole(isMeasure && type == kI64 ? HoleKind::Small : HoleKind::Value, type);
    }
  }
  return form.text(")");
}

Code writeFunction(Generator& g, const Signature& signature, const Types& outer, Cost& cost,
                   const BodyWriter& body) {
  const int repeats = g.context().repeats;
  const int lines = std::min(g.items.linesLeft() / (g.context().nesting + 2), 12);
  Types generics = outer;
  generics.insert(generics.end(), signature.generics.begin(), signature.generics.end());
  const auto function = g.enterFunction({.generics = generics,
                                         .result = signature.result,
                                         .depth = std::min(g.style().expressionDepth, 2),
                                         .nesting = g.context().nesting + 1,
                                         .repeats = repeats,
                                         .isWalking = g.context().isWalking});
  g.budget.allow(lines);
  std::vector<Code> names;
  while (names.size() < signature.parameters.size()) {
    names.push_back(declareParameter(g, signature, names.size()));
  }
  Code code = cat({declaration(g, signature, names), " ", braced(body(g, signature))});
  const Cost& spent = g.budget.cost();
  cost = {spent.steps / repeats + 1, std::max(spent.repeats / repeats, 1), spent.walks};
  return code;
}

Code ordinaryBody(Generator& g, const Signature& signature) {
  Code lines;
  const auto isLent = [](const Parameter& parameter) { return parameter.type->kind == Kind::Lent; };
  if (std::ranges::any_of(signature.parameters, isLent)) lines += builtInStatement(g);
  if (g.random.percent(70)) lines += traitCallStatement(g);
  for (int most = g.random.between(0, 5); most > 0 && g.budget.linesLeft() > 0; --most) {
    lines += statement(g);
  }
  // The result is written first, so that what it uses need not be shown as well.
  const bool isSilent = signature.result == kUnit;
  const Code result = isSilent ? "" : expression(g, expected(signature.result));
  lines += showVariables(g, 0);
  if (isSilent) return lines;
  return g.random.percent(15) ? cat({lines, "return ", result, ";\n"}) : cat({lines, result, "\n"});
}

TypedCode call(Generator& g, const Type& wanted) {
  return tryFunctions(g, wanted,
                      [&](const Template& form) { return instantiate(g, form, wanted); });
}

Code callStatement(Generator& g) {
  const auto attempt = [&](const Template& form) {
    return TypedCode{instantiateStatement(g, form)};
  };
  return tryFunctions(g, {}, attempt).code;
}

Code traitCallStatement(Generator& g) {
  if (g.context().generics.empty()) return {};
  const Type self = g.random.pick(g.context().generics);
  std::vector<Template> members;
  for (const Template& form : g.items.functions()) {
    if (form.holes.empty()) continue;
    const Type& receiver = form.holes.front().type;
    if (receiver->name == "Self" && has(self, receiver->bounds)) members.push_back(form);
  }
  if (members.empty()) return {};
  Template& member = g.random.percent(60) ? members.back() : g.random.pick(members);
  const Bindings types = {{member.holes.front().type, self},
                          {parameterType("M", 0), chooseType(g, kShow, 1)}};
  // Only a receiver fixes `Self`, and nothing but its own argument fixes `M`.
  for (Hole& hole : member.holes) {
    if (hole.kind == HoleKind::Value && hole.type->name == "M") hole.kind = HoleKind::Receiver;
    hole.type = substitute(hole.type, types);
  }
  member.result = substitute(member.result, types);
  member.isClosed = true;
  return instantiateStatement(g, member);
}

}  // namespace sprout::difftest::generate
