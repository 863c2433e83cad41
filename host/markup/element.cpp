#include "host/markup/element.h"

#include <sstream>

#include <boost/algorithm/string/erase.hpp>

namespace sprout::host {
namespace {

std::string serialised(const pugi::xml_document& document, unsigned format) {
  std::ostringstream text;
  document.save(text, "  ", format, pugi::encoding_utf8);
  return std::move(text).str();
}

}  // namespace

void Element::addMarkup(const std::string& markup) const {
  const std::string text = visible(markup);
  pugi::xml_node(node_).append_buffer(text.data(), text.size(),
                                      pugi::parse_default | pugi::parse_ws_pcdata);
}

std::string xmlText(const pugi::xml_document& document) {
  return serialised(document, pugi::format_indent);
}

// HTML takes `<td/>` for a start tag, so empty elements are written in full; but some have no end
// tag. Any text that spells one has been escaped by now.
std::string htmlText(const pugi::xml_document& document) {
  std::string html = serialised(document, pugi::format_raw | pugi::format_no_declaration |
                                              pugi::format_no_empty_element_tags);
  for (const char* tag : {"</meta>", "</link>", "</input>", "</br>", "</hr>"})
    boost::erase_all(html, tag);
  return "<!DOCTYPE html>\n" + html + '\n';
}

}  // namespace sprout::host
