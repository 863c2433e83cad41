#include "frontend/ir/program.h"

#include <algorithm>
#include <utility>

#include "frontend/base/support/internal_error.h"
#include "frontend/base/support/small_vector.h"
#include "frontend/ir/dyn_types.h"

namespace sprout::ir {

Program::Scratch::Scratch(Program& program)
    : program_(program), outerLasting_(program.parkedLasting_) {
  if (program.scratchDepth_ == program.parkedArenas_.size()) program.parkedArenas_.emplace_back();
  Arena& parked = program.parkedArenas_[program.scratchDepth_++];
  program.arena.swap(parked);
  if (outerLasting_ == nullptr) program.parkedLasting_ = &parked;
}

Program::Scratch::~Scratch() {
  program_.arena.clear();
  program_.arena.swap(program_.parkedArenas_[--program_.scratchDepth_]);
  program_.parkedLasting_ = outerLasting_;
}

Program::Lasting::Lasting(Program& program)
    : program_(program), parked_(std::exchange(program.parkedLasting_, nullptr)) {
  if (parked_ != nullptr) program.arena.swap(*parked_);
}

Program::Lasting::~Lasting() {
  if (parked_ != nullptr) program_.arena.swap(*parked_);
  program_.parkedLasting_ = parked_;
}

TypeList Program::fieldTypes(TypeId type, std::uint32_t variant) const {
  const Type shape = types[type];
  if (shape.kind != TypeKind::Data) return shape.arguments;
  const std::pair key(type, variant);
  if (const auto found = fieldTypes_.find(key); found != fieldTypes_.end()) return found->second;
  SmallVector<TypeId> fields;
  for (const FieldDefinition& field : data[shape.data()].variants[variant].fields) {
    fields.add(types.substitute(field.type, shape.arguments));
  }
  return fieldTypes_[key] = types.list(fields);
}

TypeList Program::identityArguments(Generics generics) const {
  SmallVector<TypeId> arguments;
  for (const TypeParameter& parameter : generics) {
    arguments.add(types.parameter(arguments.size(), parameter.name, parameter.environment));
  }
  return types.list(arguments);
}

Instance Program::bind(Instance callee) {
  const Lasting lasting(*this);
  if (!functions[callee.function].isConstant) return bindMember(callee);
  return {readerOf(constantOf(callee))};
}

Instance Program::bindMember(Instance callee) {
  const TraitId id = functions[callee.function].trait;
  if (!id) return callee;
  const Trait& trait = traits[id];
  const std::size_t count = trait.generics.size();
  const TraitRef wanted{id, types.list(callee.arguments.first(count))};
  if (callee.function == known(KnownFunction::ToDyn)) return {supplier_.dynFunction(callee)};
  if (isBuiltIntoDyn(*this, wanted))
    return isDispatched(*this, callee.function) ? Instance{supplier_.dynFunction(callee)} : callee;
  const ImplChoice choice = supplier_.implFor(wanted);
  const auto position = std::ranges::find(trait.members, callee.function) - trait.members.begin();
  const FunctionId member = impls[choice.impl].members[position];
  if (!member) return callee;

  SmallVector<TypeId> arguments(choice.arguments);
  for (const TypeId own : callee.arguments.subspan(count)) arguments.add(own);
  return {member, types.list(arguments)};
}

ConstantId Program::constantOf(Instance instance) {
  const Lasting lasting(*this);
  instance = bindMember(instance);
  ConstantId& id = constantInstances_[instance];
  if (id) return id;
  const Function& function = functions[instance.function];
  Constant constant{static_cast<const Declaration&>(function)};
  constant.type = types.substitute(function.result, instance.arguments);
  constant.origin = instance;
  return id = constants.add(constant);
}

// A function that gives the constant's value, so that engines need only know calls.
FunctionId Program::readerOf(ConstantId constant) {
  if (const auto found = constantReaders_.find(constant); found != constantReaders_.end())
    return found->second;
  Function reader{static_cast<const Declaration&>(constants[constant])};
  reader.kind = FunctionKind::Derived;
  reader.panicsAtCaller = true;
  reader.result = constants[constant].type;
  Expr root{.type = reader.result, .node = Unreachable{}};
  if (const Expr* value = supplier_.constantValue(constant))
    root.node = value->is<Scalar>() ? value->node : ConstantUse{constant};
  const FunctionId id = functions.add(reader);
  setBody(id, {.root = arena.make(root)});
  return constantReaders_[constant] = id;
}

void Program::setBody(FunctionId function, Body body) {
  bodies_.grownTo(function) = StoredBody{std::move(body)};
}

Program::StoredBody& Program::requireBody(FunctionId function) {
  const Lasting lasting(*this);
  if (!hasBody(function)) supplier_.supplyBody(function);
  if (!hasBody(function)) internalError("`{}` has no body", symbols.text(functions[function].name));
  return *bodies_[function];
}

}  // namespace sprout::ir
