#include "driver/doc/site.h"

#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include "driver/compile/declared_name.h"
#include "driver/doc/assets.h"
#include "driver/doc/markdown.h"
#include "driver/doc/signatures.h"
#include "frontend/syntax/comments.h"

namespace sprout::driver::doc {
namespace {

using host::Element;

constexpr const char* kStyleFile = "style.css";

// A heading that appears with the first thing under it.
class Heading {
 public:
  Heading(Element parent, std::string_view title) : parent_(parent), title_(title) {}

  Element use() {
    if (!title_.empty()) parent_.add("h2").text(std::exchange(title_, {}));
    return parent_;
  }

 private:
  Element parent_;
  std::string_view title_;
};

class PageWriter {
 public:
  PageWriter(sema::Items& items, Signatures& signatures, const Page& page,
             nlohmann::json& searchIndex)
      : items_(items), signatures_(signatures), page_(page), searchIndex_(searchIndex) {}

  std::string write(const Catalogue& catalogue, const std::string& version) {
    searchIndex_.push_back({page_.path, page_.file});
    const Element html = Element(document_).add("html").set("lang", "en");
    addHead(html.add("head"));
    const Element body = html.add("body");
    const Element navigation = body.add("nav");
    addTrail(navigation.add("span"),
             page_.parent != nullptr ? *page_.parent : catalogue.pages().front());
    navigation.add("input")
        .set("id", "search-box")
        .set("type", "search")
        .set("placeholder", "Search")
        .set("aria-label", "Search");
    body.add("ul").set("id", "search-results");

    const Element main = body.add("main");
    main.add("h1")
        .text(page_.path + ' ')
        .add("small")
        .text(page_.kind + (version.empty() ? "" : ' ' + version));
    if (page_.written.item != nullptr) addDefinition(main);
    addEntries(main);
    addImpls(main);
    if (&page_ == &catalogue.pages().front()) addDependencies(main, catalogue);
    body.add("script").set("src", kSearchFile);
    return host::htmlText(document_);
  }

 private:
  void addHead(Element head) const {
    head.add("meta").set("charset", "utf-8");
    head.add("meta").set("name", "viewport").set("content", "width=device-width, initial-scale=1");
    head.add("title").text(page_.path);
    head.add("link").set("rel", "stylesheet").set("href", kStyleFile);
  }

  static void addTrail(Element trail, const Page& page) {
    if (page.parent != nullptr) addTrail(trail, *page.parent);
    if (page.parent != nullptr) trail.text("::");
    trail.add("a").set("href", page.file).text(page.path.substr(page.path.rfind(':') + 1));
  }

  std::string markdownOf(Span doc) const {
    return syntax::documentationText(items_.program.sources.text(doc));
  }

  void addComment(Element parent, Span doc) const {
    if (doc) parent.add("div", "comment").addMarkup(markdownAsHtml(markdownOf(doc)));
  }

  // Something that a link or a search can lead to.
  Element addSection(Element parent, std::string_view name) {
    const Element section = parent.add("section");
    if (!anchors_.emplace(name).second) return section;
    searchIndex_.push_back(
        {fmt::format("{}::{}", page_.path, name), fmt::format("{}#{}", page_.file, name)});
    return section.set("id", name);
  }

  void addItem(Element parent, const Written& written, std::string_view name) {
    const Element section = addSection(parent, name);
    signatures_.addHead(section.add("code", "signature"), written);
    addComment(section, written.item->doc);
  }

  void addMember(Element parent, const syntax::Item& member, ir::ModuleId module) {
    addItem(parent, {&member, module}, items_.text(declaredName(member).symbol));
  }

  void addPart(Element parent, std::string_view name, Span span, Span doc) {
    const Element section = addSection(parent, name);
    signatures_.addText(section.add("code", "signature"), span, page_.written.module);
    addComment(section, doc);
  }

  void addDefinition(Element main) {
    const syntax::Item& item = *page_.written.item;
    if (!item.as<syntax::ModuleItem>())
      signatures_.addHead(main.add("code", "signature"), page_.written);
    addComment(main, item.doc);
    if (const auto* record = item.as<syntax::StructItem>()) {
      Heading heading(main, "Fields");
      for (std::size_t i = 0; i < record->fields.list.size(); ++i) {
        const syntax::Field& field = record->fields.list[i];
        const std::string name =
            field.name ? std::string(items_.text(field.name.symbol)) : std::to_string(i);
        if (field.visibility == syntax::Visibility::Public)
          addPart(heading.use(), name, field.span, field.doc);
      }
    } else if (const auto* choice = item.as<syntax::EnumItem>()) {
      Heading heading(main, "Variants");
      for (const syntax::Variant& variant : choice->variants)
        addPart(heading.use(), items_.text(variant.name.symbol), variant.span, variant.doc);
    } else if (const auto* trait = item.as<syntax::TraitItem>()) {
      Heading heading(main, "Members");
      // In the standard library, a visibility hides a member from programs.
      for (const syntax::Item* member : trait->members) {
        if (member->visibility == syntax::Visibility::Private)
          addMember(heading.use(), *member, page_.written.module);
      }
    }
  }

  void addEntries(Element main) {
    constexpr std::pair<std::string_view, std::string_view> kGroups[] = {
        {"module", "Modules"},
        {"built-in type", "Built-in types"},
        {"struct", "Structs"},
        {"enum", "Enums"},
        {"trait", "Traits"}};
    for (const auto& [kind, title] : kGroups) {
      std::optional<Element> table;
      for (const Entry& entry : page_.entries) {
        if (entry.page == nullptr || entry.page->kind != kind) continue;
        if (!table) table = Heading(main, title).use().add("table");
        const Element row = table->add("tr");
        row.add("td").add("a").set("href", entry.page->file).text(entry.name);
        const std::string comment =
            entry.written.item != nullptr ? markdownOf(entry.written.item->doc) : "";
        row.add("td").addMarkup(markdownAsHtml(comment.substr(0, comment.find("\n\n"))));
      }
    }
    for (const bool areFunctions : {false, true}) {
      Heading heading(main, areFunctions ? "Functions" : "Constants and aliases");
      for (const Entry& entry : page_.entries) {
        if (entry.page == nullptr &&
            (entry.written.item->as<syntax::FunctionItem>() != nullptr) == areFunctions)
          addItem(heading.use(), entry.written, entry.name);
      }
    }
  }

  void addImpls(Element main) {
    Heading inherent(main, "Methods");
    for (const Written& impl : page_.impls) {
      const syntax::ImplItem& node = *impl.item->as<syntax::ImplItem>();
      std::optional<Element> section;
      for (const syntax::Item* member : node.members) {
        if (node.trait != nullptr || member->visibility != syntax::Visibility::Public) continue;
        if (!section) {
          section = inherent.use().add("section");
          signatures_.addHead(section->add("h3").add("code"), impl);
          addComment(*section, impl.item->doc);
        }
        addMember(*section, *member, impl.module);
      }
    }
    Heading ofTraits(main, "Impls");
    for (const Written& impl : page_.impls) {
      if (impl.item->as<syntax::ImplItem>()->trait == nullptr) continue;
      signatures_.addHead(ofTraits.use().add("code", "signature"), impl);
      addComment(main, impl.item->doc);
    }
  }

  void addDependencies(Element main, const Catalogue& catalogue) const {
    Heading heading(main, "Dependencies");
    for (const Page& other : catalogue.pages()) {
      if (other.parent == nullptr && &other != &page_)
        heading.use().add("div").add("a").set("href", other.file).text(other.path);
    }
  }

  sema::Items& items_;
  Signatures& signatures_;
  const Page& page_;
  nlohmann::json& searchIndex_;
  pugi::xml_document document_;
  std::set<std::string> anchors_;
};

}  // namespace

std::map<std::string, std::string> writeSite(sema::Items& items,
                                             const std::vector<DocumentedPackage>& packages) {
  std::vector<ir::ModuleId> roots;
  std::ranges::transform(packages, std::back_inserter(roots), &DocumentedPackage::root);
  const Catalogue catalogue(items, roots);
  Signatures signatures(items, catalogue);
  nlohmann::json searchIndex = nlohmann::json::array();
  std::map<std::string, std::string> files{{kStyleFile, std::string(kSiteStyle)}};
  auto package = packages.begin();
  for (const Page& page : catalogue.pages()) {
    files[page.file] = PageWriter(items, signatures, page, searchIndex)
                           .write(catalogue, page.parent == nullptr ? package++->version : "");
  }
  files[kSearchFile] = fmt::format("const entries = {};\n{}", searchIndex.dump(), kSearchScript);
  return files;
}

}  // namespace sprout::driver::doc
