#pragma once

#include <string_view>

namespace sprout::twin {

// The crate in prelude/ as one text, which ends every twin. The program knows it as `rt`.
std::string_view preludeText();

// Whether the prelude uses this identifier. The library may have a name that the prelude lacks.
bool preludeMentions(std::string_view name);

}  // namespace sprout::twin
