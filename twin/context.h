#pragma once

// What the parts of a twin must agree on: how names and types are spelled, which fields are boxed,
// and which constants are functions.

#include <optional>
#include <utility>

#include "twin/code.h"
#include "twin/twin.h"

namespace sprout::twin {

class Context {
 public:
  explicit Context(const Recording& recording);

  sema::Items& items;
  ir::Program& program;
  ir::ModuleId root;
  // Rust wants an arm for an empty type behind a pointer, and Sprout does not.
  bool hasEmptyEnum = false;
  // A trait of one module may be called in another with no `use`, which Rust needs.
  bool sharesTraits = false;

  sema::Scope scope;  // Of the item that is being written.

  // A type that `std::mem` is asked about, which may hold the function's type parameters.
  struct LayoutQuery {
    ir::FunctionId function;
    ir::TypeId type;
  };
  std::vector<LayoutQuery> layoutQueries;

  [[noreturn]] void refuse(Span where, std::string_view reason) const;

  const sema::Typing& typingOf(const syntax::Body& body) const;
  const syntax::ItemList& nextFile() { return recording_.files[filesTaken_++]; }
  ir::FunctionId idOf(const syntax::FunctionItem& item) const { return functions_.at(&item); }
  ir::ConstantId idOf(const syntax::ConstItem& item) const { return constants_.at(&item); }
  // The function that an associated constant is declared as. Null for an ordinary constant.
  const syntax::FunctionItem* functionFor(const syntax::ConstItem& item) const {
    const auto found = constantFunctions_.find(item.type);
    return found != constantFunctions_.end() ? found->second : nullptr;
  }
  ir::DataId idOf(const syntax::Item& item) const { return data_.at(&item); }
  ir::ImplId implAt(const syntax::Item& item) const { return impls_.at(item.span.begin); }
  bool isOwn(ir::ModuleId module) const { return program.modules[module].root == root; }
  bool hasWrittenImpl(ir::DataId data, ir::TraitId trait) const {
    return writtenImpls_.contains({data, trait});
  }
  bool hasOwnFrom(ir::TypeId target) const;
  bool isUsedAsDyn(ir::TraitId trait) const { return dynTraits_.contains(trait); }
  ir::TraitId idOf(const syntax::TraitItem& item) const { return traits_.at(&item); }
  Code source(Span span) const { return Code(program.sources.text(span)); }

  // names.cpp
  Code name(Symbol symbol) const;
  Code name(syntax::Name written) const { return name(written.symbol); }
  Code parameterNames(const ir::Data& data) const;
  Code label(syntax::Name label) const;
  Code functionName(ir::FunctionId id, Span use) const;
  // `last`, if not empty, replaces the name of the last segment.
  Code path(const syntax::Path& written, const Code& last = "") const;
  Code segments(std::span<const syntax::PathSegment> segments, const Code& last = "") const;

  // types.cpp
  Code typeArguments(syntax::TypeList arguments) const;
  Code type(const syntax::Type& written) const;
  Code parameterType(const syntax::Parameter& parameter) const;
  // ` -> R`, or nothing for null.
  Code resultType(const syntax::Type* written) const;

  // bounds.cpp
  // Each bound after a ` + `. `subject` is the type that has them, if it has a name.
  Code bounds(std::span<const syntax::Bound> written, const Code& subject) const;
  // Each type parameter with its bounds, which start with `leastBound`.
  Lines parameters(const syntax::Generics& generics, std::string_view leastBound) const;
  Lines predicates(std::span<const syntax::WherePredicate> written) const;

  // Whether a type holds itself through this field, so that Rust needs a pointer there.
  bool isBoxed(sema::VariantId variant, std::uint32_t field) const;
  // Rust wants every type parameter used. If one is not, a boxed field carries them all, and where
  // there is no field the first variant gets a marker.
  bool hasUnusedParameter(ir::DataId data) const { return withUnusedParameter_.contains(data); }
  // What follows the name of a unit variant with a marker, as a value or a pattern. Takes null.
  Code marker(const sema::VariantId* variant) const;
  std::int64_t numberOf(sema::VariantId variant) const;
  // Whether Rust cannot compute the constant while compiling, so that it becomes a function.
  bool isLazy(ir::ConstantId id);

 private:
  Code bound(const syntax::Path& trait, const Code& subject) const;
  void findDefinitions();
  void findContestedNames();
  void findBoxedFields();
  void findUnusedParameters(ir::DataId id);
  bool isConstantInRust(const syntax::Expr& expr, const sema::Typing& typing);

  const Recording& recording_;
  std::size_t filesTaken_ = 0;
  HashMap<const syntax::FunctionItem*, ir::FunctionId> functions_;
  HashMap<const syntax::ConstItem*, ir::ConstantId> constants_;
  HashMap<const syntax::Type*, const syntax::FunctionItem*> constantFunctions_;
  HashMap<const syntax::Item*, ir::DataId> data_;
  HashMap<SourceOffset, ir::ImplId> impls_;
  HashSet<std::pair<ir::DataId, ir::TraitId>> writtenImpls_;
  HashMap<const syntax::TraitItem*, ir::TraitId> traits_;
  HashSet<ir::TraitId> dynTraits_;
  HashSet<Symbol> contestedInTraits_;
  HashSet<Symbol> contestedInImpls_;
  HashSet<const ir::FieldDefinition*> boxedFields_;
  HashSet<ir::DataId> withUnusedParameter_;
  HashSet<ir::DataId> withMarker_;
  HashMap<ir::ConstantId, bool> lazyConstants_;
};

// Spells a type that the checker has inferred, as seen from one place. A part that has no name
// there, or whose name might mean something else, is left to rustc as `_`.
class TypeSpeller {
 public:
  TypeSpeller(const Context& context, const sema::Scope& scope, Span where)
      : context_(context), program_(context.program), scope_(scope), where_(where) {}

  Code spell(ir::TypeId id);
  // `dyn Fn(A) -> R`, of a function type.
  Code spellCallable(ir::TypeId id);
  // `Trait<A>`, or `Trait<A, Item = B>` if it is about an associated type.
  Code spellBound(const ir::Predicate& bound);
  bool hasLeftGaps() const { return hasLeftGaps_; }

 private:
  std::optional<Code> projection(const ir::Type& type);
  std::optional<Code> traitName(const ir::Trait& trait) const;
  std::optional<Code> dynName(ir::TraitId trait) const;
  std::optional<Code> dataName(const ir::Data& data) const;
  std::optional<Code> pathTo(ir::ModuleId module, Symbol name) const;
  bool isHiddenByBlock(Symbol name, ir::ModuleId home) const;

  const Context& context_;
  const ir::Program& program_;
  const sema::Scope& scope_;
  Span where_;
  std::size_t parts_ = 0;
  bool hasLeftGaps_ = false;
};

// Whether the node is one of these kinds.
template <class... Kinds>
bool isOneOf(const auto& node) {
  return (std::holds_alternative<Kinds>(node.node) || ...);
}

}  // namespace sprout::twin
