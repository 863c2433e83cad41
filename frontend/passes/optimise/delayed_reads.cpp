#include "frontend/passes/optimise/delayed_reads.h"

#include "frontend/ir/places.h"
#include "frontend/ir/queries.h"
#include "frontend/passes/hoist.h"

namespace sprout::ir {
namespace {

bool readsPartOf(const Expr& expr, const FieldPath& path) {
  bool found = isPlace(expr) && FieldPath(expr).overlaps(path);
  const auto search = [&](const Expr* child) { found = found || readsPartOf(*child, path); };
  isPlace(expr) ? forEachIndex(expr, search) : forEachChild(expr, search);
  return found;
}

// How many arguments must be evaluated before the one at `position` can be the last to read its
// place. Zero if it already is.
std::size_t argumentsToWaitFor(ExprList arguments, std::size_t position) {
  const FieldPath path(*arguments[position]);
  for (std::size_t end = arguments.size(); end > position + 1; --end) {
    if (!arguments[end - 1]->is<Lend>() && readsPartOf(*arguments[end - 1], path)) return end;
  }
  return 0;
}

bool isFieldPlace(const Expr& expr) { return isPlace(expr) && !hasIndex(expr); }

// In normal form no operand changes a place that an earlier one reads, so such a read can wait.
void evaluateFirst(Builder builder, Expr& call, std::size_t count) {
  const ExprList arguments = call.as<Call>()->arguments;
  SmallVector<Expr*> lets;
  for (std::size_t i = 0; i < count; ++i) {
    const bool canWait = i + 1 < count && isFieldPlace(*arguments[i]);
    if (!canWait && !arguments[i]->is<Lend>()) lets.add(hoist(builder, arguments[i]));
  }
  call = *builder.block(lets, builder.make(call.type, call.node));
}

}  // namespace

void delayReads(Program& program, Layouts& layouts, Body& body,
                const std::function<bool(const Call&, std::size_t)>& borrowsArgument) {
  // Only a variable that is assigned to can get its value back.
  HashSet<LocalId> assigned;
  std::vector<Expr*> calls;
  forEachNode(*body.root, [&](Expr& expr) {
    if (const auto* assign = expr.as<Assign>();
        assign && !layouts.of(assign->value->type).isTrivial) {
      assigned.insert(localOf(*assign->place));
    }
    if (expr.is<Call>()) calls.push_back(&expr);
  });
  if (assigned.empty()) return;
  for (Expr* expr : calls) {
    const Call& call = *expr->as<Call>();
    std::size_t count = 0;
    for (std::size_t i = 0; i + 1 < call.arguments.size(); ++i) {
      const Expr& argument = *call.arguments[i];
      if (!isFieldPlace(argument) || !assigned.contains(localOf(argument))) continue;
      if (layouts.of(argument.type).isTrivial || borrowsArgument(call, i)) continue;
      count = std::max(count, argumentsToWaitFor(call.arguments, i));
    }
    if (count != 0) evaluateFirst({program, body, expr->span}, *expr, count);
  }
}

}  // namespace sprout::ir
