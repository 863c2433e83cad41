#pragma once

// The metadata of format 1, written once for both directions: `describe(value, field)` calls
// `field(key, member)` for each stored member. Kinds and operators are stored by these names, so
// the enums may change. The keys and names may not.

#include <array>
#include <string_view>
#include <vector>

#include "frontend/resolve/items.h"

namespace sprout::sema::schema {

template <class T>
inline constexpr std::array<std::string_view, 0> kNames{};

template <class... Names>
constexpr auto names(Names... all) {
  return std::array<std::string_view, sizeof...(all)>{all...};
}

// clang-format off
template <> inline constexpr auto kNames<ir::TypeKind> = names(
    "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f32", "f64", "bool", "char", "never", "",
    "tuple", "array", "function", "lent", "data", "parameter");
template <> inline constexpr auto kNames<ir::FieldStyle> = names("none", "positional", "named");
template <> inline constexpr auto kNames<ir::FunctionKind> = names(
    "written", "required", "", "closure", "", "", "foreign");
template <> inline constexpr auto kNames<ir::Storage> = names("owned", "lent", "captured");
template <> inline constexpr auto kNames<Namespace> = names("type", "value");
template <> inline constexpr auto kNames<ir::UnaryOp> = names("-", "!");
template <> inline constexpr auto kNames<ir::BinaryOp> = names(
    "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "wrapping+", "wrapping-", "wrapping*",
    "==", "!=", "<", "<=", ">", ">=");
template <> inline constexpr auto kNames<ir::Expr::Node> = names(
    "scalar", "text", "constant", "read", "field", "index", "lend", "", "construct", "array",
    "closure", "unary", "binary", "cast", "call", "value_call", "intrinsic", "block", "let",
    "assign", "update", "if", "match", "labelled", "loop", "counted_loop", "break", "return",
    "unreachable", "");
template <> inline constexpr auto kNames<decltype(ir::Pattern::node)> = names(
    "wildcard", "binding", "range", "text", "variant", "array", "or");
template <> inline constexpr auto kNames<Meaning> = names(
    "", "module", "data", "variant", "trait", "alias", "function", "constant", "type");
// clang-format on
static_assert(kNames<ir::Expr::Node>.size() == std::variant_size_v<ir::Expr::Node>);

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

// Marks a pointer or id that may be unset.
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
// NOLINTEND(bugprone-macro-parentheses)

SPROUT_DESCRIBE(ir::Module) { field("name", it.name); field("parent", optional(it.parent)); field("is_block", it.isBlock); }
SPROUT_DESCRIBE(ir::Declaration) {
  field("name", it.name); field("span", it.span); field("module", it.module); field("visible_in", optional(it.visibleIn));
}
SPROUT_DESCRIBE(ir::TypeParameter) {
  field("name", it.name); field("span", it.span); field("bounds", it.bounds); field("may_be_move_only", it.mayBeMoveOnly);
}
SPROUT_DESCRIBE(ir::FieldDefinition) {
  field("name", optional(it.name)); field("span", it.span); field("type", it.type); field("visible_in", optional(it.visibleIn));
}
SPROUT_DESCRIBE(ir::Variant) { field("name", it.name); field("span", it.span); field("style", it.style); field("fields", it.fields); }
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
}
SPROUT_DESCRIBE(ir::Constant) {
  describe(static_cast<ir::Declaration&>(it), field);
  field("impl", optional(it.impl)); field("type", it.type); field("value", it.value);
}
SPROUT_DESCRIBE(ir::Trait) {
  describe(static_cast<ir::Declaration&>(it), field);
  field("supertraits", it.supertraits); field("members", it.members);
}
SPROUT_DESCRIBE(ir::Impl) {
  field("span", it.span); field("module", it.module); field("trait", optional(it.trait));
  field("generics", it.generics); field("self", it.self);
}
SPROUT_DESCRIBE(Alias) {
  describe(static_cast<ir::Declaration&>(it), field);
  field("parameter_count", it.parameterCount); field("type", it.type);
}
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
SPROUT_DESCRIBE(ir::WildcardPattern) {}
SPROUT_DESCRIBE(ir::BindingPattern) { field("local", it.local); field("inner", optional(it.inner)); }
SPROUT_DESCRIBE(ir::RangePattern) { field("low", it.low); field("high", it.high); }
SPROUT_DESCRIBE(ir::TextPattern) { field("bytes", it.bytes); }
SPROUT_DESCRIBE(ir::VariantPattern) { field("variant", it.variant); field("fields", it.fields); }
SPROUT_DESCRIBE(ir::ArrayPattern) { field("elements", it.elements); field("front_count", it.frontCount); field("rest", optional(it.rest)); }
SPROUT_DESCRIBE(ir::OrPattern) { field("alternatives", it.alternatives); }

SPROUT_DESCRIBE(ir::Expr) { field("type", it.type); field("span", it.span); field("node", it.node); }
SPROUT_DESCRIBE(ir::Scalar) { field("bits", it.bits); }
SPROUT_DESCRIBE(ir::Text) { field("bytes", it.bytes); }
SPROUT_DESCRIBE(ir::ConstantUse) { field("constant", it.constant); }
SPROUT_DESCRIBE(ir::Read) { field("local", it.local); }
SPROUT_DESCRIBE(ir::Field) { field("base", it.base); field("index", it.index); }
SPROUT_DESCRIBE(ir::Index) { field("base", it.base); field("index", it.index); field("checked", it.checked); }
SPROUT_DESCRIBE(ir::Lend) { field("place", it.place); }
SPROUT_DESCRIBE(ir::Construct) { field("variant", it.variant); field("fields", it.fields); }
SPROUT_DESCRIBE(ir::ArrayLiteral) { field("elements", it.elements); }
SPROUT_DESCRIBE(ir::Closure) { field("function", it.function); field("types", it.typeArguments); field("captures", it.captures); }
SPROUT_DESCRIBE(ir::Unary) { field("op", it.op); field("operand", it.operand); }
SPROUT_DESCRIBE(ir::Binary) { field("op", it.op); field("left", it.left); field("right", it.right); }
SPROUT_DESCRIBE(ir::Cast) { field("operand", it.operand); }
SPROUT_DESCRIBE(ir::Call) { field("function", it.function); field("types", it.typeArguments); field("arguments", it.arguments); }
SPROUT_DESCRIBE(ir::ValueCall) { field("callee", it.callee); field("arguments", it.arguments); }
SPROUT_DESCRIBE(ir::IntrinsicCall) { field("intrinsic", it.intrinsic); field("types", it.typeArguments); field("arguments", it.arguments); }
SPROUT_DESCRIBE(ir::Block) { field("statements", it.statements); field("result", optional(it.result)); field("is_written", it.isWritten); }
SPROUT_DESCRIBE(ir::Let) { field("local", it.local); field("value", it.value); }
SPROUT_DESCRIBE(ir::Assign) { field("place", it.place); field("value", it.value); }
SPROUT_DESCRIBE(ir::Update) { field("op", it.op); field("place", it.place); field("value", it.value); }
SPROUT_DESCRIBE(ir::If) { field("condition", it.condition); field("then", it.then); field("otherwise", it.otherwise); }
SPROUT_DESCRIBE(ir::Arm) { field("pattern", it.pattern); field("guard", optional(it.guard)); field("body", it.body); }
SPROUT_DESCRIBE(ir::Match) { field("subject", it.subject); field("arms", it.arms); field("declares", it.declares); }
SPROUT_DESCRIBE(ir::Labelled) { field("label", it.label); field("body", it.body); }
SPROUT_DESCRIBE(ir::Loop) { field("body", it.body); }
SPROUT_DESCRIBE(ir::CountedLoop) {
  field("counter", it.counter); field("inclusive", it.inclusive); field("start", it.start); field("end", it.end); field("body", it.body);
}
SPROUT_DESCRIBE(ir::Break) { field("label", it.label); field("value", it.value); }
SPROUT_DESCRIBE(ir::Return) { field("value", it.value); }
SPROUT_DESCRIBE(ir::Unreachable) {}
// Only later passes make these, and they have no name above.
SPROUT_DESCRIBE(ir::Take) {}
SPROUT_DESCRIBE(ir::Drop) {}
SPROUT_DESCRIBE(Unresolved) {}

#undef SPROUT_DESCRIBE
// clang-format on

// The keys of the lists of definitions, in the order of DefinitionLists.
inline constexpr auto kListKeys =
    names("modules", "data", "traits", "impls", "functions", "constants", "aliases");

template <class Key>
concept DefinitionId = std::is_same_v<Key, ir::ModuleId> || std::is_same_v<Key, ir::DataId> ||
                       std::is_same_v<Key, ir::TraitId> || std::is_same_v<Key, ir::ImplId> ||
                       std::is_same_v<Key, ir::FunctionId> || std::is_same_v<Key, ir::ConstantId> ||
                       std::is_same_v<Key, AliasId>;

// Calls `visit(key, list)` for each list of a DefinitionLists.
template <class Lists, class Visit>
void forEachList(Lists& lists, const Visit& visit) {
  std::size_t position = 0;
  std::apply([&](auto&... list) { (visit(kListKeys[position++], list), ...); }, lists);
}

}  // namespace sprout::sema::schema
