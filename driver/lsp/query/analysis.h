#pragma once

// One run of the compiler over a program, kept so that an editor can ask questions about it. The
// program may have any errors: even a body that the compiler skips is typed as far as possible.

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "frontend/compiler.h"
#include "frontend/sema/check/body_checker.h"

namespace sprout::driver::lsp::query {

struct Project {
  CompilerOptions options;                    // Its `readFile` supplies the root file too.
  std::function<void(Compiler&)> addImports;  // Libraries and extension types.
  std::vector<Crate> crates;                  // The root is the last.

  const std::string& root() const { return crates.back().path; }

  // The same, with other text for one file.
  Project with(std::string path, std::string text) const;
};

// What is known where a node stands. For an item, the scope is the one inside it.
struct NodeContext {
  sema::Scope scope;
  const sema::Typing* typing = nullptr;  // Inside a body.
};

class Analysis {
 public:
  explicit Analysis(Project project);

  const Project& project() const { return project_; }
  sema::Items& items() { return *items_; }
  ir::Program& program() { return compiler_.program(); }
  const SourceMap& sources() const { return sources_; }
  sema::Unifier& unifier() { return workspace_.unifier; }
  // What `sprout check` would say, except that `main` may be missing.
  std::span<const Diagnostic* const> diagnostics() const { return diagnostics_; }
  bool hasErrors() const { return hasErrors_; }

  using File = sema::ModuleFile;
  // Those of all its crates.
  std::span<const File> files() const { return files_; }
  const File* findFile(std::string_view path) const;
  // Null if the span is nowhere, or in a library.
  const File* fileOf(Span span) const;

  // Calls `visit` on each node of the program, before its children; false skips those. The unifier
  // belongs to the body that was entered last.
  using Visitor = std::function<bool(syntax::Node, const NodeContext&)>;
  void walk(const Visitor& visit);
  // What an item declares, given the scope inside it.
  std::optional<sema::Meaning> meaningOf(const syntax::Item& item, const sema::Scope& inside);
  // The scope at the top of one of `files()`.
  sema::Scope scopeOf(FileId file) const;

 private:
  void indexDefinitions();
  ir::ModuleId moduleNamed(syntax::Name name, ir::ModuleId parent);
  void walk(syntax::Node node, NodeContext place, const Visitor& visit);
  std::optional<sema::Typing> typeBody(const syntax::Item& item);
  std::optional<sema::Scope> scopeInside(const syntax::Item& item, const sema::Scope& outer);

  Project project_;
  Compiler compiler_;
  sema::Items* items_ = &compiler_.items();
  std::vector<File> files_;
  const SourceMap& sources_ = compiler_.program().sources;
  sema::BodyChecker::Workspace workspace_;
  std::vector<const Diagnostic*> diagnostics_;
  bool hasErrors_;

  // By the start of the name, or of the `impl`.
  HashMap<SourceOffset, ir::FunctionId> functions_;
  HashMap<SourceOffset, ir::ConstantId> constants_;
  HashMap<SourceOffset, ir::ImplId> impls_;
};

// Whether a cursor at `offset` touches the span.
inline bool touches(Span span, SourceOffset offset) { return span.contains({offset, offset}); }

}  // namespace sprout::driver::lsp::query
