#pragma once

// Turns what the frontend knows about one program into the protocol's values, in the forms that
// the editor understands.

#include <map>
#include <span>
#include <string>

#include "driver/lsp/line_index.h"
#include "driver/lsp/query/completion.h"
#include "driver/lsp/query/outline.h"
#include "driver/lsp/workspace.h"

namespace sprout::driver::lsp {

class Translator {
 public:
  Translator(const Workspace& workspace, const ClientCapabilities& client,
             const query::Analysis& analysis)
      : workspace_(workspace), client_(client), analysis_(analysis) {}

  // A library is in no file that an editor could open.
  bool canShow(Span span) const { return analysis_.fileOf(span) != nullptr; }
  std::string uriOf(FileId file) const;
  std::string uriOf(Span span) const;

  SourceOffset offsetOf(FileId file, const Json& position);
  Json range(Span span);
  Json location(Span span);
  Json textEdit(const Edit& edit);
  // A list of text edits for each URI.
  Json changes(std::span<const Edit> edits);
  // One that is in no file of the program stands at the top of the root file.
  Json diagnostic(const Diagnostic& diagnostic);
  Json completionItem(const query::Completion& completion) const;
  Json symbols(std::span<const query::OutlineEntry> entries);
  void addFlatSymbols(std::span<const query::OutlineEntry> entries, const std::string& container,
                      Json& symbols);

 private:
  const LineIndex& linesOf(FileId file);

  const Workspace& workspace_;
  const ClientCapabilities& client_;
  const query::Analysis& analysis_;
  std::map<std::string, LineIndex> lines_;
};

}  // namespace sprout::driver::lsp
