#pragma once

#include <memory>
#include <string>
#include <vector>

#include "difftest/reduce/reducer.h"
#include "frontend/compiler.h"
#include "frontend/sema/check/typing.h"
#include "frontend/syntax/tree/tree.h"

namespace sprout::difftest {

// One version of the program that is being reduced, with its syntax tree, types and errors.
class Document : sema::Observer {
 public:
  Document(std::string source, const FileReader& readModule,
           Properties properties = Properties::Protected);

  struct Error {
    Diag kind;
    std::size_t position;  // In the root file.
    std::string message;
  };
  std::vector<Error> errors() const;

  ir::Program& program() const { return compiler_->program(); }
  const SourceFile& file() const { return program().sources.file(root_); }
  std::string_view text(Span span) const { return program().sources.text(span); }
  std::string_view text(syntax::Name name) const { return program().symbols.text(name.symbol); }

  // Every node of the root file, parents first, that may be edited: not what is inside a protected
  // property, nor a variable inside a format string, which is no expression to the eye.
  const std::vector<syntax::Node>& nodes();
  // What the protected properties can lose and still hold. `nodes` must have been called.
  const std::vector<Span>& sparePartsOfProperties() const { return sparePartsOfProperties_; }
  // Calls `visit(node, parts)` for each of those that is of this kind: a `syntax::CallExpr`, say.
  template <class Family, class Kind, class Visit>
  void forEach(const Visit& visit) {
    for (const syntax::Node node : nodes()) {
      const auto* member = std::get_if<const Family*>(&node);
      if (const Kind* parts = member != nullptr ? (*member)->template as<Kind>() : nullptr)
        visit(**member, *parts);
    }
  }

  // Empty for a node in a body that could not be checked.
  sema::TypedNode typed(const syntax::Expr& expr) const { return lookUp(&expr); }
  sema::TypedNode typed(const syntax::Pattern& pattern) const { return lookUp(&pattern); }
  // The mentions of the variable that this pattern declares.
  std::vector<const syntax::Expr*> usesOf(const syntax::NamePattern& pattern) const;
  bool isEditable(const syntax::Expr& expr) const { return editable_.contains(&expr); }

  // The span of an element of a list, with the comma after it.
  Span withComma(Span element) const;
  // From the bracket before `first` to the one after `last`.
  Span withBrackets(Span first, Span last) const;

 private:
  void parsed(FileId file, syntax::ItemList items) override;
  void checked(const syntax::Body& body, const sema::Typing& typing) override;
  void record(syntax::Node node, const sema::Typing& typing);
  void collect(syntax::Node node, Span formatLiteral);
  void collectSpareParts(syntax::Node node, bool isInCases);
  sema::TypedNode lookUp(const void* node) const;

  Properties properties_;
  std::unique_ptr<Compiler> compiler_;
  FileId root_;
  syntax::ItemList items_;
  std::vector<std::pair<const syntax::Body*, sema::Typing>> bodies_;

  // Worked out by `nodes`, which most documents are never asked for.
  std::vector<syntax::Node> nodes_;
  std::vector<Span> sparePartsOfProperties_;
  HashSet<const syntax::Expr*> editable_;
  HashMap<const void*, sema::TypedNode> typed_;
  HashMap<SourceOffset, std::vector<const syntax::Expr*>> uses_;  // By the declaration's name.
};

}  // namespace sprout::difftest
