#pragma once

// What a documentation site holds: a page for each public module, type and trait, under the
// shortest path that reaches it.

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "frontend/sema/resolve/items.h"

namespace sprout::driver::doc {

// An item, with the module that it is written in.
struct Written {
  const syntax::Item* item = nullptr;
  ir::ModuleId module;
};

struct Page;

struct Entry {
  std::string name;
  Written written;
  const Page* page = nullptr;  // If it has one of its own.
};

struct Page {
  std::string kind;  // Such as "struct".
  std::string path;
  std::string file;
  const Page* parent = nullptr;
  Written written;             // Unset for a package or a built-in type.
  std::vector<Entry> entries;  // Of a module, by name.
  std::vector<Written> impls;
};

class Catalogue {
 public:
  // The first root is the site's own, and its page is index.html.
  Catalogue(sema::Items& items, const std::vector<ir::ModuleId>& roots);

  const std::deque<Page>& pages() const { return pages_; }
  // Empty if it is not in the site.
  std::string addressOf(const sema::Meaning& meaning) const;

 private:
  void index(syntax::ItemList list, ir::ModuleId module);
  // The start of the name that defines it. 0 if no item does.
  SourceOffset keyOf(const sema::Meaning& meaning) const;
  void addEntries(Page& page, ir::ModuleId module,
                  std::deque<std::pair<Page*, ir::ModuleId>>& waiting);
  void addImpl(const ir::Impl& impl);
  Page& builtInPage(ir::TypeId type);

  sema::Items& items_;
  const ir::Program& program_;
  HashMap<SourceOffset, Written> written_;  // By the start of the name, or of the `impl`.
  std::deque<Page> pages_;
  HashMap<SourceOffset, Page*> pageOf_;
  HashMap<SourceOffset, std::string> addresses_;
  std::map<std::string, Page*> builtIn_;
};

}  // namespace sprout::driver::doc
