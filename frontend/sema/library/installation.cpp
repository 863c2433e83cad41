#include "frontend/sema/library/installation.h"

#include <algorithm>
#include <map>

#include "frontend/ir/clone.h"
#include "frontend/ir/layout/recursion.h"
#include "frontend/ir/verify/verifier.h"
#include "frontend/sema/traits/coherence.h"
#include "frontend/sema/traits/derive.h"

namespace sprout::sema {
namespace {

class Installer {
 public:
  Installer(Libraries& libraries, const ReadMetadata& read)
      : libraries_(libraries), items_(libraries.items), program_(items_.program), read_(read) {}

  void install(const std::string& name) {
    linkModules(name);
    for (const ir::DataId id : all<ir::DataId>()) indexData(id);
    for (const ir::TraitId id : all<ir::TraitId>()) indexTrait(id);
    indexImpls();
    for (const ir::FunctionId id : all<ir::FunctionId>()) attachBounds(program_.functions[id]);
    for (const auto& [module, space, symbol, binding] : read_.exports) {
      const auto* variant = std::get_if<VariantId>(&binding.meaning);
      require(variant == nullptr || variant->index < program_.data[variant->data].variants.size());
      items_.names.define(module, space, symbol, binding);
    }
    Diagnostics errors;
    ir::checkRecursion(program_, all<ir::DataId>(), errors);
    checkImpls(program_, items_.solver, all<ir::ImplId>(), errors);
    require(!errors.hasErrors() && !items_.diagnostics.hasErrors());
    adoptBodies();
  }

 private:
  template <class Key>
  const std::vector<Key>& all() const {
    return std::get<std::vector<Key>>(read_.definitions);
  }

  static void require(bool holds) {
    if (!holds) throw std::runtime_error("its definitions do not fit together");
  }

  void linkModules(const std::string& name) {
    require(!all<ir::ModuleId>().empty());
    const ir::ModuleId root = all<ir::ModuleId>().front();
    for (const ir::ModuleId id : all<ir::ModuleId>()) {
      ir::Module& module = program_.modules[id];
      require(id == root ? !module.parent && !module.isBlock
                         : root <= module.parent && module.parent < id);
      module.root = root;
    }
    items_.solver.setPackage({root});
    program_.modules[root].name = program_.symbols.intern(name);
  }

  void indexData(ir::DataId id) {
    const ir::Data& data = program_.data[id];
    require(data.isEnum || data.variants.size() == 1);
    for (std::uint32_t index = 0; index < data.variants.size(); ++index) {
      const ir::Variant& variant = data.variants[index];
      if (data.isEnum) items_.members.addVariant({id, index}, variant.name);
      items_.names.addVariantName(id, variant.name);
      require(!variant.numberBase ||
              (variant.fields.empty() && program_.constants[variant.numberBase].type == ir::kI64 &&
               program_.constants[variant.numberBase].value->is<ir::Scalar>()));
      for (std::uint32_t field = 0; field < variant.fields.size(); ++field) {
        require(static_cast<bool>(variant.fields[field].name) ==
                (variant.style == ir::FieldStyle::Named));
        if (variant.fields[field].name)
          items_.members.addField({id, index}, variant.fields[field].name, field);
      }
    }
  }

  // A stored type parameter is only a position. Here it gets the bounds of its definition.
  void attachBounds(ir::Function& function) {
    if (function.parent) function.generics = program_.functions[function.parent].generics;
    if (function.generics.empty() || !function.generics.front().environment) return;
    const ir::TypeList own = program_.identityArguments(function.generics);
    const std::span<ir::Parameter> parameters = program_.arena.copy(function.parameters);
    for (ir::Parameter& each : parameters) each.type = program_.types.substitute(each.type, own);
    function.parameters = parameters;
    function.result = program_.types.substitute(function.result, own);
  }

  void attachBounds(ir::Impl& impl) {
    const ir::TypeList own = program_.identityArguments(impl.generics);
    impl.self = program_.types.substituteAsWritten(impl.self, own);
    if (!impl.trait) return;
    const ir::Trait& trait = program_.traits[impl.trait];
    require(impl.arguments.size() == trait.generics.size() &&
            impl.associatedTypes.size() == trait.associatedTypes.size() &&
            !program_.types[program_.types.tuple(impl.arguments)].hasProjection);
    impl.arguments = program_.types.substitute(impl.arguments, own);
    const ir::TypeId values = program_.types.tuple(impl.associatedTypes);
    impl.associatedTypes =
        program_.types[program_.types.substituteAsWritten(values, own)].arguments;
  }

  void indexTrait(ir::TraitId id) {
    require(!program_.predicatesOf(program_.traits[id].generics).empty());
    for (const ir::AssociatedTypeId member : program_.traits[id].associatedTypes)
      require(program_.associatedTypes[member].trait == id);
    for (const ir::FunctionId member : program_.traits[id].members) {
      require(program_.functions[member].trait == id &&
              program_.functions[member].generics.size() >= program_.traits[id].generics.size());
      items_.members.addTraitMember(member);
    }
  }

  // An impl's members are found by name, as a standard trait may gain hidden ones.
  void indexImpls() {
    std::map<ir::ImplId, std::vector<ir::FunctionId>> written;
    for (const ir::FunctionId id : all<ir::FunctionId>()) {
      const ir::Function& function = program_.functions[id];
      require(!function.hasReceiver || !function.parameters.empty());
      if (!function.impl) continue;
      require(function.generics.size() >= program_.impls[function.impl].generics.size());
      written[function.impl].push_back(id);
      if (!program_.impls[function.impl].trait)
        items_.members.addInherent(function.name, {function.impl, id});
    }
    for (const ir::ConstantId id : all<ir::ConstantId>()) {
      const ir::Constant& constant = program_.constants[id];
      if (constant.impl) items_.members.addInherent(constant.name, {constant.impl, id});
    }
    for (const ir::ImplId id : all<ir::ImplId>()) {
      ir::Impl& impl = program_.impls[id];
      attachBounds(impl);
      require(!impl.isDerived || (impl.trait && canSeal(program_, impl.trait) &&
                                  program_.types.kind(impl.self) == ir::TypeKind::Data));
      impl.members = program_.arena.copy(
          impl.trait ? inTraitOrder(program_.traits[impl.trait], written[id]) : written[id]);
      if (impl.trait) items_.addTraitImpl(id);
    }
  }

  std::vector<ir::FunctionId> inTraitOrder(const ir::Trait& trait,
                                           const std::vector<ir::FunctionId>& written) const {
    std::vector<ir::FunctionId> members;
    for (const ir::FunctionId declared : trait.members) {
      const auto found =
          std::ranges::find(written, program_.functions[declared].name,
                            [&](ir::FunctionId id) { return program_.functions[id].name; });
      members.push_back(found != written.end() ? *found : ir::FunctionId());
    }
    return members;
  }

  void adoptBodies() {
    HashSet<ir::FunctionId> supplied;
    for (const schema::StoredBody& stored : read_.bodies) {
      ir::Body body{.parameters = {stored.parameters.begin(), stored.parameters.end()},
                    .captures = {stored.captures.begin(), stored.captures.end()},
                    .labelCount = stored.labelCount,
                    .root = stored.root};
      for (const ir::Local& local : stored.locals) body.locals.add(local);
      const ir::Generics generics = program_.functions[stored.function].generics;
      if (!generics.empty() && generics.front().environment)
        body = ir::cloneBody(program_, body, program_.identityArguments(generics));
      ir::verifyFunction(program_, stored.function, body, ir::Stage::Lowered);
      ir::FunctionId owner = stored.function;
      while (const ir::FunctionId parent = program_.functions[owner].parent) {
        require(parent < owner);
        owner = parent;
      }
      require(supplied.insert(stored.function).second);
      libraries_.bodies.adopt(owner, stored.function, std::move(body));
    }
    for (const ir::FunctionId id : all<ir::FunctionId>()) {
      const ir::FunctionKind kind = program_.functions[id].kind;
      require(supplied.contains(id) ==
              (kind == ir::FunctionKind::Written || kind == ir::FunctionKind::Closure));
    }
  }

  Libraries& libraries_;
  Items& items_;
  ir::Program& program_;
  const ReadMetadata& read_;
};

}  // namespace

void installLibrary(Libraries& libraries, const ReadMetadata& read, const std::string& name) {
  Installer(libraries, read).install(name);
}

}  // namespace sprout::sema
