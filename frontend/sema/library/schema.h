#pragma once

// The metadata of a library, written once for both directions: `describe(value, field)` calls
// `field(key, member)` for each stored member. Kinds and operators are stored by these names, so
// the enums may change. The keys and names may not.

#include <array>
#include <string_view>
#include <vector>

#include "frontend/sema/resolve/items.h"

namespace sprout::sema::schema {

template <class Enum>
struct Named {
  Enum value;
  std::string_view name;
};

// The enumerators that can be stored.
template <class Enum>
struct Names;

// clang-format off
template <> struct Names<ir::TypeKind> {
  using enum ir::TypeKind;
  static constexpr Named<ir::TypeKind> kAll[] = {
#define SPROUT_SCALAR(Kind, name, bits) {Kind, name},
#include "frontend/base/scalars.def"
      {Never, "never"}, {Tuple, "tuple"}, {Array, "array"}, {Function, "function"}, {Lent, "lent"},
      {Data, "data"}, {Dyn, "dyn"}, {Parameter, "parameter"}, {Projection, "projection"}, {Opaque, "opaque"}};
};
template <> struct Names<ir::FieldStyle> {
  static constexpr Named<ir::FieldStyle> kAll[] = {
      {ir::FieldStyle::None, "none"}, {ir::FieldStyle::Positional, "positional"}, {ir::FieldStyle::Named, "named"}};
};
template <> struct Names<ir::FunctionKind> {
  using enum ir::FunctionKind;
  static constexpr Named<ir::FunctionKind> kAll[] = {
      {Written, "written"}, {Required, "required"}, {Closure, "closure"}, {Runtime, "foreign"}};
};
template <> struct Names<ir::Storage> {
  using enum ir::Storage;
  static constexpr Named<ir::Storage> kAll[] = {{Owned, "owned"}, {Lent, "lent"}, {Borrowed, "captured"}};
};
template <> struct Names<Namespace> {
  static constexpr Named<Namespace> kAll[] = {{Namespace::Types, "type"}, {Namespace::Values, "value"}};
};
template <> struct Names<ir::UnaryOp> {
  static constexpr Named<ir::UnaryOp> kAll[] = {{ir::UnaryOp::Negate, "-"}, {ir::UnaryOp::Not, "!"}};
};
template <> struct Names<ir::BinaryOp> {
  using enum ir::BinaryOp;
  static constexpr Named<ir::BinaryOp> kAll[] = {
      {Add, "+"}, {Sub, "-"}, {Mul, "*"}, {Div, "/"}, {Rem, "%"}, {And, "&"}, {Or, "|"}, {Xor, "^"},
      {ShiftLeft, "<<"}, {ShiftRight, ">>"},
      {WrappingAdd, "wrapping+"}, {WrappingSub, "wrapping-"}, {WrappingMul, "wrapping*"},
      {Equal, "=="}, {NotEqual, "!="}, {Less, "<"}, {LessEqual, "<="}, {Greater, ">"}, {GreaterEqual, ">="}};
};
// clang-format on

// The name of an alternative of a variant, which is empty for one that is never stored. A kind
// without a name does not compile.
template <class Kind>
struct Tag;
#define SPROUT_TAG(Kind, name)                      \
  template <>                                       \
  struct Tag<Kind> {                                \
    static constexpr std::string_view kName = name; \
  }

SPROUT_TAG(Unresolved, "");
SPROUT_TAG(ir::ModuleId, "module");
SPROUT_TAG(ir::DataId, "data");
SPROUT_TAG(VariantId, "variant");
SPROUT_TAG(ir::TraitId, "trait");
SPROUT_TAG(AliasId, "alias");
SPROUT_TAG(ir::FunctionId, "function");
SPROUT_TAG(ir::ConstantId, "constant");
SPROUT_TAG(ir::TypeId, "type");

// A name that a module offers to the library's users.
struct Export {
  ir::ModuleId module;
  Namespace space;
  Symbol name;
  Binding binding;
};

struct StoredBody {
  ir::FunctionId function;
  std::span<const ir::Local> locals;
  std::span<const ir::LocalId> parameters;
  std::span<const ir::LocalId> captures;
  std::uint32_t labelCount;
  ir::Expr* root;
};

// Marks a member that is left out if it is unset, false or empty.
template <class T>
struct Optional {
  T& value;
};
template <class T>
inline constexpr bool kIsOptional = false;
template <class T>
inline constexpr bool kIsOptional<Optional<T>> = true;
template <class T>
Optional<T> optional(T& value) {
  return {value};
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in brackets.
#define SPROUT_DESCRIBE(Type) \
  template <class Field> void describe([[maybe_unused]] Type& it, [[maybe_unused]] Field& field)
#define SPROUT_NODE(Type, name) SPROUT_TAG(Type, name); SPROUT_DESCRIBE(Type)
// NOLINTEND(bugprone-macro-parentheses)

SPROUT_DESCRIBE(ir::Module) { field("name", it.name); field("parent", optional(it.parent)); field("is_block", it.isBlock); }
SPROUT_DESCRIBE(ir::Declaration) {
  field("name", it.name); field("span", it.span); field("module", it.module); field("visible_in", optional(it.visibleIn));
}
SPROUT_DESCRIBE(ir::TypeParameter) {
  field("name", it.name); field("span", it.span); field("may_be_move_only", it.mayBeMoveOnly);
  field("is_implicit", optional(it.isImplicit)); field("default", optional(it.defaultType));
}
SPROUT_DESCRIBE(ir::Predicate) {
  field("trait", it.trait); field("arguments", it.arguments); field("associated", optional(it.associated)); field("value", optional(it.value));
}
SPROUT_DESCRIBE(ir::AssociatedType) {
  describe(static_cast<ir::Declaration&>(it), field);
  field("trait", optional(it.trait)); field("function", optional(it.function)); field("bounds", it.bounds); field("value", optional(it.value));
}
SPROUT_DESCRIBE(ir::FieldDefinition) {
  field("name", optional(it.name)); field("span", it.span); field("type", it.type); field("visible_in", optional(it.visibleIn));
}
SPROUT_DESCRIBE(ir::Variant) {
  field("name", it.name); field("span", it.span); field("style", it.style); field("fields", it.fields);
  field("number_base", optional(it.numberBase)); field("number_offset", optional(it.numberOffset));
  field("is_default", optional(it.isDefault));
}
SPROUT_DESCRIBE(ir::Data) {
  describe(static_cast<ir::Declaration&>(it), field);
  field("is_enum", it.isEnum); field("generics", it.generics); field("variants", it.variants);
}
SPROUT_DESCRIBE(ir::Parameter) { field("type", it.type); field("is_lent", it.isLent); }
SPROUT_DESCRIBE(ir::Function) {
  describe(static_cast<ir::Declaration&>(it), field);
  field("kind", it.kind); field("trait", optional(it.trait)); field("impl", optional(it.impl)); field("parent", optional(it.parent));
  field("has_receiver", it.hasReceiver); field("link_name", optional(it.linkName));
  field("generics", it.generics); field("parameters", it.parameters); field("result", it.result);
  field("is_constant", optional(it.isConstant)); field("declared_result", optional(it.declaredResult));
  field("body_span", optional(it.bodySpan)); field("parameter_names", optional(it.parameterNames));
}
SPROUT_DESCRIBE(ir::Constant) {
  describe(static_cast<ir::Declaration&>(it), field);
  field("impl", optional(it.impl)); field("type", it.type); field("value", it.value);
}
SPROUT_DESCRIBE(ir::Trait) {
  describe(static_cast<ir::Declaration&>(it), field);
  field("supertraits", it.supertraits); field("members", it.members);
  field("generics", optional(it.generics)); field("super_bounds", optional(it.superBounds)); field("associated_types", optional(it.associatedTypes));
}
SPROUT_DESCRIBE(ir::Impl) {
  field("span", it.span); field("module", it.module); field("trait", optional(it.trait));
  field("generics", it.generics); field("self", it.self);
  field("arguments", optional(it.arguments)); field("associated_types", optional(it.associatedTypes));
  field("is_derived", optional(it.isDerived));
}
SPROUT_DESCRIBE(Alias) {
  describe(static_cast<ir::Declaration&>(it), field);
  field("parameter_count", it.parameterCount); field("type", it.type);
}
SPROUT_DESCRIBE(Comment) { field("name", it.name); field("text", it.text); }
SPROUT_DESCRIBE(VariantId) { field("data", it.data); field("index", it.index); }
SPROUT_DESCRIBE(Export) {
  field("module", it.module); field("namespace", it.space); field("name", it.name); field("span", it.binding.span);
  field("visible_in", optional(it.binding.visibleIn)); field("meaning", it.binding.meaning);
}
SPROUT_DESCRIBE(ir::Local) { field("type", it.type); field("storage", it.storage); field("name", optional(it.name)); field("span", it.span); }
SPROUT_DESCRIBE(StoredBody) {
  field("function", it.function); field("locals", it.locals); field("parameters", it.parameters);
  field("captures", it.captures); field("label_count", it.labelCount); field("root", it.root);
}

SPROUT_DESCRIBE(ir::Pattern) { field("type", it.type); field("span", it.span); field("node", it.node); }
SPROUT_NODE(ir::WildcardPattern, "wildcard") {}
SPROUT_NODE(ir::BindingPattern, "binding") { field("local", it.local); field("inner", optional(it.inner)); }
SPROUT_NODE(ir::RangePattern, "range") { field("low", it.low); field("high", it.high); }
SPROUT_NODE(ir::TextPattern, "text") { field("bytes", it.bytes); }
SPROUT_NODE(ir::VariantPattern, "variant") { field("variant", it.variant); field("fields", it.fields); }
SPROUT_NODE(ir::ArrayPattern, "array") { field("elements", it.elements); field("front_count", it.frontCount); field("rest", optional(it.rest)); }
SPROUT_NODE(ir::OrPattern, "or") { field("alternatives", it.alternatives); }

SPROUT_DESCRIBE(ir::Expr) { field("type", it.type); field("span", it.span); field("node", it.node); }
SPROUT_NODE(ir::Scalar, "scalar") { field("bits", it.bits); }
SPROUT_NODE(ir::Text, "text") { field("bytes", it.bytes); }
SPROUT_NODE(ir::ConstantUse, "constant") { field("constant", it.constant); }
SPROUT_NODE(ir::Read, "read") { field("local", it.local); }
SPROUT_NODE(ir::Field, "field") { field("base", it.base); field("index", it.index); }
SPROUT_NODE(ir::Index, "index") { field("base", it.base); field("index", it.index); field("checked", it.checked); }
SPROUT_NODE(ir::Lend, "lend") { field("place", it.place); }
SPROUT_NODE(ir::Construct, "construct") { field("variant", it.variant); field("fields", it.fields); }
SPROUT_NODE(ir::ArrayLiteral, "array") { field("elements", it.elements); }
SPROUT_NODE(ir::Closure, "closure") { field("function", it.function); field("types", it.typeArguments); field("captures", it.captures); }
SPROUT_NODE(ir::Unary, "unary") { field("op", it.op); field("operand", it.operand); }
SPROUT_NODE(ir::Binary, "binary") { field("op", it.op); field("left", it.left); field("right", it.right); }
SPROUT_NODE(ir::Cast, "cast") { field("operand", it.operand); }
SPROUT_NODE(ir::Call, "call") { field("function", it.function); field("types", it.typeArguments); field("arguments", it.arguments); }
SPROUT_NODE(ir::ValueCall, "value_call") { field("callee", it.callee); field("arguments", it.arguments); }
SPROUT_NODE(ir::IntrinsicCall, "intrinsic") { field("intrinsic", it.intrinsic); field("types", it.typeArguments); field("arguments", it.arguments); }
SPROUT_NODE(ir::Block, "block") { field("statements", it.statements); field("result", optional(it.result)); field("is_written", it.isWritten); }
SPROUT_NODE(ir::Let, "let") { field("local", it.local); field("value", it.value); }
SPROUT_NODE(ir::Assign, "assign") { field("place", it.place); field("value", it.value); }
SPROUT_NODE(ir::Update, "update") { field("op", it.op); field("place", it.place); field("value", it.value); }
SPROUT_NODE(ir::If, "if") { field("condition", it.condition); field("then", it.then); field("otherwise", it.otherwise); }
SPROUT_DESCRIBE(ir::Arm) { field("pattern", it.pattern); field("guard", optional(it.guard)); field("body", it.body); }
SPROUT_NODE(ir::Match, "match") { field("subject", it.subject); field("arms", it.arms); field("declares", it.declares); }
SPROUT_NODE(ir::Labelled, "labelled") { field("label", it.label); field("body", it.body); }
SPROUT_NODE(ir::Loop, "loop") { field("body", it.body); }
SPROUT_NODE(ir::CountedLoop, "counted_loop") {
  field("counter", it.counter); field("inclusive", it.inclusive); field("start", it.start); field("end", it.end); field("body", it.body);
}
SPROUT_NODE(ir::Break, "break") { field("label", it.label); field("value", it.value); }
SPROUT_NODE(ir::Return, "return") { field("value", it.value); }
SPROUT_NODE(ir::Unreachable, "unreachable") {}
// Only later passes make these, so they are never stored.
SPROUT_NODE(ir::Take, "") {}
SPROUT_NODE(ir::MakeDyn, "") {}
SPROUT_NODE(ir::DynCall, "") {}
SPROUT_NODE(ir::Drop, "") {}
SPROUT_DESCRIBE(Unresolved) {}

#undef SPROUT_NODE
#undef SPROUT_DESCRIBE
#undef SPROUT_TAG
// clang-format on

// The keys of the lists of definitions, in the order of DefinitionLists.
inline constexpr std::array<std::string_view, 8> kListKeys = {
    "modules", "data", "traits", "impls", "functions", "constants", "aliases", "associated_types"};

template <class Key>
concept DefinitionId = std::is_same_v<Key, ir::ModuleId> || std::is_same_v<Key, ir::DataId> ||
                       std::is_same_v<Key, ir::TraitId> || std::is_same_v<Key, ir::ImplId> ||
                       std::is_same_v<Key, ir::FunctionId> || std::is_same_v<Key, ir::ConstantId> ||
                       std::is_same_v<Key, AliasId> || std::is_same_v<Key, ir::AssociatedTypeId>;

// Calls `visit(key, list)` for each list of a DefinitionLists.
template <class Lists, class Visit>
void forEachList(Lists& lists, const Visit& visit) {
  std::size_t position = 0;
  std::apply([&](auto&... list) { (visit(kListKeys[position++], list), ...); }, lists);
}

}  // namespace sprout::sema::schema
