#pragma once

#include <sstream>
#include <string>
#include <string_view>

#include <fmt/core.h>
#include <pugixml.hpp>

#include "difftest/support/text.h"

namespace sprout::difftest {

// An element of the JUnit file or the HTML page. Both are built as trees, and every text passes
// through `visible` and the serialiser's escaping, so nothing that a program prints becomes markup.
class Element {
 public:
  explicit Element(pugi::xml_node node) : node_(node) {}

  Element add(const char* tag, std::string_view cssClass = {}) const {
    const Element child(pugi::xml_node(node_).append_child(tag));
    return cssClass.empty() ? child : child.set("class", cssClass);
  }

  template <class Value>
  Element set(const char* name, const Value& value) const {
    pugi::xml_node(node_).append_attribute(name) = visible(fmt::format("{}", value)).c_str();
    return *this;
  }

  template <class Value>
  Element text(const Value& value) const {
    pugi::xml_node(node_)
        .append_child(pugi::node_pcdata)
        .set_value(visible(fmt::format("{}", value)).c_str());
    return *this;
  }

 private:
  pugi::xml_node node_;
};

inline std::string serialised(const pugi::xml_document& document, unsigned format) {
  std::ostringstream text;
  document.save(text, "  ", format, pugi::encoding_utf8);
  return std::move(text).str();
}

}  // namespace sprout::difftest
