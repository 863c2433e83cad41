#include "frontend/sema/lower/entry.h"

#include "frontend/ir/builder.h"
#include "frontend/sema/foreign/c_functions.h"

namespace sprout::sema {
namespace {

// Reports a result that gives no exit status.
bool checkResultOfStart(Items& items, const ir::Function& function) {
  const ir::Program& program = items.program;
  const std::string_view name = items.text(function.name);
  const ir::TypeId type = function.result;
  const ir::Type result = program.types[type];
  if (program.is(type, ir::KnownData::Result) && result.arguments[0] == ir::kUnit) {
    const ir::TypeId error = result.arguments[1];
    if (items.solver.prove(error, program.known(ir::KnownTrait::Show)) == Proof::Holds) return true;
    items.diagnostics.report(Diag::InvalidMain, function.span,
                             "the error type of `{}` needs `Show`, which `{}` does not implement",
                             name, ir::typeName(program, error));
  } else if (type == ir::kUnit || type == ir::kI64 || type == ir::kNever) {
    return true;
  } else if (!result.hasError) {
    items.diagnostics.report(Diag::InvalidMain, function.span,
                             "`{}` returns `()`, `i64` or `Result<(), E>`, not `{}`", name,
                             ir::typeName(program, type));
  }
  return false;
}

ir::Expr* callForStatus(ir::Program& program, ir::Builder& build, ir::FunctionId function) {
  const ir::TypeId result = program.functions[function].result;
  build.span = program.functions[function].span;
  ir::Expr* call = build.call(function, {}, {});
  if (program.is(result, ir::KnownData::Result)) {
    return build.call(ir::KnownFunction::ExitStatus, {program.types[result].arguments[1]}, {call});
  }
  return result == ir::kI64 ? call : build.block({call}, build.integer(0));
}

ir::Declaration besideFunction(ir::Program& program, ir::FunctionId function,
                               std::string_view name) {
  return {program.symbols.intern(name), program.functions[function].span,
          program.functions[function].module};
}

// `atol(getenv(kTestVariable))`
ir::Expr* chosenTest(ir::Program& program, ir::Builder& build, ir::FunctionId neighbour) {
  const auto callC = [&](std::string_view name, ir::Expr* argument) {
    const ir::Parameter parameter{argument->type, argument->is<ir::Lend>()};
    return build.call(declareCFunction(program, besideFunction(program, neighbour, name),
                                       {&parameter, 1}, ir::kI64),
                      {}, {argument});
  };
  ir::Expr* bytes = build.call(ir::KnownFunction::CString, {}, {build.text(kTestVariable)});
  const ir::LocalId name = build.temporary(bytes->type);
  return build.block({build.let(name, bytes)},
                     callC("atol", callC("getenv", build.lend(build.read(name)))));
}

}  // namespace

ir::FunctionId findMain(Items& items, ir::ModuleId root) {
  ir::Program& program = items.program;
  const auto binding =
      items.names.findInModule(root, Namespace::Values, {program.symbols.intern("main")});
  const auto* id = binding ? std::get_if<ir::FunctionId>(&binding->meaning) : nullptr;
  if (id == nullptr) return {};

  const ir::Function& main = program.functions[*id];
  if (!main.parameters.empty() || !main.generics.empty()) {
    items.diagnostics
        .report(Diag::InvalidMain, main.span, "`main` takes no parameters and no type parameters")
        .help("`std::env::args()` gives the program's arguments");
    return {};
  }
  return checkResultOfStart(items, main) ? *id : ir::FunctionId();
}

ir::FunctionId addEntry(ir::Program& program, const ir::Declaration& declaration, ir::Body body) {
  ir::Function entry{declaration};
  entry.kind = ir::FunctionKind::Entry;
  entry.result = ir::kI64;
  const ir::FunctionId id = program.functions.add(entry);
  program.setBody(id, std::move(body));
  return id;
}

ir::FunctionId makeEntry(ir::Program& program, ir::FunctionId main) {
  ir::Body body;
  ir::Builder build(program, body);
  body.root = callForStatus(program, build, main);
  return addEntry(program, besideFunction(program, main, "{entry}"), std::move(body));
}

ir::FunctionId makeTestEntry(Items& items, std::span<const ir::FunctionId> tests) {
  ir::Program& program = items.program;
  for (const ir::FunctionId test : tests) checkResultOfStart(items, program.functions[test]);
  if (items.diagnostics.hasErrors()) return {};

  ir::Body body;
  ir::Builder build(program, body, program.functions[tests.front()].span);
  ir::Expr* position = chosenTest(program, build, tests.front());
  std::vector<ir::Arm> arms;
  for (const ir::FunctionId test : tests) {
    const bool isLast = arms.size() + 1 == tests.size();
    arms.push_back(
        {.pattern = isLast ? build.wildcard(ir::kI64)
                           : build.pattern(ir::kI64, ir::RangePattern{arms.size(), arms.size()}),
         .body = callForStatus(program, build, test)});
  }
  body.root = build.match(position, arms);
  return addEntry(program, besideFunction(program, tests.front(), "{entry}"), std::move(body));
}

}  // namespace sprout::sema
