#pragma once

// Types are interned, so equality is a comparison of ids and a type that doubles 64 times is 64
// entries. Every walk over types must be memoised: as a tree, such a type never ends.
//
// A Parameter names the environment that holds its bounds, so a type means the same wherever it is
// met. That lets `substitute` replace each associated type by what it stands for.

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "frontend/base/support/arena.h"
#include "frontend/base/support/hash_map.h"
#include "frontend/base/support/symbol.h"
#include "frontend/ir/ids.h"

namespace sprout::ir {

enum class TypeKind : std::uint8_t {
#define SPROUT_SCALAR(Kind, name, bits) Kind,
#include "frontend/base/scalars.def"
  Never,
  Error,      // Stands where a mistake was reported; never reaches an engine.
  Tuple,      // Arguments: the fields. `()` has none.
  Array,      // Argument: the element.
  Function,   // Arguments: the parameters, then the result.
  Lent,       // `&mut T`, only ever as a parameter of a Function type.
  Data,       // A struct or enum (String is a struct around [u8]). Arguments: the type arguments.
  Dyn,        // `dyn` of the trait `index`. Arguments: see dyn_types.h.
  Parameter,  // The type parameter at `index` of the enclosing definition.
  // `<T as Trait<A>>::Name`. Arguments: those of the trait, `Self` first. In the IR it stays only
  // where type parameters leave its value open.
  Projection,
  // A result of `impl Trait`, which lowering replaces. Arguments: those of its function.
  Opaque,
  Variable,  // An unknown during inference; never reaches the IR.
};

constexpr bool isSigned(TypeKind kind) { return kind <= TypeKind::I64; }
constexpr bool isInteger(TypeKind kind) { return kind <= TypeKind::U64; }
constexpr bool isNumber(TypeKind kind) { return kind <= TypeKind::F64; }
constexpr bool isFloat(TypeKind kind) { return isNumber(kind) && !isInteger(kind); }
constexpr bool isScalar(TypeKind kind) { return kind <= TypeKind::Char; }

// Whether only its bounds tell what a type can do.
constexpr bool isAbstract(TypeKind kind) {
  return kind == TypeKind::Parameter || kind == TypeKind::Projection || kind == TypeKind::Opaque;
}

// The size of a scalar type in bits.
constexpr unsigned bitWidth(TypeKind kind) {
  constexpr std::uint8_t kWidths[] = {
#define SPROUT_SCALAR(Kind, name, bits) bits,
#include "frontend/base/scalars.def"
  };
  return kWidths[static_cast<std::size_t>(kind)];
}

constexpr std::string_view scalarName(TypeKind kind) {
  constexpr std::string_view kNames[] = {
#define SPROUT_SCALAR(Kind, name, bits) name,
#include "frontend/base/scalars.def"
  };
  return kNames[static_cast<std::size_t>(kind)];
}

// The largest value of an integer type.
constexpr std::uint64_t greatestValue(TypeKind kind) {
  return UINT64_MAX >> (64 - bitWidth(kind) + (isSigned(kind) ? 1 : 0));
}

// The kinds up to Error each have one type, and `()` follows them.
constexpr TypeId simpleType(TypeKind kind) { return TypeId(static_cast<std::size_t>(kind)); }
inline constexpr TypeId kI64 = simpleType(TypeKind::I64);
inline constexpr TypeId kU8 = simpleType(TypeKind::U8);
inline constexpr TypeId kU32 = simpleType(TypeKind::U32);
inline constexpr TypeId kU64 = simpleType(TypeKind::U64);
inline constexpr TypeId kF64 = simpleType(TypeKind::F64);
inline constexpr TypeId kBool = simpleType(TypeKind::Bool);
inline constexpr TypeId kChar = simpleType(TypeKind::Char);
inline constexpr TypeId kNever = simpleType(TypeKind::Never);
inline constexpr TypeId kError = simpleType(TypeKind::Error);
inline constexpr TypeId kUnit = simpleType(TypeKind::Tuple);

using TypeList = std::span<const TypeId>;

// Down to this depth, a type is quicker to walk as a tree than to memoise.
inline constexpr unsigned kDepthWorthMemoising = 3;

struct Type {
  TypeKind kind;
  // Whether such a type occurs anywhere in this one, so that most walks stop at once.
  bool hasParameter : 1 = false;
  bool hasVariable : 1 = false;
  bool hasError : 1 = false;
  bool hasProjection : 1 = false;
  bool hasOpaque : 1 = false;
  std::uint32_t index = 0;    // The id of its definition. Parameter, Variable: its number.
  Symbol name;                // Parameter only.
  EnvironmentId environment;  // Of the Parameters in it; unset if they have no bounds.
  TypeList arguments;

  DataId data() const { return DataId(index); }
  AssociatedTypeId associated() const { return AssociatedTypeId(index); }
  TraitId dynTrait() const { return TraitId(index); }
  TypeId element() const { return arguments.front(); }
  TypeList parameters() const { return arguments.first(arguments.size() - 1); }
  TypeId result() const { return arguments.back(); }
};

// Stands for the set of all types, and stores each when it is first named. Naming a type changes
// no answer of the table, so every operation is const.
class TypeTable {
 public:
  TypeTable();
  TypeTable(const TypeTable&) = delete;
  TypeTable& operator=(const TypeTable&) = delete;

  // By value: the table may grow at any time. The lists that it points to never move.
  Type operator[](TypeId id) const { return types_[id]; }
  TypeKind kind(TypeId id) const { return types_[id].kind; }
  std::size_t size() const { return types_.size(); }

  TypeId tuple(TypeList fields) const {
    return intern({.kind = TypeKind::Tuple, .arguments = fields});
  }
  TypeId array(TypeId element) const { return wrap(TypeKind::Array, element); }
  TypeId lent(TypeId target) const { return wrap(TypeKind::Lent, target); }
  TypeId function(TypeList parameters, TypeId result) const;
  TypeId data(DataId definition, TypeList arguments = {}) const;
  TypeId parameter(std::uint32_t index, Symbol name, EnvironmentId environment = {}) const;
  TypeId projection(AssociatedTypeId definition, TypeList arguments) const {
    return intern(
        {.kind = TypeKind::Projection, .index = definition.index, .arguments = arguments});
  }
  TypeId dyn(TraitId trait, TypeList arguments) const {
    return intern({.kind = TypeKind::Dyn, .index = trait.index, .arguments = arguments});
  }
  TypeId opaque(AssociatedTypeId definition, TypeList arguments) const {
    return intern({.kind = TypeKind::Opaque, .index = definition.index, .arguments = arguments});
  }
  TypeId variable(std::uint32_t index) const;
  // The same outermost type as `type`, around other arguments.
  TypeId withArguments(TypeId type, TypeList arguments) const;

  // Equal lists get the same address, which lasts as long as the table.
  TypeList list(TypeList types) const {
    return types.empty() ? TypeList() : types_[tuple(types)].arguments;
  }

  // Replaces every Parameter by its entry in `arguments`, all at once, and normalises the result.
  TypeId substitute(TypeId type, TypeList arguments) const {
    return normalise(substituteAsWritten(type, arguments));
  }
  TypeList substitute(TypeList types, TypeList arguments) const;
  // Without normalising, for use while impls are still being declared.
  TypeId substituteAsWritten(TypeId type, TypeList arguments) const {
    return types_[type].hasParameter ? substituteParts(type, arguments, 0) : type;
  }

  // Replaces every Projection whose value an impl or a bound gives. The trait solver does the work.
  TypeId normalise(TypeId type) const {
    return types_[type].hasProjection ? normaliser_(type) : type;
  }
  void setNormaliser(std::function<TypeId(TypeId)> normaliser) {
    normaliser_ = std::move(normaliser);
  }

 private:
  // The set of types holds only their ids, which keeps it small enough to stay in the cache.
  struct ShapeHash {
    const IdVector<TypeId, Type>* types;

    std::size_t operator()(const Type& type) const;
    std::size_t operator()(TypeId id) const { return (*this)((*types)[id]); }
  };
  struct SameShape {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
    const IdVector<TypeId, Type>* types;

    bool operator()(TypeId id, const Type& type) const;
    bool operator()(TypeId left, TypeId right) const { return left == right; }
  };

  TypeId intern(Type type) const;
  TypeId wrap(TypeKind kind, TypeId argument) const;
  TypeId substituteParts(TypeId type, TypeList arguments, unsigned depth) const;

  mutable Arena lists_;
  mutable IdVector<TypeId, Type> types_;
  mutable tsl::robin_set<TypeId, ShapeHash, SameShape, std::allocator<TypeId>, true> interned_;
  mutable HashMap<std::pair<TypeId, const TypeId*>, TypeId> substitutions_;
  mutable std::vector<TypeId> variables_;
  std::function<TypeId(TypeId)> normaliser_;
};

}  // namespace sprout::ir
