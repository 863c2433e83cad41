#include "driver/doc/markdown.h"

#include <cstdlib>
#include <memory>
#include <sstream>

#include <cmark.h>

namespace sprout::driver {
namespace {

class MarkdownTree {
 public:
  explicit MarkdownTree(std::string_view text)
      : root_(cmark_parse_document(text.data(), text.size(), CMARK_OPT_DEFAULT), cmark_node_free) {}

  std::vector<cmark_node*> nodesOf(cmark_node_type type) const {
    std::vector<cmark_node*> nodes;
    const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> walk(cmark_iter_new(root_.get()),
                                                                  cmark_iter_free);
    for (cmark_event_type event{}; (event = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;) {
      cmark_node* node = cmark_iter_get_node(walk.get());
      if (event == CMARK_EVENT_ENTER && cmark_node_get_type(node) == type) nodes.push_back(node);
    }
    return nodes;
  }

  // cmark itself empties a link to a script.
  std::string html() const {
    const std::unique_ptr<char, void (*)(void*)> text(
        cmark_render_html(root_.get(), CMARK_OPT_DEFAULT), std::free);
    return text.get();
  }

 private:
  std::unique_ptr<cmark_node, void (*)(cmark_node*)> root_;
};

cmark_node* textOfNode(cmark_node* node) {
  cmark_node* text = cmark_node_new(CMARK_NODE_TEXT);
  cmark_node_set_literal(text, cmark_node_get_literal(node));
  return text;
}

void replaceNode(cmark_node* node, cmark_node* replacement) {
  cmark_node_replace(node, replacement);
  cmark_node_free(node);
}

std::vector<std::string> linesOf(std::string_view text) {
  std::vector<std::string> lines;
  std::istringstream stream{std::string(text)};
  for (std::string line; getline(stream, line);) lines.push_back(line);
  return lines;
}

}  // namespace

std::string markdownAsHtml(std::string_view markdown) {
  const MarkdownTree tree(markdown);
  for (cmark_node* node : tree.nodesOf(CMARK_NODE_HTML_INLINE)) replaceNode(node, textOfNode(node));
  for (cmark_node* node : tree.nodesOf(CMARK_NODE_HTML_BLOCK)) {
    cmark_node* paragraph = cmark_node_new(CMARK_NODE_PARAGRAPH);
    cmark_node_append_child(paragraph, textOfNode(node));
    replaceNode(node, paragraph);
  }
  // A page loads nothing from elsewhere.
  for (cmark_node* node : tree.nodesOf(CMARK_NODE_IMAGE)) {
    cmark_node* link = cmark_node_new(CMARK_NODE_LINK);
    cmark_node_set_url(link, cmark_node_get_url(node));
    while (cmark_node* child = cmark_node_first_child(node)) cmark_node_append_child(link, child);
    replaceNode(node, link);
  }
  return tree.html();
}

std::vector<CodeExample> findExamples(std::string_view markdown) {
  const MarkdownTree tree(markdown);
  const std::vector<std::string> lines = linesOf(markdown);
  std::vector<CodeExample> examples;
  for (cmark_node* node : tree.nodesOf(CMARK_NODE_CODE_BLOCK)) {
    const std::string_view language = cmark_node_get_fence_info(node);
    const std::size_t first = cmark_node_get_start_line(node) - 1;
    // Only its first line tells a fenced block from an indented one.
    const bool isFenced = lines[first].find("```") != std::string::npos ||
                          lines[first].find("~~~") != std::string::npos;
    if (isFenced && (language.empty() || language == "sprout"))
      examples.push_back({first, linesOf(cmark_node_get_literal(node))});
  }
  return examples;
}

}  // namespace sprout::driver
