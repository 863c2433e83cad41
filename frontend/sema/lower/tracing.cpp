#include "frontend/sema/lower/tracing.h"

#include <fmt/core.h>

#include "frontend/sema/traits/exact_impl.h"
#include "frontend/sema/traits/solver.h"

namespace sprout::sema {
namespace {

using ir::KnownFunction;
using ir::KnownTrait;

constexpr std::size_t kValueMember = 0;
constexpr std::size_t kArgumentsMember = 1;

std::string argumentList(const ir::Program& program, ir::TypeId tuple) {
  std::string list;
  for (const ir::TypeId type : program.types[tuple].arguments) {
    list += (list.empty() ? "<" : ", ") + ir::typeName(program, type);
  }
  return list.empty() ? list : list + ">";
}

}  // namespace

ir::Expr* traced(ir::Program& program, ir::Builder& build, const ir::Function& function, Span span,
                 ir::Expr* value) {
  const SourceFile& file = program.sources.file(program.sources.fileAt(span.begin));
  const std::string place = fmt::format("{}\t{}\t{}\t{}", file.path, span.begin - file.start,
                                        span.end - file.start, program.symbols.text(function.name));
  const auto members = program.traits[program.known(KnownTrait::Traced)].members;
  const ir::TypeId arguments = program.types.tuple(program.identityArguments(function.generics));
  const ir::LocalId held = build.temporary(value->type);
  ir::Expr* report =
      build.call(KnownFunction::EndTrace, {},
                 {build.text(place), build.call(members[kArgumentsMember], {arguments}, {}),
                  build.call(members[kValueMember], {value->type}, {build.read(held)})});
  return build.block(
      {build.let(held, value), build.branch(build.call(KnownFunction::BeginTrace, {}, {}), report)},
      build.read(held));
}

ir::ImplId makeTracedImpl(ir::Program& program, TraitSolver& solver, ir::TypeId type) {
  return makeExactImpl(
      program, KnownTrait::Traced, type,
      [&](std::size_t member, ir::Builder& build, std::span<const ir::LocalId> parameters) {
        if (member == kArgumentsMember) return build.text(argumentList(program, type));
        if (solver.prove(type, program.known(KnownTrait::Show)) != Proof::Holds)
          return build.text(fmt::format("a `{}`", ir::typeName(program, type)));
        return build.call(KnownFunction::ShowTraced, {type}, {build.read(parameters[0])});
      });
}

}  // namespace sprout::sema
