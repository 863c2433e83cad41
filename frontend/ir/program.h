#pragma once

#include <array>
#include <deque>
#include <optional>
#include <string>

#include "frontend/ir/body.h"
#include "frontend/ir/definitions.h"
#include "frontend/ir/known.h"
#include "frontend/ir/move_only.h"
#include "frontend/ir/types.h"
#include "frontend/source/source_map.h"
#include "frontend/support/arena.h"
#include "frontend/support/symbol.h"

namespace sprout::ir {

// A table whose entries never move, as it grows whenever a body is asked for.
template <class Key, class Value>
using DefinitionTable = IdVector<Key, Value, std::deque<Value>>;

// Everything that is known about one program, and all that an engine sees of the frontend. Bodies
// are made on demand, so a run pays only for the parts of the standard library that it reaches.
class Program {
 public:
  // The parts that only the compiler can supply.
  class Supplier {
   public:
    virtual ~Supplier() = default;
    // Checks and lowers a standard function, or writes a derived one.
    virtual void supplyBody(FunctionId function) = 0;
    // The written or derived impl that gives `trait` to a type without parameters.
    virtual ImplId implFor(TraitId trait, TypeId self) = 0;
  };

  explicit Program(Supplier& supplier) : supplier_(supplier) {}

  SourceMap sources;
  SymbolTable symbols;
  Arena arena;
  TypeTable types;
  DefinitionTable<ModuleId, Module> modules;
  DefinitionTable<DataId, Data> data;
  DefinitionTable<FunctionId, Function> functions;
  DefinitionTable<ConstantId, Constant> constants;
  DefinitionTable<TraitId, Trait> traits;
  DefinitionTable<ImplId, Impl> impls;

  MoveOnlyTypes moveOnly{*this};

  DataId& known(KnownData name) { return knownData_[static_cast<std::size_t>(name)]; }
  TraitId& known(KnownTrait name) { return knownTraits_[static_cast<std::size_t>(name)]; }
  FunctionId& known(KnownFunction name) { return knownFunctions_[static_cast<std::size_t>(name)]; }

  TypeId stringType() { return string_ ? string_ : string_ = types.data(known(KnownData::String)); }
  bool is(TypeId type, KnownData name) {
    return types.kind(type) == TypeKind::Data && types[type].data() == known(name);
  }
  // The types of the fields of a tuple, or of one variant of a struct or enum.
  TypeList fieldTypes(TypeId type, std::uint32_t variant = 0);
  // The Parameter types that stand for `generics` inside their own definition.
  TypeList identityArguments(Generics generics);

  // The instance that a call runs: for a trait's member, the impl's function or the default method.
  Instance bind(Instance callee);

  void setBody(FunctionId function, Body body);
  bool hasBody(FunctionId function) { return bodies_.grownTo(function).body.has_value(); }
  // As lowering left it or later: enough to tell which functions and types it uses.
  const Body& anyBody(FunctionId function);
  // In normal form (passes/normalise.h), without ownership marks. To change it, clone it.
  // The nodes of a function that `panicsAtCaller` have no spans here.
  const Body& body(FunctionId function);

 private:
  struct StoredBody {
    std::optional<Body> body;
    bool wasUsed = false;
    bool isNormal = false;
  };

  Supplier& supplier_;
  TypeId string_;
  DefinitionTable<FunctionId, StoredBody> bodies_;
  HashMap<std::pair<TypeId, std::uint32_t>, TypeList> fieldTypes_;
  std::array<DataId, static_cast<std::size_t>(KnownData::Count)> knownData_;
  std::array<TraitId, static_cast<std::size_t>(KnownTrait::Count)> knownTraits_;
  std::array<FunctionId, static_cast<std::size_t>(KnownFunction::Count)> knownFunctions_;
};

// A type as users write it, cut short if it is long. An inference variable is `_`.
std::string typeName(const Program& program, TypeId type);

}  // namespace sprout::ir
