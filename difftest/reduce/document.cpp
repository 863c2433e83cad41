#include "difftest/reduce/document.h"

#include "difftest/generate/model/property_names.h"
#include "difftest/support/embedded_library.h"
#include "frontend/base/support/internal_error.h"

namespace sprout::difftest {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";

}  // namespace

Document::Document(std::string source, const FileReader& readModule, Properties properties)
    : properties_(properties) {
  CompilerOptions options = optionsForOneFile();
  if (readModule) options.readFile = readModule;
  options.observer = this;
  compiler_ = std::make_unique<Compiler>(std::move(options));
  try {
    compiler_->check("main.spr", std::move(source));
  } catch (const InternalError&) {  // NOLINT(bugprone-empty-catch)
    // That may be the very failure that is being reduced.
  }
}

void Document::parsed(FileId file, syntax::ItemList items) {
  if (root_) return;
  root_ = file;
  items_ = items;
}

void Document::checked(const syntax::Body& body, const sema::Typing& typing) {
  bodies_.emplace_back(&body, typing);
}

std::vector<Document::Error> Document::errors() const {
  std::vector<Error> result;
  for (const Diagnostic* each : compiler_->diagnostics().sorted()) {
    if (severityOf(each->kind) != Severity::Error) continue;
    result.push_back({each->kind, each->span.begin - file().start, each->message});
  }
  return result;
}

const std::vector<syntax::Node>& Document::nodes() {
  if (!nodes_.empty()) return nodes_;
  for (const auto& [body, typing] : bodies_) record(body->value, typing);
  for (const syntax::Item* item : items_) collect(item, {});
  return nodes_;
}

void Document::record(syntax::Node node, const sema::Typing& typing) {
  if (std::holds_alternative<const syntax::Item*>(node)) return;
  if (const auto* pattern = std::get_if<const syntax::Pattern*>(&node))
    typed_[*pattern] = typing[**pattern];
  if (const auto* expr = std::get_if<const syntax::Expr*>(&node)) {
    typed_[*expr] = typing[**expr];
    if (const auto* variable = typing[**expr].as<sema::VariableId>()) {
      uses_[typing.variables[*variable].name.span.begin].push_back(*expr);
    }
  }
  syntax::forEachChild(node, [&](syntax::Node child) { record(child, typing); });
}

void Document::collect(syntax::Node node, Span formatLiteral) {
  if (formatLiteral.contains(syntax::spanOf(node))) return;
  nodes_.push_back(node);
  if (const auto* item = std::get_if<const syntax::Item*>(&node)) {
    const auto* function = (*item)->as<syntax::FunctionItem>();
    if (function != nullptr && properties_ == Properties::Protected &&
        namesProperty(text(function->name)))
      return syntax::forEachChild(node,
                                  [&](syntax::Node child) { collectSpareParts(child, false); });
  }
  if (const auto* expr = std::get_if<const syntax::Expr*>(&node)) {
    editable_.insert(*expr);
    const auto* macro = (*expr)->as<syntax::MacroExpr>();
    if (macro != nullptr && macro->format != nullptr) formatLiteral = macro->format->span;
  }
  syntax::forEachChild(node, [&](syntax::Node child) { collect(child, formatLiteral); });
}

void Document::collectSpareParts(syntax::Node node, bool isInCases) {
  const Span span = syntax::spanOf(node);
  const auto* expr = std::get_if<const syntax::Expr*>(&node);
  if (const auto* rows =
          isInCases && expr != nullptr ? (*expr)->as<syntax::ArrayExpr>() : nullptr) {
    for (const syntax::Expr* row : rows->elements)
      sparePartsOfProperties_.push_back(withComma(row->span));
    return;
  }
  if (std::holds_alternative<const syntax::Stmt*>(node)) {
    const std::string_view statement = text(span);
    isInCases = statement.starts_with("let cases:") || statement.starts_with("const cases:");
    if (startsWithPropertyCheck(statement) || statement.starts_with("const "))
      sparePartsOfProperties_.push_back(span);
  }
  syntax::forEachChild(node, [&](syntax::Node child) { collectSpareParts(child, isInCases); });
}

sema::TypedNode Document::lookUp(const void* node) const {
  const auto found = typed_.find(node);
  return found != typed_.end() ? found->second : sema::TypedNode();
}

std::vector<const syntax::Expr*> Document::usesOf(const syntax::NamePattern& pattern) const {
  const auto found = uses_.find(pattern.name.span.begin);
  return found != uses_.end() ? found->second : std::vector<const syntax::Expr*>();
}

Span Document::withComma(Span element) const {
  const SourceFile& source = file();
  const std::size_t next = source.text.find_first_not_of(kBlanks, element.end - source.start);
  if (next != std::string_view::npos && source.text[next] == ',')
    element.end = source.start + next + 1;
  return element;
}

Span Document::withBrackets(Span first, Span last) const {
  const SourceFile& source = file();
  const std::size_t open = source.text.find_last_not_of(kBlanks, first.begin - source.start - 1);
  const std::size_t close =
      source.text.find_first_not_of(kBlanks, withComma(last).end - source.start);
  const std::size_t begin = source.text.substr(0, open).ends_with("::") ? open - 2 : open;
  return {static_cast<SourceOffset>(source.start + begin),
          static_cast<SourceOffset>(source.start + close + 1)};
}

}  // namespace sprout::difftest
