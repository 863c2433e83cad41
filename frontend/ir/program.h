#pragma once

#include <array>
#include <deque>
#include <optional>
#include <string>

#include "frontend/base/source/source_map.h"
#include "frontend/base/support/arena.h"
#include "frontend/base/support/symbol.h"
#include "frontend/ir/body.h"
#include "frontend/ir/definitions.h"
#include "frontend/ir/known.h"
#include "frontend/ir/move_only.h"
#include "frontend/ir/types.h"

namespace sprout::ir {

// A table whose entries never move, because references to them are held while it grows.
template <class Key, class Value>
using DefinitionTable = IdVector<Key, Value, std::deque<Value>>;

// Everything that is known about one program, and all that an engine sees of the frontend: tables
// of definitions, named by ids, and one generic body for each function.
//
// Bodies and derived impls are made on demand, so a run pays only for the parts of the standard
// library that it reaches. Asking for one may therefore add definitions, and needs a mutable
// Program, as does making nodes in its arena. All else can be read through a const one.
class Program {
 public:
  // The parts that only the compiler can supply.
  class Supplier {
   public:
    virtual ~Supplier() = default;
    // Checks and lowers a standard function, or writes a derived one.
    virtual void supplyBody(FunctionId function) = 0;
    // The written or derived impl of a trait that holds for types without parameters.
    virtual ImplChoice implFor(TraitRef trait) = 0;
    // The function that converts to a `dyn` type, or that calls a method through its table.
    virtual FunctionId dynFunction(Instance member) = 0;
    // Evaluates the constant if need be. Null after an error.
    virtual const Expr* constantValue(ConstantId constant) = 0;
  };

  // Most nodes that a pass makes are soon garbage. While one of these lasts, `arena` is a fresh
  // one, whose nodes end with it.
  class Scratch {
   public:
    explicit Scratch(Program& program);
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

   private:
    Program& program_;
    Arena* outerLasting_;
  };

  // While one of these lasts, `arena` is the program's own again.
  class Lasting {
   public:
    explicit Lasting(Program& program);
    Lasting(const Lasting&) = delete;
    Lasting& operator=(const Lasting&) = delete;
    ~Lasting();

   private:
    Program& program_;
    Arena* parked_;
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
  DefinitionTable<AssociatedTypeId, AssociatedType> associatedTypes;
  DefinitionTable<EnvironmentId, Environment> environments;

  MoveOnlyTypes moveOnly{*this};

  DataId known(KnownData name) const { return knownData_[indexOf(name)]; }
  const TraitId& known(KnownTrait name) const { return knownTraits_[indexOf(name)]; }
  FunctionId known(KnownFunction name) const { return knownFunctions_[indexOf(name)]; }
  void setKnown(KnownData name, DataId id) { knownData_[indexOf(name)] = id; }
  void setKnown(KnownTrait name, TraitId id) { knownTraits_[indexOf(name)] = id; }
  void setKnown(KnownFunction name, FunctionId id) { knownFunctions_[indexOf(name)] = id; }

  TypeId stringType() const {
    return string_ ? string_ : string_ = types.data(known(KnownData::String));
  }
  bool is(TypeId type, KnownData name) const {
    return types.kind(type) == TypeKind::Data && types[type].data() == known(name);
  }
  // The types of the fields of a tuple, or of one variant of a struct or enum.
  TypeList fieldTypes(TypeId type, std::uint32_t variant = 0) const;
  // The boxed struct in which a `dyn` keeps a value of this type.
  TypeId dynCell(TypeId value) const { return types.data(known(KnownData::DynCell), {&value, 1}); }
  // The Parameter types that stand for `generics` inside their own definition.
  TypeList identityArguments(Generics generics) const;
  Predicates predicatesOf(Generics generics) const {
    const bool hasAny = !generics.empty() && generics.front().environment;
    return hasAny ? environments[generics.front().environment].predicates : Predicates();
  }
  // How many of a function's type parameters are those of its trait or impl.
  std::size_t inheritedCount(const Function& function) const {
    if (function.impl) return impls[function.impl].generics.size();
    return function.trait ? traits[function.trait].generics.size() : 0;
  }

  // The instance that a call runs: for a trait's member, the impl's function or the default method.
  Instance bind(Instance callee);
  // The constant for an instance, without parameters, of a function that `isConstant`.
  ConstantId constantOf(Instance instance);

  struct StoredBody {
    Body body;
    bool isNormal = false;  // It has been put in normal form: see passes/normal_body.h.
  };

  void setBody(FunctionId function, Body body);
  bool hasBody(FunctionId function) const {
    return function.index < bodies_.size() && bodies_[function];
  }
  // Asks the supplier for the body if there is none yet.
  StoredBody& requireBody(FunctionId function);

 private:
  static constexpr std::size_t indexOf(auto name) { return static_cast<std::size_t>(name); }

  Instance bindMember(Instance callee);
  FunctionId readerOf(ConstantId constant);

  Supplier& supplier_;
  // Each Scratch parks the arena that it has replaced in one of these.
  std::deque<Arena> parkedArenas_;
  std::size_t scratchDepth_ = 0;
  Arena* parkedLasting_ = nullptr;
  HashMap<Instance, ConstantId> constantInstances_;
  HashMap<ConstantId, FunctionId> constantReaders_;
  DefinitionTable<FunctionId, std::optional<StoredBody>> bodies_;
  mutable TypeId string_;
  mutable HashMap<std::pair<TypeId, std::uint32_t>, TypeList> fieldTypes_;
  std::array<DataId, static_cast<std::size_t>(KnownData::Count)> knownData_;
  std::array<TraitId, static_cast<std::size_t>(KnownTrait::Count)> knownTraits_;
  std::array<FunctionId, static_cast<std::size_t>(KnownFunction::Count)> knownFunctions_;
};

// A type as users write it, cut short if it is long. An inference variable is `_`.
std::string typeName(const Program& program, TypeId type);

}  // namespace sprout::ir
