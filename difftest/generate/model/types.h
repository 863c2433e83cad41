#pragma once

// The generator's own model of types. It shares nothing with the checker, so that each can show
// the other's mistakes. Two types are equal if they are spelled alike.

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sprout::difftest::generate {

// A set of traits. The program's own traits take the bits from kFirstOwnTrait up.
using Bounds = std::uint64_t;
inline constexpr Bounds kShow = 1 << 0;
inline constexpr Bounds kEq = 1 << 1;
inline constexpr Bounds kOrd = 1 << 2;
inline constexpr Bounds kHash = 1 << 3;
inline constexpr Bounds kJson = 1 << 4;
inline constexpr Bounds kAdd = 1 << 5;
inline constexpr Bounds kMul = 1 << 6;
inline constexpr Bounds kNeg = 1 << 7;
// These have no name in Sprout; templates use them to ask for a class of types.
inline constexpr Bounds kPlain = 1 << 8;  // All five traits are derived, all the way down.
inline constexpr Bounds kFixedSize = 1 << 9;
inline constexpr Bounds kNumber = 1 << 10;
inline constexpr Bounds kInteger = 1 << 11;
inline constexpr Bounds kSigned = 1 << 12;
inline constexpr Bounds kFloat = 1 << 13;
inline constexpr Bounds kNoFunction = 1 << 14;
inline constexpr Bounds kNoRecursion = 1 << 15;
inline constexpr Bounds kKnown = 1 << 16;  // It has samples: see samples/sample.h.
inline constexpr int kFirstOwnTrait = 17;

inline constexpr Bounds kDerived = kShow | kEq | kOrd | kHash | kJson;
inline constexpr Bounds kOperators = kAdd | kMul | kNeg;
inline constexpr Bounds kOwnTraits = ~Bounds{0} << kFirstOwnTrait;
// What a compound type has only if all of its parts do.
inline constexpr Bounds kStructural =
    kDerived | kPlain | kFixedSize | kNoFunction | kNoRecursion | kKnown;

enum class Kind : std::uint8_t {
  Integer,
  Float,
  Bool,
  Char,
  String,
  Tuple,
  Array,
  Function,  // Arguments: the parameters, then the result.
  Lent,      // `&mut T`, as a parameter.
  Data,      // A struct or enum whose parts can be seen.
  Opaque,    // A type of the library that only its methods can make and open.
  Parameter,
};

struct Data;
struct TypeNode;

class Type {
 public:
  Type() = default;
  explicit Type(TypeNode node);

  const TypeNode* operator->() const { return node_.get(); }
  explicit operator bool() const { return node_ != nullptr; }
  bool operator==(const Type& other) const;

 private:
  std::shared_ptr<const TypeNode> node_;
};
using Types = std::vector<Type>;

struct TypeNode {
  Kind kind;
  std::string name;
  Types arguments;
  const Data* data = nullptr;  // Data and Opaque.
  Bounds bounds = 0;           // All but those two: what it has, if its arguments do.
  bool hasParameter = false;
};

enum class FieldStyle : std::uint8_t { None, Positional, Named };

struct Variant {
  std::string path;  // `Shape::Dot`, `Some` or `Pair`.
  std::string name;
  FieldStyle style = FieldStyle::None;
  Types fields;

  std::string fieldName(std::size_t index) const;
};

// `A`, `B` and so on, and `T`, `U` and so on, for any number of them.
std::string variantName(std::size_t index);
std::string parameterName(std::size_t index);

// `Path(a, b)` or `Path { a: x, b: y }`.
std::string withFields(const Variant& variant, std::string_view path,
                       std::vector<std::string> fields);

struct Data {
  std::string path;
  Types generics;
  bool isEnum = false;
  bool isOwn = false;  // Defined by the program.
  std::vector<Variant> variants;
  Bounds bounds = kStructural;  // What it has, if its arguments do.
  bool isInLibrary = false;
  std::size_t endVariant =
      0;  // It never holds the type itself, except under an Option or an array.
};

Type tupleType(Types fields);
Type arrayType(Type element);
Type functionType(Types parameters, Type result);
Type lentType(Type target);
Type dataType(const Data& data, Types arguments);
Type parameterType(std::string name, Bounds bounds);
Type withArguments(const Type& type, Types arguments);

// Built-in and library types as Sprout spells them. Single capitals are the variables of templates.
Type parseType(std::string_view text);

inline const Type kI64 = parseType("i64");
inline const Type kBool = parseType("bool");
inline const Type kString = parseType("String");
inline const Type kUnit = parseType("()");

// All that it has but the program's own traits, for which see `satisfy`.
Bounds boundsOf(const Type& type);
inline bool has(const Type& type, Bounds bounds) { return (boundsOf(type) & bounds) == bounds; }
inline bool is(const Type& type, std::string_view path) {
  return type->data != nullptr && type->data->path == path;
}
// Whether `part` is the type or one of its arguments, at any depth.
bool mentions(const Type& type, const Type& part);
// Adds the parameters in `type` that `found` lacks.
void collectParameters(const Type& type, Types& found);

// From parameters to what they stand for.
using Bindings = std::vector<std::pair<Type, Type>>;
Type lookUp(const Bindings& bindings, const Type& type);
// Replaces all at once, so that `T` may stand for a type that mentions another `T`.
Type substitute(const Type& type, const Bindings& bindings);
// Binds the parameters of `pattern`; those in `type` are just types.
bool matchType(const Type& pattern, const Type& type, Bindings& bindings);

// The variants of a struct or enum at its type arguments. A tuple has one.
std::vector<Variant> variantsOf(const Type& type);

}  // namespace sprout::difftest::generate
