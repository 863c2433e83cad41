#include <vector>

#include "frontend/sema/moves/destroy.h"
#include "frontend/sema/traits/exact_impl.h"

namespace sprout::sema {
namespace {

using ir::KnownFunction;

constexpr std::size_t kDestroyMember = 0;

bool needsDestroy(const ir::Program& program, ir::TypeId type) {
  return program.moveOnly.of(type, {}) == ir::Copying::MoveOnlyWithDrop;
}

ir::Expr* destroyParts(ir::Program& program, ir::Builder& build, ir::TypeId type,
                       ir::LocalId self) {
  const ir::Type shape = program.types[type];
  if (shape.kind == ir::TypeKind::Array)
    return build.call(KnownFunction::DestroyEach, shape.arguments,
                      {build.read(self), build.integer(0)});
  if (program.is(type, ir::KnownData::Drain)) {
    return build.call(KnownFunction::DestroyEach, shape.arguments,
                      {build.field(build.read(self), 0), build.field(build.read(self), 1)});
  }
  const ir::Data* data = shape.kind == ir::TypeKind::Data ? &program.data[shape.data()] : nullptr;
  if (data != nullptr && data->extension != nullptr) {
    return build.block({build.call(KnownFunction::BeforeCallingC, {}, {}),
                        build.call(data->extension->onDrop, {}, {build.lend(build.read(self))})});
  }
  std::vector<ir::Arm> arms;
  for (std::uint32_t variant = 0; variant < (data != nullptr ? data->variants.size() : 1);
       ++variant) {
    std::vector<ir::Pattern*> fields;
    std::vector<ir::Expr*> statements;
    for (const ir::TypeId field : program.fieldTypes(type, variant)) {
      const ir::LocalId part =
          needsDestroy(program, field) ? build.temporary(field) : ir::LocalId();
      fields.push_back(part ? build.binding(part) : build.wildcard(field));
      if (part) statements.push_back(destroy(program, build, build.read(part)));
    }
    arms.push_back(
        {.pattern = build.variant(type, variant, fields), .body = build.block(statements)});
  }
  return build.match(build.read(self), arms);
}

}  // namespace

ir::Expr* destroy(ir::Program& program, ir::Builder& build, ir::Expr* value) {
  return build.call(program.traits[program.known(ir::KnownTrait::Destroy)].members[kDestroyMember],
                    {value->type}, {value});
}

ir::ImplId makeDestroyImpl(ir::Program& program, ir::TypeId type) {
  return makeExactImpl(
      program, ir::KnownTrait::Destroy, type,
      [&](std::size_t member, ir::Builder& build, std::span<const ir::LocalId> parameters) {
        if (!needsDestroy(program, type)) return build.unit();
        if (member == kDestroyMember) return destroyParts(program, build, type, parameters[0]);
        return build.call(KnownFunction::DestroyEach, {type},
                          {build.read(parameters[0]), build.read(parameters[1])});
      });
}

}  // namespace sprout::sema
