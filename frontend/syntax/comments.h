#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sprout::syntax {

// The lines of a run of `///` comments, each without its slashes and one space. They are parts of
// `comments`, which is the text of an item's `doc`.
std::vector<std::string_view> documentationLines(std::string_view comments);
// Those lines as one text, which is Markdown.
std::string documentationText(std::string_view comments);

}  // namespace sprout::syntax
