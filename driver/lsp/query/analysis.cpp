#include "driver/lsp/query/analysis.h"

#include <algorithm>

#include "driver/compile/declared_name.h"

namespace sprout::driver::lsp::query {
namespace {

ir::Generics genericsOf(const syntax::Generics& written, Arena& arena) {
  const auto parameters = arena.list<ir::TypeParameter>(written.parameters.size());
  std::ranges::transform(written.parameters, parameters.begin(),
                         [](const syntax::TypeParameter& each) {
                           return ir::TypeParameter{each.name.symbol, each.name.span};
                         });
  return parameters;
}

template <class Id>
Id idAt(const HashMap<SourceOffset, Id>& ids, Span span) {
  const auto found = ids.find(span.begin);
  return found != ids.end() ? found->second : Id();
}

}  // namespace

Project Project::with(std::string path, std::string text) const {
  Project changed = *this;
  changed.options.readFile = [others = options.readFile, path = std::move(path),
                              text = std::move(text)](const std::string& wanted) {
    return wanted == path ? FileContents{text} : others(wanted);
  };
  return changed;
}

Analysis::Analysis(Project project)
    : project_(std::move(project)),
      compiler_(project_.options),
      workspace_{sema::Unifier(compiler_.program())} {
  const std::size_t standardFiles = items_->files.size();
  project_.addImports(compiler_);
  for (const Crate& crate : project_.crates) {
    std::string text = project_.options.readFile(crate.path).text.value_or("");
    if (&crate != &project_.crates.back()) {
      compiler_.addCrate(crate, std::move(text));
    } else if (compiler_.check(crate, std::move(text))) {
      compiler_.prepareMain();
    }
  }
  files_.assign(items_->files.begin() + standardFiles, items_->files.end());
  indexDefinitions();
  // Questions may add diagnostics later, which nobody is to see.
  diagnostics_ = compiler_.diagnostics().sorted();
  std::erase_if(diagnostics_,
                [](const Diagnostic* each) { return each->kind == Diag::MissingMain; });
  hasErrors_ = std::ranges::any_of(diagnostics_, [](const Diagnostic* each) {
    return severityOf(each->kind) == Severity::Error;
  });
}

const Analysis::File* Analysis::findFile(std::string_view path) const {
  const auto found = std::ranges::find_if(
      files_, [&](const File& file) { return sources_.file(file.id).path == path; });
  return found != files_.end() ? &*found : nullptr;
}

const Analysis::File* Analysis::fileOf(Span span) const {
  if (!span) return nullptr;
  const auto found = std::ranges::find(files_, sources_.fileAt(span.begin), &File::id);
  return found != files_.end() ? &*found : nullptr;
}

void Analysis::indexDefinitions() {
  const ir::Program& all = program();
  for (const ir::FunctionId id : items_->functionSyntax.ids()) {
    if (items_->functionSyntax[id] != nullptr) functions_[all.functions[id].span.begin] = id;
  }
  for (const ir::ConstantId id : items_->constantSyntax.ids()) {
    constants_[all.constants[id].span.begin] = id;
  }
  for (const ir::ImplId id : all.impls.ids()) impls_.emplace(all.impls[id].span.begin, id);
}

// The parent stands in for a module that an error has hidden.
ir::ModuleId Analysis::moduleNamed(syntax::Name name, ir::ModuleId parent) {
  const auto binding = items_->names.findDefinition(parent, sema::Namespace::Types, name.symbol);
  const auto* module = binding ? std::get_if<ir::ModuleId>(&binding->meaning) : nullptr;
  return module != nullptr ? *module : parent;
}

sema::Scope Analysis::scopeOf(FileId file) const {
  return {std::ranges::find(files_, file, &File::id)->module};
}

void Analysis::walk(const Visitor& visit) {
  for (const File& file : files_) {
    const NodeContext top{scopeOf(file.id)};
    for (const syntax::Item* item : file.items) walk(item, top, visit);
  }
}

void Analysis::walk(syntax::Node node, NodeContext place, const Visitor& visit) {
  const auto* item = std::get_if<const syntax::Item*>(&node);
  if (item != nullptr) {
    // An item that the compiler dropped, as a duplicate say, has no names to look up.
    const std::optional<sema::Scope> inside = scopeInside(**item, place.scope);
    if (!inside) return;
    place = {*inside};
  } else if (const auto* expr = std::get_if<const syntax::Expr*>(&node)) {
    const auto module = items_->blockModules.find((*expr)->as<syntax::BlockExpr>());
    if (module != items_->blockModules.end()) place.scope.enterBlock(module->second);
  }
  if (!visit(node, place)) return;
  const std::optional<sema::Typing> typing = item != nullptr ? typeBody(**item) : std::nullopt;
  if (typing) place.typing = &*typing;
  syntax::forEachChild(node, [&](syntax::Node child) { walk(child, place, visit); });
}

std::optional<sema::Scope> Analysis::scopeInside(const syntax::Item& item,
                                                 const sema::Scope& outer) {
  const syntax::Name name = declaredName(item);
  // An associated constant is a function.
  if (const ir::FunctionId id = name ? idAt(functions_, name.span) : ir::FunctionId())
    return items_->scopeOf(program().functions[id]);
  if (item.as<syntax::FunctionItem>()) return std::nullopt;
  if (item.as<syntax::ConstItem>()) {
    const ir::ConstantId id = idAt(constants_, name.span);
    return id ? std::optional(items_->scopeOf(program().constants[id])) : std::nullopt;
  }
  if (item.as<syntax::ImplItem>()) {
    const ir::ImplId id = idAt(impls_, item.span);
    return id ? std::optional(items_->scopeOf(id)) : std::nullopt;
  }
  if (const std::optional<sema::Meaning> own = meaningOf(item, outer)) {
    if (const auto* trait = std::get_if<ir::TraitId>(&*own))
      return items_->scopeOf(program().traits[*trait]);
    if (const auto* data = std::get_if<ir::DataId>(&*own))
      return sema::Scope{outer.module, program().data[*data].generics};
  } else if (item.as<syntax::AliasItem>() && outer.self) {
    return outer;
  }
  if (item.as<syntax::ModuleItem>()) return sema::Scope{moduleNamed(name, outer.module)};
  return std::visit(
      [&](const auto& node) {
        if constexpr (requires { node.generics; }) {
          return sema::Scope{outer.module, genericsOf(node.generics, program().arena)};
        }
        return sema::Scope{outer.module};
      },
      item.node);
}

std::optional<sema::Meaning> Analysis::meaningOf(const syntax::Item& item,
                                                 const sema::Scope& inside) {
  const syntax::Name name = declaredName(item);
  if (name && functions_.contains(name.span.begin)) return idAt(functions_, name.span);
  if (item.as<syntax::ConstItem>()) return idAt(constants_, name.span);
  if (item.as<syntax::ModuleItem>()) return inside.module;
  const auto binding =
      items_->names.findDefinition(inside.module, sema::Namespace::Types, name.symbol);
  if (!name || !binding || binding->span != name.span) return std::nullopt;
  return binding->meaning;
}

std::optional<sema::Typing> Analysis::typeBody(const syntax::Item& item) {
  const syntax::Name name = declaredName(item);
  if (const ir::FunctionId id = name ? idAt(functions_, name.span) : ir::FunctionId()) {
    const syntax::FunctionItem* written = items_->functionSyntax[id];
    if (written->body == nullptr || written->brokenSignature) return std::nullopt;
    const ir::Function& function = program().functions[id];
    return sema::BodyChecker(*items_, workspace_, items_->scopeOf(function), *written->body)
        .checkFunction(function, *written);
  }
  const auto* written = item.as<syntax::ConstItem>();
  if (written == nullptr) return std::nullopt;
  const ir::Constant& constant = program().constants[idAt(constants_, written->name.span)];
  return sema::BodyChecker(*items_, workspace_, items_->scopeOf(constant), *written->body)
      .checkConstant(constant);
}

}  // namespace sprout::driver::lsp::query
