#include "frontend/lower/entry.h"

#include "frontend/ir/builder.h"

namespace sprout::sema {

ir::FunctionId findMain(Items& items, ir::ModuleId root) {
  ir::Program& program = items.program;
  const auto binding =
      items.names.findInModule(root, Namespace::Values, {program.symbols.intern("main")});
  const auto* id = binding ? std::get_if<ir::FunctionId>(&binding->meaning) : nullptr;
  if (id == nullptr) return {};

  const ir::Function& main = program.functions[*id];
  const ir::Type result = program.types[main.result];
  const bool isResult =
      program.is(main.result, ir::KnownData::Result) && result.arguments[0] == ir::kUnit;
  if (!main.parameters.empty() || !main.generics.empty()) {
    items.diagnostics
        .report(Diag::InvalidMain, main.span, "`main` takes no parameters and no type parameters")
        .help("`std::env::args()` gives the program's arguments");
  } else if (isResult) {
    if (items.solver.prove(result.arguments[1], program.known(ir::KnownTrait::Show), {}) ==
        Proof::Holds)
      return *id;
    items.diagnostics.report(Diag::InvalidMain, main.span,
                             "the error type of `main` needs `Show`, which `{}` does not implement",
                             ir::typeName(program, result.arguments[1]));
  } else if (main.result == ir::kUnit || main.result == ir::kI64 || main.result == ir::kNever) {
    return *id;
  } else if (!result.hasError) {
    items.diagnostics.report(Diag::InvalidMain, main.span,
                             "`main` returns `()`, `i64` or `Result<(), E>`, not `{}`",
                             ir::typeName(program, main.result));
  }
  return {};
}

ir::FunctionId makeEntry(ir::Program& program, ir::FunctionId main) {
  const ir::Function& called = program.functions[main];
  ir::Function entry{{program.symbols.intern("{entry}"), called.span, called.module}};
  entry.kind = ir::FunctionKind::Entry;
  entry.result = ir::kI64;

  ir::Body body;
  ir::Builder build(program, body, called.span);
  body.root = build.call(main, {}, {});
  if (program.is(called.result, ir::KnownData::Result)) {
    body.root = build.call(ir::KnownFunction::ExitStatus,
                           {program.types[called.result].arguments[1]}, {body.root});
  } else if (called.result != ir::kI64) {
    body.root = build.block({body.root}, build.integer(0));
  }
  const ir::FunctionId id = program.functions.add(entry);
  program.setBody(id, std::move(body));
  return id;
}

}  // namespace sprout::sema
