#include "frontend/syntax/comments.h"

namespace sprout::syntax {

std::vector<std::string_view> documentationLines(std::string_view comments) {
  constexpr std::string_view kMark = "///";
  std::vector<std::string_view> lines;
  for (std::size_t mark = 0; (mark = comments.find(kMark)) != std::string_view::npos;) {
    comments.remove_prefix(mark + kMark.size());
    const std::string_view line = comments.substr(0, comments.find_first_of("\r\n"));
    lines.push_back(line.substr(line.starts_with(' ') ? 1 : 0));
    comments.remove_prefix(line.size());
  }
  return lines;
}

std::string documentationText(std::string_view comments) {
  std::string text;
  for (const std::string_view line : documentationLines(comments)) text.append(line) += '\n';
  return text;
}

}  // namespace sprout::syntax
