#pragma once

#include <string>
#include <string_view>

#include <fmt/core.h>
#include <pugixml.hpp>

#include "host/markup/visible.h"

namespace sprout::host {

// An element of a JUnit file or an HTML page. Both are built as trees, and every text passes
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

  // Adds elements that a library has written as XHTML.
  void addMarkup(const std::string& markup) const;

 private:
  pugi::xml_node node_;
};

std::string xmlText(const pugi::xml_document& document);
// It starts with the doctype.
std::string htmlText(const pugi::xml_document& document);

}  // namespace sprout::host
