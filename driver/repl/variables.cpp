#include "driver/repl/variables.h"

#include <algorithm>
#include <cctype>
#include <set>

namespace sprout::driver {
namespace {

// Every entry is given the latest few, so that a misspelt name can get advice.
constexpr std::size_t kAlwaysInScope = 16;

bool isInName(unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80; }

}  // namespace

std::vector<snippet::Variable> Variables::all() const {
  std::vector<snippet::Variable> variables;
  for (const auto& [position, stored] : byPosition_) variables.push_back(stored.variable);
  return variables;
}

std::vector<snippet::Variable> Variables::neededBy(std::string_view entry) const {
  std::set<SourceOffset> needed;
  for (auto latest = byPosition_.rbegin();
       latest != byPosition_.rend() && needed.size() < kAlwaysInScope; ++latest) {
    needed.insert(latest->first);
  }
  // Any word counts, because a format string may name a variable too.
  for (const char* next = entry.begin(); next != entry.end();) {
    const char* word = std::find_if(next, entry.end(), isInName);
    next = std::find_if_not(word, entry.end(), isInName);
    const auto found = positions_.find(std::string_view(word, next));
    if (found != positions_.end()) needed.insert(found->second);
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
