#pragma once

#include <type_traits>
#include <utility>

namespace sprout::difftest::generate {

// Gives a variable another value until the end of the scope.
template <class Value>
class [[nodiscard]] Scoped {
 public:
  Scoped(Value& variable, std::type_identity_t<Value> value)
      : variable_(variable), saved_(std::exchange(variable, std::move(value))) {}
  Scoped(const Scoped&) = delete;
  ~Scoped() { variable_ = std::move(saved_); }

 private:
  Value& variable_;
  Value saved_;
};

}  // namespace sprout::difftest::generate
