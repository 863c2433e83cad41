#include "frontend/check/variables.h"

#include <algorithm>
#include <utility>

namespace sprout::sema {

VariableId Variables::declare(const Variable& variable) {
  const VariableId id = typing_.variables.add(variable);
  states_.add({.shadowed = std::exchange(byName_[variable.name.symbol], id)});
  inScope_.push_back(id);
  return id;
}

VariableId Variables::find(Symbol name) const {
  const auto found = byName_.find(name);
  return found == byName_.end() ? VariableId() : found->second;
}

void Variables::leaveScope(std::size_t mark) {
  for (; inScope_.size() > mark; inScope_.pop_back()) {
    byName_[typing_.variables[inScope_.back()].name.symbol] = states_[inScope_.back()].shadowed;
  }
}

std::vector<std::string_view> Variables::namesInScope(const SymbolTable& symbols) const {
  std::vector<std::string_view> names;
  names.reserve(inScope_.size());
  for (const VariableId id : inScope_)
    names.push_back(symbols.text(typing_.variables[id].name.symbol));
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
