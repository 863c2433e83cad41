// A name is a head followed by `$` and the name of each type argument. Every head belongs to one
// definition or shape of type, which fixes the number of its arguments, so no brackets are needed.

#include "frontend/passes/instances/mangler.h"

#include <algorithm>

#include <fmt/core.h>

#include "frontend/ir/predicates.h"

namespace sprout::ir {
namespace {

constexpr std::size_t kLongestName = 200;

// A name that may be too long to write out: its start, and a hash of the whole.
struct Spelling {
  std::string start;
  std::uint64_t hash = 0;

  explicit Spelling(std::string head) : start(std::move(head)) {
    for (const char byte : start) hash = mixHash(hash, static_cast<std::uint8_t>(byte));
  }

  void append(const Spelling& argument) {
    hash = mixHash(mixHash(hash, '$'), argument.hash);
    if (start.size() > kLongestName) return;
    start += '$';
    start.append(argument.start, 0, kLongestName + 1 - start.size());
  }
};

// Gives each head to the first definition that asks, and numbers it for the others.
class HeadRegistry {
 public:
  std::string claim(const std::string& head) {
    const std::uint32_t count = ++counts_[head];
    return count == 1 ? head : fmt::format("{}.{}", head, count);
  }

 private:
  HashMap<std::string, std::uint32_t> counts_;
};

}  // namespace

class Mangler::Names {
 public:
  explicit Names(const Program& program) : program_(program) {}

  std::string name(Instance instance) {
    return finish(withArguments(headOf(instance.function), instance.arguments),
                  {instance.function, program_.types.tuple(instance.arguments)});
  }
  std::string name(TypeId type) { return finish(spell(type), {FunctionId(), type}); }

 private:
  using Owner = std::pair<FunctionId, TypeId>;

  std::string finish(const Spelling& spelling, Owner owner) {
    if (spelling.start.size() <= kLongestName) return spelling.start;
    std::uint64_t hash = spelling.hash;
    while (hashOwners_.try_emplace(hash, owner).first->second != owner) ++hash;
    const std::string ending = fmt::format("#{:016x}", hash);
    return spelling.start.substr(0, kLongestName - ending.size()) + ending;
  }

  Spelling withArguments(std::string head, TypeList arguments) {
    Spelling spelling(std::move(head));
    for (const TypeId argument : arguments) spelling.append(spell(argument));
    return spelling;
  }

  // The result lasts until the next call.
  const Spelling& spell(TypeId type) {
    if (const auto found = spellings_.find(type); found != spellings_.end()) return found->second;
    Spelling spelling = withArguments(headOf(type), program_.types[type].arguments);
    return spellings_.emplace(type, std::move(spelling)).first->second;
  }

  std::string headOf(TypeId id) {
    const Type type = program_.types[id];
    switch (type.kind) {
      case TypeKind::Tuple: return id == kUnit ? "()" : fmt::format("({})", type.arguments.size());
      case TypeKind::Array: return "[]";
      case TypeKind::Function: return fmt::format("fn({})", type.parameters().size());
      case TypeKind::Lent: return "&mut";
      case TypeKind::Data: return headOf(type.data());
      case TypeKind::Dyn: return headOfDyn(type.dynTrait());
      case TypeKind::Parameter: return "_";
      case TypeKind::Projection: return pathOf(program_.associatedTypes[type.associated()]);
      default: return typeName(program_, id);
    }
  }

  std::string headOf(DataId id) {
    if (id == program_.known(KnownData::String)) return "String";
    std::string& head = dataHeads_.grownTo(id);
    if (head.empty()) {
      const std::string path = pathOf(program_.data[id]);
      head = dataRegistry_.claim(isBuiltInName(path) ? "crate::" + path : path);
    }
    return head;
  }

  std::string headOfDyn(TraitId id) {
    std::string& head = dynHeads_.grownTo(id);
    if (head.empty()) head = dataRegistry_.claim("dyn(" + pathOf(program_.traits[id]) + ")");
    return head;
  }

  bool isBuiltInName(const std::string& name) const {
    for (std::size_t type = 0; type < kNever.index; ++type) {
      if (name == typeName(program_, TypeId(type))) return true;
    }
    return name == "String";
  }

  std::string headOf(FunctionId id) {
    if (functionHeads_.grownTo(id).empty()) {
      std::string head = functionRegistry_.claim(plainHeadOf(program_.functions[id]));
      functionHeads_[id] = std::move(head);
    }
    return functionHeads_[id];
  }

  std::string plainHeadOf(const Function& function) {
    if (function.kind == FunctionKind::Entry) return "{entry}";
    if (function.kind == FunctionKind::Closure) {
      return (function.parent ? headOf(function.parent) + "::" : "") + "{closure}";
    }
    const std::string name(program_.symbols.text(function.name));
    if (function.trait) return pathOf(program_.traits[function.trait]) + "::" + name;
    if (!function.impl) return pathOf(function);
    const Impl& impl = program_.impls[function.impl];
    if (!impl.trait) return ownerOf(impl) + "::" + name;
    std::string trait(program_.symbols.text(program_.traits[impl.trait].name));
    for (const TypeId argument : impl.arguments.subspan(1)) {
      if (argument != impl.self) trait += "<" + spell(argument).start + ">";
    }
    return fmt::format("{}::{}::{}", ownerOf(impl), trait, name);
  }

  // `Pair` for `impl<A, B> Pair<A, B>`, but `<Option$i32>` where the arguments matter.
  std::string ownerOf(const Impl& impl) {
    const Type self = program_.types[impl.self];
    if (self.kind == TypeKind::Parameter) {
      const TraitId bound = firstBound(program_, impl.self);
      return bound ? pathOf(program_.traits[bound]) : "_";
    }
    const bool isWhollyGeneric = std::ranges::all_of(self.arguments, [this](TypeId argument) {
      return program_.types.kind(argument) == TypeKind::Parameter;
    });
    return isWhollyGeneric ? headOf(impl.self) : "<" + spell(impl.self).start + ">";
  }

  std::string pathOf(const Declaration& declaration) const {
    std::string path;
    if (declaration.module) appendPath(declaration.module, path);
    return path += program_.symbols.text(declaration.name);
  }

  void appendPath(ModuleId id, std::string& path) const {
    const Module& module = program_.modules[id];
    if (!module.parent && program_.symbols.text(module.name) == "crate") return;
    if (module.parent) appendPath(module.parent, path);
    path += module.name ? program_.symbols.text(module.name) : "_";
    path += "::";
  }

  const Program& program_;
  HeadRegistry dataRegistry_;
  HeadRegistry functionRegistry_;
  IdVector<DataId, std::string> dataHeads_;
  IdVector<TraitId, std::string> dynHeads_;
  IdVector<FunctionId, std::string> functionHeads_;
  HashMap<TypeId, Spelling> spellings_;
  HashMap<std::uint64_t, Owner> hashOwners_;
};

Mangler::Mangler(const Program& program) : names_(std::make_unique<Names>(program)) {}
Mangler::~Mangler() = default;

std::string Mangler::name(Instance instance) { return names_->name(instance); }
std::string Mangler::name(TypeId type) { return names_->name(type); }

}  // namespace sprout::ir
