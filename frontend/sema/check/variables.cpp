#include "frontend/sema/check/variables.h"

#include <algorithm>
#include <utility>

namespace sprout::sema {

Variables::Variables(Typing& typing, ByName& byName, const syntax::Body& body)
    : typing_(typing), byName_(byName) {
  const std::size_t most = body.patternCount + 1;
  typing_.variables.reserve(most);
  states_.reserve(most);
  inScope_.reserve(most);
  uses_.reserve(body.exprCount);
}

Variables::~Variables() { leaveScope(0); }

VariableId Variables::declare(const Variable& variable) {
  const VariableId id = typing_.variables.add(variable);
  states_.add({.shadowed = std::exchange(byName_.grownTo(variable.name.symbol), id)});
  inScope_.emplace_back(variable.name.symbol, id);
  return id;
}

VariableId Variables::find(Symbol name) const {
  return name.index < byName_.size() ? byName_[name] : VariableId();
}

void Variables::leaveScope(std::size_t mark) {
  for (; inScope_.size() > mark; inScope_.pop_back()) {
    const auto [name, id] = inScope_.back();
    byName_[name] = states_[id].shadowed;
  }
}

std::vector<std::string_view> Variables::namesInScope(const SymbolTable& symbols) const {
  std::vector<std::string_view> names;
  names.reserve(inScope_.size());
  for (const auto& [name, id] : inScope_) names.push_back(symbols.text(name));
  return names;
}

void Variables::logUse(VariableId id, const syntax::Expr& mention, bool isCaptured) {
  const UseId use = uses_.add({id, &mention, isCaptured});
  if (const UseId previous = std::exchange(states_[id].lastUse, use)) uses_[previous].next = use;
  for (; id; id = states_[id].lender) states_[id].lastUseThroughLoans = use;
}

void Variables::narrowLastUse(const syntax::Expr& field) {
  if (uses_.size() == 0) return;
  Use& last = uses_[UseId(uses_.size() - 1)];
  if (!last.isCaptured && last.place == stepBase(field)) last.place = &field;
}

std::vector<std::uint32_t> Variables::fieldPath(const Use& use) const {
  std::vector<std::uint32_t> path;
  for (const syntax::Expr* step = use.place; stepBase(*step) != nullptr; step = stepBase(*step)) {
    path.push_back(typing_[*step].as<FieldPosition>()->index);
  }
  std::ranges::reverse(path);
  return path;
}

UseId Variables::useAt(const syntax::Expr& mention) const {
  UseId use(0);
  while (&placeRoot(*uses_[use].place) != &mention) ++use.index;
  return use;
}

bool Variables::overlap(UseId first, UseId second) const {
  if (uses_[first].variable != uses_[second].variable) return false;
  const std::vector<std::uint32_t> left = fieldPath(uses_[first]);
  const std::vector<std::uint32_t> right = fieldPath(uses_[second]);
  const auto parting = std::ranges::mismatch(left, right);
  return parting.in1 == left.end() || parting.in2 == right.end();
}

std::vector<UseId> Variables::overlapping(UseId loan, UseId begin, UseId end) const {
  std::vector<UseId> result;
  for (UseId use = uses_[loan].next; use && use < end; use = uses_[use].next) {
    if (use >= begin && overlap(loan, use)) result.push_back(use);
  }
  return result;
}

}  // namespace sprout::sema
