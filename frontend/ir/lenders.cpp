#include "frontend/ir/lenders.h"

#include <algorithm>

#include "frontend/ir/places.h"

namespace sprout::ir {

Lenders::Lenders(const Body& body) : body_(body) {
  const auto isAlias = [](const Local& local) { return local.storage != Storage::Owned; };
  const auto onEntry = std::ranges::count_if(
      body.parameters, [&](LocalId parameter) { return isAlias(body.locals[parameter]); });
  if (std::cmp_equal(std::ranges::count_if(body.locals, isAlias), onEntry + body.captures.size())) {
    return;
  }
  lenders_ = IdVector<LocalId, std::vector<LocalId>>(body.locals.size());
  find(*body.root);
}

void Lenders::find(const Expr& expr) {
  if (const auto* let = expr.as<Let>()) {
    link(let->local, let->value);
  } else if (const auto* assign = expr.as<Assign>(); assign && assign->place->is<Read>()) {
    const LocalId local = localOf(*assign->place);
    if (body_.locals[local].storage == Storage::Borrowed) link(local, assign->value);
  } else if (const auto* match = expr.as<Match>()) {
    for (const Arm& arm : match->arms) findInPattern(*arm.pattern, match->subject);
  }
  forEachChild(expr, [this](const Expr* child) { find(*child); });
}

void Lenders::findInPattern(const Pattern& pattern, const Expr* subject) {
  if (const auto* binding = pattern.as<BindingPattern>()) link(binding->local, subject);
  const auto* views = pattern.as<VariantPattern>() != nullptr ? subject->as<Construct>() : nullptr;
  std::size_t position = 0;
  forEachChild(pattern, [&](const Pattern* part) {
    findInPattern(*part, views != nullptr ? views->fields[position++] : subject);
  });
}

void Lenders::link(LocalId borrower, const Expr* source) {
  if (body_.locals[borrower].storage == Storage::Owned) return;
  const auto* lend = source->as<Lend>();
  const LocalId direct = localOf(lend != nullptr ? *lend->place : *source);
  if (!direct || direct == borrower) return;
  std::vector<LocalId>& lenders = lenders_[borrower];
  forEachSource(direct, [&](LocalId lender) {
    if (std::ranges::find(lenders, lender) == lenders.end()) lenders.push_back(lender);
  });
}

}  // namespace sprout::ir
