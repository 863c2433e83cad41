#include "frontend/sema/lower/revealer.h"

#include "frontend/sema/traits/opaque.h"

namespace sprout::sema {
namespace {

template <class Visit>
void forEachTypeOf(const ir::TypeTable& types, Typing& typing, const Visit& change) {
  const auto visitInstance = [&](ir::Instance& instance) {
    instance.arguments = types[change(types.tuple(instance.arguments))].arguments;
  };
  const auto visit = [&](TypedNode& node) {
    if (node.type) node.type = change(node.type);
    if (node.convertedTo) node.convertedTo = change(node.convertedTo);
    if (auto* instance = std::get_if<ir::Instance>(&node.resolution)) visitInstance(*instance);
  };
  for (TypedNode& node : typing.exprs) visit(node);
  for (TypedNode& node : typing.patterns) visit(node);
  for (Variable& variable : typing.variables) variable.type = change(variable.type);
  for (auto at = typing.intoIterators.begin(); at != typing.intoIterators.end(); ++at)
    visitInstance(at.value());
}

class Revealer {
 public:
  Revealer(Items& items, const std::function<void(ir::FunctionId)>& compile)
      : items_(items), program_(items.program), compile_(compile) {}

  // All functions are compiled first: one that is reached in mid-expansion would see a false cycle.
  bool run(Typing& typing) {
    for (const auto& [id, type] : typing.hiddenTypes) program_.associatedTypes[id].value = type;
    for (const auto& [id, type] : typing.hiddenTypes) discover(id);
    forEachTypeOf(program_.types, typing, [&](ir::TypeId type) { return discoverAll_(type); });
    if (hasFailed_) return false;
    for (const ir::AssociatedTypeId id : found_) {
      ir::Function& function = program_.functions[program_.associatedTypes[id].function];
      valueOf(id);
      function.result = reveal(function.declaredResult);
    }
    if (!hasFailed_)
      forEachTypeOf(program_.types, typing, [&](ir::TypeId type) { return reveal(type); });
    return !hasFailed_;
  }

 private:
  void discover(ir::AssociatedTypeId id) {
    if (!seen_.insert(id).second) return;
    found_.push_back(id);
    const ir::AssociatedType& opaque = program_.associatedTypes[id];
    compile_(opaque.function);
    if (!opaque.value || program_.types[opaque.value].hasError) {
      hasFailed_ = true;
      return;
    }
    discoverAll_(opaque.value);
    discoverAll_(program_.functions[opaque.function].declaredResult);
  }

  ir::TypeId reveal(ir::TypeId type) { return program_.types.normalise(revealAll_(type)); }

  ir::TypeId valueOf(ir::AssociatedTypeId id) {
    ir::AssociatedType& opaque = program_.associatedTypes[id];
    if (!program_.types[opaque.value].hasOpaque) return opaque.value;
    if (!expanding_.insert(id).second) {
      items_.diagnostics
          .report(Diag::RecursiveImplTrait, opaque.span,
                  "the type behind this would contain itself")
          .help("return a struct or an enum, which can");
      hasFailed_ = true;
      return opaque.value = ir::kError;
    }
    const ir::TypeId value = reveal(opaque.value);
    return opaque.value = value;
  }

  Items& items_;
  ir::Program& program_;
  const std::function<void(ir::FunctionId)>& compile_;
  std::vector<ir::AssociatedTypeId> found_;
  HashSet<ir::AssociatedTypeId> seen_;
  HashSet<ir::AssociatedTypeId> expanding_;
  bool hasFailed_ = false;
  OpaqueMapper discoverAll_{program_.types, [this](ir::TypeId opaque) {
                              discover(program_.types[opaque].associated());
                              return opaque;
                            }};
  OpaqueMapper revealAll_{program_.types, [this](ir::TypeId opaque) {
                            const ir::Type shape = program_.types[opaque];
                            return program_.types.substituteAsWritten(valueOf(shape.associated()),
                                                                      shape.arguments);
                          }};
};

}  // namespace

bool revealHiddenTypes(Items& items, Typing& typing,
                       const std::function<void(ir::FunctionId)>& compile) {
  return (!typing.hasOpaqueTypes && typing.hiddenTypes.empty()) ||
         Revealer(items, compile).run(typing);
}

}  // namespace sprout::sema
