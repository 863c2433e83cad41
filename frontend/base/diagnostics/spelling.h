#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace sprout {

// For "did you mean": the candidate that `written` is most likely a misspelling of, if any is
// close. The result does not depend on the order of the candidates.
std::optional<std::string_view> closestName(std::string_view written,
                                            std::span<const std::string_view> candidates);

// Whether Rust's standard library has an item, method or macro of this name. Whoever writes such a
// name has not misspelled it, and a name that is spelled alike means something else.
bool isRustName(std::string_view name);

}  // namespace sprout
