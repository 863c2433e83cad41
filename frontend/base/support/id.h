#pragma once

#include <cassert>
#include <compare>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "frontend/base/support/large_pages.h"

namespace sprout {

// An index into one table. The tag keeps ids of different tables apart; the default is "none".
template <class Tag>
struct Id {
  static constexpr std::uint32_t kNone = UINT32_MAX;

  std::uint32_t index = kNone;

  constexpr Id() = default;
  constexpr explicit Id(std::size_t position) : index(static_cast<std::uint32_t>(position)) {}

  constexpr explicit operator bool() const { return index != kNone; }
  constexpr auto operator<=>(const Id&) const = default;
};

// The ids of a table, in order: `for (LocalId id : locals.ids())`.
template <class Key>
struct IdRange {
  struct Iterator {
    Key id;
    Key operator*() const { return id; }
    void operator++() { ++id.index; }
    bool operator==(const Iterator&) const = default;
  };
  std::size_t count;
  Iterator begin() const { return {Key(0)}; }
  Iterator end() const { return {Key(count)}; }
};

// A table indexed by `Key`. With a std::deque for `Storage`, references survive `add`.
template <class Key, class Value, class Storage = std::vector<Value, TableAllocator<Value>>>
class IdVector {
 public:
  IdVector() = default;
  explicit IdVector(std::size_t count, const Value& value = {}) : values_(count, value) {}

  Key add(Value value) {
    values_.push_back(std::move(value));
    return Key(values_.size() - 1);
  }
  decltype(auto) operator[](Key id) {
    assert(id.index < values_.size());
    return values_[id.index];
  }
  decltype(auto) operator[](Key id) const {
    assert(id.index < values_.size());
    return values_[id.index];
  }
  // For side tables, which grow as they are asked about newer ids.
  decltype(auto) grownTo(Key id) {
    if (id.index >= values_.size()) values_.resize(id.index + 1);
    return values_[id.index];
  }

  std::size_t size() const { return values_.size(); }
  void clear() { values_.clear(); }
  void reserve(std::size_t count) { values_.reserve(count); }
  IdRange<Key> ids() const { return {values_.size()}; }
  auto begin() { return values_.begin(); }
  auto end() { return values_.end(); }
  auto begin() const { return values_.begin(); }
  auto end() const { return values_.end(); }

 private:
  Storage values_;
};

}  // namespace sprout

template <class Tag>
struct std::hash<sprout::Id<Tag>> {
  std::size_t operator()(sprout::Id<Tag> id) const { return id.index; }
};
