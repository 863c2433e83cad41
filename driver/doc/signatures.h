#pragma once

// Shows source text on one line, with a link on each type and trait that the site has.

#include <map>

#include "driver/doc/catalogue.h"
#include "frontend/syntax/lex/token.h"
#include "host/markup/element.h"

namespace sprout::driver::doc {

class Signatures {
 public:
  Signatures(sema::Items& items, const Catalogue& catalogue)
      : items_(items), catalogue_(catalogue) {}

  void addText(host::Element code, Span span, ir::ModuleId module);
  // Up to its body, its fields or its value.
  void addHead(host::Element code, const Written& written);

 private:
  using Tokens = std::span<const syntax::Token>;

  Tokens tokensIn(Span span);
  void addTokens(host::Element code, Tokens tokens, ir::ModuleId module);

  sema::Items& items_;
  const Catalogue& catalogue_;
  std::map<FileId, std::vector<syntax::Token>> tokens_;
};

}  // namespace sprout::driver::doc
