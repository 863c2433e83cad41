#include "driver/repl/variables.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "frontend/base/diagnostics/spelling.h"

namespace sprout::driver {
namespace {

// How many of the latest variables a word is compared with, in case it is a misspelling.
constexpr std::size_t kMostCompared = 100;

bool isInName(unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80; }

}  // namespace

std::vector<snippet::Variable> Variables::all() const {
  std::vector<snippet::Variable> variables;
  variables.reserve(byPosition_.size());
  for (const auto& [position, stored] : byPosition_) variables.push_back(stored.variable);
  return variables;
}

std::vector<snippet::Variable> Variables::neededBy(std::string_view entry) const {
  std::vector<std::string_view> latest;
  for (auto each = byPosition_.rbegin();
       each != byPosition_.rend() && latest.size() < kMostCompared; ++each) {
    latest.push_back(program_.symbols.text(each->second.variable.name));
  }
  std::set<SourceOffset> needed;
  // Any word counts, because a format string may name a variable too.
  for (const char* next = entry.begin(); next != entry.end();) {
    const char* word = std::find_if(next, entry.end(), isInName);
    next = std::find_if_not(word, entry.end(), isInName);
    const std::string_view name(word, next);
    // The checker can advise a variable only if it is in scope.
    const auto meant = positions_.contains(name) ? name : closestName(name, latest);
    if (meant) needed.insert(positions_.at(*meant));
  }
  std::vector<snippet::Variable> variables;
  variables.reserve(needed.size());
  for (const SourceOffset position : needed) variables.push_back(byPosition_.at(position).variable);
  return variables;
}

std::span<std::byte> Variables::field(std::byte* tuple, ir::TypeId type, std::size_t index) const {
  const ir::FieldLayout layout = layouts_.of(type).variants.front().fields[index];
  return {tuple + layout.offset, layouts_.of(layout.type).size};
}

void Variables::moveInto(std::byte* tuple, std::span<const snippet::Variable> variables) {
  const ir::TypeId type = snippet::tupleOf(program_, variables);
  for (std::size_t index = 0; index < variables.size(); ++index) {
    const auto stored = byPosition_.extract(variables[index].span.begin);
    positions_.erase(program_.symbols.text(variables[index].name));
    std::ranges::copy(stored.mapped().bytes, field(tuple, type, index).begin());
  }
}

void Variables::moveFrom(std::byte* tuple, std::span<const snippet::Variable> variables) {
  const ir::TypeId type = snippet::tupleOf(program_, variables);
  for (std::size_t index = 0; index < variables.size(); ++index) {
    const snippet::Variable& variable = variables[index];
    const std::span<std::byte> value = field(tuple, type, index);
    byPosition_[variable.span.begin] = {variable, {value.begin(), value.end()}};
    positions_[program_.symbols.text(variable.name)] = variable.span.begin;
    std::ranges::fill(value, std::byte{});
  }
}

}  // namespace sprout::driver
