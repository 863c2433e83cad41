// Advice for a name that a body does not know, and for types that it cannot infer.
#include <algorithm>

#include "frontend/sema/check/body_checker.h"
#include "frontend/sema/resolve/habits.h"

namespace sprout::sema {
namespace {

using Nodes = std::span<const syntax::Node>;

// The expression directly around the last of `nodes`, if that is where it stands.
const syntax::Expr* parentOf(Nodes nodes) {
  return nodes.size() > 1 ? syntax::exprIn(nodes[nodes.size() - 2]) : nullptr;
}

// The call whose callee is the last of `nodes`.
const syntax::CallExpr* callOf(Nodes nodes) {
  const syntax::Expr* parent = parentOf(nodes);
  const auto* call = parent != nullptr ? parent->as<syntax::CallExpr>() : nullptr;
  return call != nullptr && call->callee == syntax::exprIn(nodes.back()) ? call : nullptr;
}

}  // namespace

// Whether the last of `nodes` starts a place that is, or may be, changed.
bool BodyChecker::mayBeChanged(Nodes nodes, TypeId type) const {
  const Expr* place = syntax::exprIn(nodes.back());
  for (; parentOf(nodes) != nullptr && stepBase(*parentOf(nodes)) == place; type = {}) {
    nodes = nodes.first(nodes.size() - 1);
    place = syntax::exprIn(nodes.back());
  }
  const Expr* parent = parentOf(nodes);
  if (parent == nullptr) return false;
  if (const auto* assign = parent->as<syntax::AssignExpr>()) return assign->target == place;
  const auto* call = parent->as<syntax::MethodCallExpr>();
  if (call == nullptr || call->receiver != place) return parent->as<syntax::MutExpr>() != nullptr;
  return !type ||
         std::ranges::any_of(items_.members.inherent(type, call->method.symbol),
                             [&](const InherentMember& member) {
                               const auto* id = std::get_if<ir::FunctionId>(&member.definition);
                               return id != nullptr && takesMutSelf(program_.functions[*id]);
                             });
}

bool BodyChecker::adviseOnMemberOfSelf(Diagnostic& error, syntax::Name name, Nodes nodes) {
  const syntax::CallExpr* call = callOf(nodes);
  const bool canChangeSelf =
      typing_.receiver && typing_.variables[typing_.receiver].isMutable && closureDepth_ == 0;
  const auto throughSelf = [&](std::string_view member, bool changesSelf) {
    std::vector<Edit> edits;
    if (typing_.receiver && (canChangeSelf || !changesSelf))
      edits.push_back(Edit::before(name.span, "self."));
    error.suggest(fmt::format("a {} is reached through `self`{}", member,
                              typing_.receiver ? "" : ", which this function does not take"),
                  std::move(edits));
    return true;
  };
  const ir::Type self = types_[scope_.self];
  if (self.kind == ir::TypeKind::Parameter) return false;
  const auto isVisible = [&](const auto& member) {
    return items_.names.isVisible(member.visibleIn, scope_.module);
  };
  if (call == nullptr && self.kind == ir::TypeKind::Data && !program_.data[self.data()].isEnum) {
    const auto index = items_.members.field({self.data(), 0}, name.symbol);
    if (index && isVisible(variantOf({self.data(), 0}).fields[*index]))
      return throughSelf("field", mayBeChanged(nodes, program_.fieldTypes(scope_.self)[*index]));
  }
  const auto members = items_.members.inherent(scope_.self, name.symbol);
  if (members.empty()) return false;
  if (const auto* id = std::get_if<ir::FunctionId>(&members.front().definition)) {
    const ir::Function& function = program_.functions[*id];
    if (!isVisible(function)) return false;
    if (call != nullptr && function.hasReceiver &&
        call->arguments.size() + 1 == function.parameters.size()) {
      return throughSelf("method", takesMutSelf(function));
    }
    const bool fits = call != nullptr ? call->arguments.size() == function.parameters.size()
                                      : !function.hasReceiver;
    if (!fits) return false;
  }
  error.suggest("it belongs to the type", {Edit::before(name.span, "Self::")});
  return true;
}

bool BodyChecker::adviseOnUnknownName(Diagnostic& error, syntax::Name name) {
  const std::vector<syntax::Node> nodes = syntax::nodesAround(body_.value, name.span);
  const Expr* mention = syntax::exprIn(nodes.back());
  if (mention == nullptr || mention->span != name.span) return false;
  if (scope_.self && adviseOnMemberOfSelf(error, name, nodes)) return true;

  const std::string_view text = items_.text(name.symbol);
  for (const Variable& variable : typing_.variables) {
    if (variable.name.symbol != name.symbol) continue;
    error.label(variable.name.span, "this `{}` lasts only to the end of its block or arm", text);
    return true;
  }
  const auto fits = [&](std::string_view candidate) {
    const VariableId id = variables_.find(program_.symbols.intern(candidate));
    const Variable& variable = typing_.variables[id];
    const TypeId type = unifier_.outermost(variable.type);
    if (callOf(nodes) != nullptr) return types_.kind(type) == ir::TypeKind::Function;
    return id != typing_.receiver && (canChange(id) || !mayBeChanged(nodes, type));
  };
  return suggestLocalSpelling(error, name.span, text, variables_.namesInScope(program_.symbols),
                              fits);
}

// A name that stands alone in a format string or for a field cannot simply be replaced by a path.
void BodyChecker::fitEditsToPosition(Diagnostic& error) const {
  if (error.suggestions.empty() || error.suggestions.front().edits.empty()) return;
  const std::vector<syntax::Node> nodes = syntax::nodesAround(body_.value, error.span);
  const Expr* parent = parentOf(nodes);
  if (parent == nullptr) return;
  std::vector<Edit>& edits = error.suggestions.front().edits;
  if (const auto* macro = parent->as<syntax::MacroExpr>()) {
    const bool isInString = macro->format != nullptr && !macro->format->isMalformed &&
                            macro->format->span.contains(error.span);
    if (isInString && edits.front().text.find_first_of(".:#") != std::string::npos) {
      edits.clear();
      error.note("only a plain name can stand in braces; pass anything else as an argument");
    }
  } else if (const auto* literal = parent->as<syntax::StructExpr>()) {
    for (const syntax::FieldInit& field : literal->fields) {
      if (field.shorthand && field.name.span == error.span)
        edits.front().text.insert(0, fmt::format("{}: ", program_.sources.text(error.span)));
    }
  }
}

// Whether `: Type` may follow the variable's name.
bool BodyChecker::takesAnnotation(const Variable& variable) const {
  const std::vector<syntax::Node> nodes = syntax::nodesAround(body_.value, variable.name.span);
  if (nodes.size() < 2) return false;
  const Expr* parent = parentOf(nodes);
  return parent != nullptr ? parent->as<syntax::ClosureExpr>() != nullptr
                           : std::holds_alternative<const syntax::Stmt*>(nodes[nodes.size() - 2]);
}

void BodyChecker::reportUnknownTypes() {
  const auto isOpen = [&](TypeId type) {
    return type && types_[unifier_.resolve(type)].hasVariable;
  };
  for (const Variable& variable : typing_.variables) {
    if (!isOpen(variable.type)) continue;
    const std::string_view name = items_.text(variable.name.symbol);
    const std::string type = ir::typeName(program_, unifier_.resolve(variable.type));
    Diagnostic& error = report(Diag::TypeNeeded, variable.name.span,
                               "cannot infer the type of `{}`: add a type annotation", name);
    if (items_.diagnostics.isWorthAdvice() && takesAnnotation(variable)) {
      error.help("write `{}: {}`", name,
                 type == "_" ? "Type" : type + "`, with a type for each `_");
    } else {
      error.help("put the value that it comes from in a `let` with a type");
    }
    unifier_.unify(variable.type, ir::kError);
  }
  for (const Expr* expr : checked_) {
    const auto* instance = typing_[*expr].as<ir::Instance>();
    if (instance != nullptr && std::ranges::any_of(instance->arguments, isOpen)) {
      const ir::Function& function = program_.functions[instance->function];
      const std::string_view name = items_.text(function.name);
      Diagnostic& error =
          report(Diag::TypeNeeded, expr->span,
                 "cannot infer the type arguments of `{}`: add a type annotation", name);
      // Only the function's own type arguments can follow its name.
      const std::size_t inherited = program_.inheritedCount(function);
      if (std::ranges::none_of(instance->arguments.first(inherited), isOpen)) {
        error.help("write them out: `{}::<…>`", name);
      } else if (function.trait && !isOpen(instance->arguments.front())) {
        error.help("name the trait in full, as in `{}::<…>::{}`",
                   items_.text(program_.traits[function.trait].name), name);
      } else {
        error.help("name the type in full, as in `<Type>::{}`", name);
      }
      unifier_.unify(types_.tuple(instance->arguments), ir::kError);
    } else if (const TypeId type = typing_[*expr].type; isOpen(type)) {
      report(Diag::TypeNeeded, expr->span, "cannot infer the type of this: add a type annotation")
          .note("all that is known is {}", unifier_.describe(type));
      unifier_.unify(type, ir::kError);
    }
  }
}

}  // namespace sprout::sema
