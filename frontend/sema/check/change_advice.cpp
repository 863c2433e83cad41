#include "frontend/sema/check/change_advice.h"

#include <algorithm>
#include <optional>

namespace sprout::sema {
namespace {

using Edits = std::vector<Edit>;

Edits joined(Edits first, const Edits& second) {
  first.insert(first.end(), second.begin(), second.end());
  std::ranges::stable_sort(first, {}, [](const Edit& edit) { return edit.span.begin; });
  return first;
}

// The construct that declares a variable.
struct Binder {
  enum class Kind : std::uint8_t { Parameter, ClosureParameter, Let, Pattern, Repl } kind;
  std::vector<const syntax::Pattern*> patterns;
  const syntax::Expr* source = nullptr;  // What is bound, if `&mut` could stand before it.
  std::string_view keywords;             // What stands before the source, for the message.
  std::vector<Span> whileLent;           // Where a lent source could not be used.
};

class ChangeAdviser {
 public:
  ChangeAdviser(const Items& items, const Typing& typing, const Variables& variables,
                BodySyntax body)
      : items_(items), typing_(typing), variables_(variables), body_(body) {}

  PendingAdvice advise(const ChangeError& change) const {
    const Variable& variable = typing_.variables[change.variable];
    const std::string_view name = items_.text(variable.name.symbol);
    const Binder binder = binderOf(change.variable);
    Edits atArgument;
    if (change.argument != nullptr) atArgument = {Edit::before(change.argument->span, "&mut ")};
    const std::string plainFix =
        change.argument == nullptr ? fmt::format("declare `{}` as `mut`", name)
        : variable.isMutable
            ? "write `&mut` before it"
            : fmt::format("write `&mut` before it, and declare `{}` as `mut`", name);
    PendingAdvice advice{change.error, variable.name.span};
    advice.ifRead = {{plainFix, joined(makeMutable(change.variable, binder), atArgument)}};

    if (binder.kind == Binder::Kind::Repl) {
      if (!variable.isMutable)
        advice.ifRead = {{plainFix + fmt::format(", as in `let mut {0} = {0};`", name)}};
      change.error->suggestions = advice.ifLost = advice.ifRead;
      return advice;
    }
    // A REPL entry is all the name of its function, and later entries may read its variables.
    if (binder.kind == Binder::Kind::Let && body_.function != nullptr &&
        body_.function->name.span.contains(variable.name.span)) {
      change.error->suggestions = advice.ifLost = advice.ifRead;
      return advice;
    }

    const VariableId original = sourceOf(binder);
    const bool isCopy = !variable.isLent && (original || binder.kind != Binder::Kind::Let);
    if (!isCopy) {
      advice.ifLost = {{plainFix + ", but note that nothing reads this change"}};
      change.error->suggestions = advice.ifRead;
      return advice;
    }
    Suggestion onOriginal{howToReachOriginal(change.variable, binder)};
    if (const auto edits = lendSource(change.variable, binder)) {
      onOriginal.edits = joined(*edits, atArgument);
    } else if (original) {
      onOriginal.text +=
          fmt::format("; `{}` must then be no mere copy itself, and not be used while it is lent",
                      items_.text(typing_.variables[original].name.symbol));
    }
    const Suggestion onCopy{"to change only the copy, " + plainFix};
    advice.ifLost = {onOriginal};
    if (onOriginal.edits.empty())
      advice.ifLost.push_back({"`mut` alone would allow the change, but nothing would read it"});
    // In Rust, a pattern on a `&mut` reference binds references, so the original is likely meant.
    if (original && typing_.variables[original].isLent && binder.kind == Binder::Kind::Pattern &&
        stepBase(binder.source->withoutParens()) == nullptr) {
      advice.ifRead = {onOriginal, onCopy};
    }
    change.error->suggestions = {{onOriginal.text}, onCopy};
    return advice;
  }

 private:
  Binder binderOf(VariableId id) const {
    const Span name = typing_.variables[id].name.span;
    if (!body_.value.span.contains(name)) {
      // The REPL passes the variables of earlier entries as parameters without a written type.
      const auto parameters = body_.function->parameters;
      if (!parameters.empty() && parameters.front().type == nullptr) return {Binder::Kind::Repl};
      return ofParameters(Binder::Kind::Parameter, parameters);
    }
    std::vector<syntax::Node> nodes = syntax::nodesAround(&body_.value, name);
    // The nodes that the REPL puts around an entry have spans that can lead the search astray.
    const auto* found = std::get_if<const syntax::Pattern*>(&nodes.back());
    const auto* declared = found != nullptr ? typing_[**found].as<VariableId>() : nullptr;
    if (declared == nullptr || *declared != id) return {Binder::Kind::Repl};
    while (std::holds_alternative<const syntax::Pattern*>(nodes.back())) nodes.pop_back();
    const syntax::Expr* owner = syntax::exprIn(nodes.back());
    if (owner == nullptr) {
      return ofLet(id, *std::get<const syntax::Stmt*>(nodes.back()),
                   *syntax::exprIn(nodes[nodes.size() - 2])->as<syntax::BlockExpr>());
    }
    constexpr auto kPattern = Binder::Kind::Pattern;
    if (const auto* node = owner->as<syntax::ClosureExpr>())
      return ofParameters(Binder::Kind::ClosureParameter, node->parameters);
    if (const auto* node = owner->as<syntax::IfExpr>())
      return {kPattern, {node->pattern}, node->condition, "if let … =", {node->thenBlock->span}};
    if (const auto* node = owner->as<syntax::WhileExpr>())
      return {kPattern, {node->pattern}, node->condition, "while let … =", {node->body->span}};
    if (const auto* node = owner->as<syntax::ForExpr>()) {
      const ir::TypeId type = typing_[*node->source].type;
      const syntax::PatternList pair = keyAndValue(*node->pattern);
      if (items_.program.is(type, ir::KnownData::Map) && !pair.empty() &&
          pair[1]->span.contains(name)) {
        return {kPattern, {pair[1]}, node->source, "for … in", {node->body->span}};
      }
      if (items_.program.types.kind(type) != ir::TypeKind::Array)
        return {kPattern, {node->pattern}};
      return {kPattern, {node->pattern}, node->source, "for … in", {node->body->span}};
    }
    if (const auto* node = owner->as<syntax::MatchesExpr>()) return {kPattern, {node->pattern}};
    const auto& match = *owner->as<syntax::MatchExpr>();
    Binder binder{kPattern, {}, match.subject, "match"};
    for (const syntax::MatchArm& arm : match.arms) {
      binder.patterns.push_back(arm.pattern);
      if (!bindingsOf({&arm.pattern, 1}).empty()) binder.whileLent.push_back(arm.span);
      if (arm.guard != nullptr) binder.whileLent.push_back(arm.guard->span);
    }
    return binder;
  }

  static Binder ofParameters(Binder::Kind kind, std::span<const syntax::Parameter> parameters) {
    Binder binder{kind};
    for (const syntax::Parameter& parameter : parameters)
      binder.patterns.push_back(parameter.pattern);
    return binder;
  }

  Binder ofLet(VariableId id, const syntax::Stmt& statement, const syntax::BlockExpr& block) const {
    const auto& let = *statement.as<syntax::LetStmt>();
    if (let.pattern->as<syntax::NamePattern>() == nullptr || let.elseBlock != nullptr)
      return {Binder::Kind::Pattern, {let.pattern}};
    // The loan would last to the end of the last statement that uses the variable.
    const Span lastUse = variables_.placeOf(variables_.state(id).lastUseThroughLoans).span;
    const auto last = std::ranges::find_if(
        block.statements, [&](const syntax::Stmt& each) { return each.span.contains(lastUse); });
    const Span end = last != block.statements.end() ? last->span : block.tail->span;
    return {
        Binder::Kind::Let, {let.pattern}, let.value, "let … =", {{statement.span.end, end.end}}};
  }

  struct Binding {
    VariableId variable;
    const syntax::Pattern* pattern;
    bool canBeLent;  // No `@` binds it.
  };

  std::vector<Binding> bindingsOf(syntax::PatternList patterns) const {
    std::vector<Binding> bindings;
    const auto visit = [&](const auto& self, const syntax::Pattern& pattern) -> void {
      if (const auto* id = typing_[pattern].as<VariableId>()) {
        bindings.push_back(
            {*id, &pattern, pattern.as<syntax::NamePattern>()->subpattern == nullptr});
      }
      syntax::forEachChild(&pattern, [&](syntax::Node child) {
        if (const auto* part = std::get_if<const syntax::Pattern*>(&child)) self(self, **part);
      });
    };
    for (const syntax::Pattern* pattern : patterns) visit(visit, *pattern);
    return bindings;
  }

  // The variable at the start of the source, if that is a place.
  VariableId sourceOf(const Binder& binder) const {
    if (binder.source == nullptr) return {};
    const auto* id = typing_[placeRoot(*binder.source)].as<VariableId>();
    return id != nullptr ? *id : VariableId();
  }

  Edits makeMutable(VariableId id, const Binder& binder) const {
    const Variable& variable = typing_.variables[id];
    if (variable.isMutable) return {};
    if (id == typing_.receiver) return {Edit::before(variable.name.span, "mut ")};
    Edits edits;
    for (const Binding& binding : bindingsOf(binder.patterns)) {
      if (binding.variable == id) edits.push_back(Edit::before(binding.pattern->span, "mut "));
    }
    return edits;
  }

  // The edits that make the variable a `&mut` binding, if they are sure to leave a valid program.
  std::optional<Edits> lendSource(VariableId id, const Binder& binder) const {
    const VariableId original = sourceOf(binder);
    if (!original || typing_.variables[original].closureDepth != typing_.variables[id].closureDepth)
      return std::nullopt;
    Edits edits = {Edit::before(binder.source->span, "&mut ")};
    for (const auto& [variable, pattern, canBeLent] : bindingsOf(binder.patterns)) {
      const auto& name = *pattern->as<syntax::NamePattern>();
      // Another `mut` variable would begin to change the original too.
      if (!canBeLent || (name.isMut && variable != id)) return std::nullopt;
      if (name.isMut) edits.push_back({{pattern->span.begin, name.name.span.begin}, ""});
    }
    const UseId loan = variables_.useAt(placeRoot(*binder.source));
    for (const UseId use : variables_.overlapping(loan, loan, variables_.nextUse())) {
      const auto holdsUse = [&](Span span) { return span.contains(variables_.placeOf(use).span); };
      if (std::ranges::any_of(binder.whileLent, holdsUse)) return std::nullopt;
    }
    if (typing_.variables[original].isLent) return edits;

    const Binder outer = binderOf(original);
    if (outer.kind == Binder::Kind::Repl)
      return typing_.variables[original].isMutable ? std::optional(edits) : std::nullopt;
    const Span lastUse = variables_.placeOf(variables_.state(original).lastUse).span;
    const bool isUsedLater =
        std::ranges::all_of(binder.whileLent, [&](Span span) { return span.end <= lastUse.begin; });
    if (isUsedLater) return joined(edits, makeMutable(original, outer));
    const std::optional<Edits> further = lendSource(original, outer);
    return further ? std::optional(joined(edits, *further)) : std::nullopt;
  }

  std::string howToReachOriginal(VariableId id, const Binder& binder) const {
    const Variable& variable = typing_.variables[id];
    const std::string_view name = items_.text(variable.name.symbol);
    if (id == typing_.receiver) return "to change the caller's value, take `&mut self`";
    if (binder.kind == Binder::Kind::Parameter)
      return "to change the caller's value, make this a `&mut` parameter and lend the argument";
    if (!sourceOf(binder)) {
      return fmt::format(
          "`{}` is a copy; change the original through its place, such as `xs[i]` or `map[key]`",
          name);
    }
    return fmt::format("`{}` is a copy; to change the original, write `{} &mut {}`", name,
                       binder.keywords, items_.program.sources.text(binder.source->span));
  }

  const Items& items_;
  const Typing& typing_;
  const Variables& variables_;
  BodySyntax body_;
};

}  // namespace

void adviseOnChanges(const Items& items, Typing& typing, const Variables& variables,
                     BodySyntax body, std::span<const ChangeError> errors) {
  if (!items.diagnostics.isWorthAdvice()) return;
  const ChangeAdviser adviser(items, typing, variables, body);
  for (const ChangeError& error : errors) typing.pendingAdvice.push_back(adviser.advise(error));
}

}  // namespace sprout::sema
