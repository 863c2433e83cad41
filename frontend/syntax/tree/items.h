#pragma once

// Items. The parser reports and leaves out the parts of Rust's that Sprout does not have.

#include "frontend/syntax/tree/basics.h"

namespace sprout::syntax {

// Nothing or `pub(self)`, `pub(super)`, `pub(crate)`, `pub`.
enum class Visibility : std::uint8_t { Private, Super, Crate, Public };

// `#[name]`, `#[name = "value"]`, `#[cfg(test)]` or `#[should_panic(expected = "value")]`. The
// parser reports and leaves out `#[derive]` and other shapes.
struct Attribute {
  Span span;
  Name name;
  const StringLiteral* value;  // May be null.
  Name argument;               // The word in brackets, if any.
};

inline constexpr std::string_view kListOfAttributes =
    "the attributes are `#[test]`, `#[should_panic]`, `#[ignore]`, `#[cfg(test)]` and "
    "`#[link_name = \"…\"]`";

struct TypeParameter {
  Name name;
  std::span<const Bound> bounds;
  const Type* defaultType = nullptr;  // Only in a trait.
};
struct WherePredicate {
  const Type* subject;
  std::span<const Bound> bounds;
};
struct Generics {
  std::span<const TypeParameter> parameters;
  std::span<const WherePredicate> predicates;
  TypeList implTraits;  // Each `impl Trait` in the parameters of a function.
};

// A function's block or a constant's initialiser: the scope in which ids are counted. A function's
// parameter patterns count with its body, and an item inside it counts on its own.
struct Body {
  Span span;
  const Expr* value = nullptr;  // Null while deferred: see `parsedBody`.
  std::uint32_t exprCount = 0;
  std::uint32_t patternCount = 0;
  bool hasItems = false;  // In any of its blocks.
  // Part of it or of the parameters was lost to a syntax error, so checking it would only mislead.
  // Otherwise an Error node stands only for what binds no variable, such as an unknown macro.
  bool hasErrors = false;
};

// `self`, `mut self`, `&mut self`
enum class ReceiverKind : std::uint8_t { None, Value, MutValue, ByMut };

struct Receiver {
  ReceiverKind kind = ReceiverKind::None;
  Name name;  // The keyword `self`.
};

enum class FieldShape : std::uint8_t { Unit, Tuple, Named };

struct Field {
  Span span;
  Span doc;
  Visibility visibility;
  Name name;  // Unset if positional.
  const Type* type;
};
struct Fields {
  FieldShape shape = FieldShape::Unit;
  std::span<const Field> list;
};
struct Variant {
  Span span;
  Span doc;
  Name name;
  Fields fields;
  const Item* number;  // `= value`, as a ConstItem of the variant's name and no type. May be null.
  Span defaultMark;    // Of its `#[default]`.
};

enum class UseKind : std::uint8_t { Single, Glob, Group };

// `a::b as c`, `a::*` or `a::{…}`.
struct UseTree {
  Span span;
  UseKind kind;
  std::span<const PathSegment> path;  // May be empty, unless Single.
  Name alias;                         // Optional; may be `_`.
  const UseTree* firstChild;
  std::uint32_t childCount;

  std::span<const UseTree> children() const { return {firstChild, childCount}; }
};

// Something that did not parse as far as a usable item. If its name is known, uses of that name
// should raise no further error.
struct ErrorItem {
  Name name;  // Optional.
};
struct FunctionItem {
  Name name;
  Generics generics;
  Receiver receiver;
  std::span<const Parameter> parameters;  // Without the receiver.
  const Type* result;                     // May be null.
  Body* body;                             // Null for `fn f();`.
  bool brokenSignature;                   // Parameters may be missing.
};
struct StructItem {
  Name name;
  Generics generics;
  Fields fields;
  bool incomplete;  // Fields may be missing, after a syntax error.
};
struct EnumItem {
  Name name;
  Generics generics;
  std::span<const Variant> variants;
  bool incomplete;  // Variants or their fields may be missing, after a syntax error.
};
// `type Name<T> = type;`, or as a member `type Name: Bounds = type;`
struct AliasItem {
  Name name;
  Generics generics;
  const Type* type;               // May be null in a trait.
  std::span<const Bound> bounds;  // Only in a trait.
};
struct ConstItem {
  Name name;  // May be `_`.
  const Type* type;
  Body* body;  // May be null in a trait.
};
struct TraitItem {
  Name name;
  Generics generics;
  std::span<const Bound> supertraits;
  ItemList members;  // FunctionItem, ConstItem, AliasItem or ErrorItem.
};
struct ImplItem {
  Generics generics;
  const Path* trait;  // Null if inherent.
  const Type* type;
  ItemList members;  // FunctionItem, ConstItem, AliasItem or ErrorItem.
};
struct ModuleItem {
  Name name;
  bool isInline;  // Otherwise it is `mod name;`, and its items are in a file.
  ItemList items;
};
struct UseItem {
  UseTree tree;
};
// `extern "C" { … }`
struct ExternItem {
  ItemList members;  // FunctionItem or ErrorItem.
};

struct Item {
  Span span;  // From the first attribute or keyword.
  Span doc;   // The `///` lines before it, if any.
  Visibility visibility;
  std::span<const Attribute> attributes;
  std::variant<ErrorItem, FunctionItem, StructItem, EnumItem, AliasItem, ConstItem, TraitItem,
               ImplItem, ModuleItem, UseItem, ExternItem>
      node;

  template <class T>
  const T* as() const {
    return std::get_if<T>(&node);
  }
};

}  // namespace sprout::syntax
