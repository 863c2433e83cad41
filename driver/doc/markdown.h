#pragma once

// Documentation comments are CommonMark.

#include <string>
#include <string_view>
#include <vector>

namespace sprout::driver {

// As XHTML, in which raw HTML has become text and an image a link.
std::string markdownAsHtml(std::string_view markdown);

// A fenced block with no language, or with `sprout`.
struct CodeExample {
  std::size_t fenceLine;  // From 0.
  std::vector<std::string> lines;
};

std::vector<CodeExample> findExamples(std::string_view markdown);

}  // namespace sprout::driver
