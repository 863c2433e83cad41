#include "frontend/sema/lower/entry.h"

#include "frontend/ir/builder.h"
#include "frontend/ir/predicates.h"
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

ir::Expr* callForStatus(ir::Program& program, ir::Builder& build, ir::FunctionId function,
                        ir::Items<ir::Expr*> arguments) {
  const ir::TypeId result = program.functions[function].result;
  ir::Expr* call = build.call(function, {}, arguments);
  call->span = {};  // A backtrace ends with the function itself.
  if (program.is(result, ir::KnownData::Result)) {
    return build.call(ir::KnownFunction::ExitStatus, {program.types[result].arguments[1]}, {call});
  }
  return result == ir::kI64 ? call : build.block({call}, build.integer(0));
}

// Calls it for each case, up to the first that gives a status other than 0.
ir::Expr* checkProperty(ir::Program& program, ir::Builder& build, ir::FunctionId test) {
  std::vector<ir::TypeId> types;
  for (const ir::Parameter& each : program.functions[test].parameters) types.push_back(each.type);
  const ir::TypeId tuple = program.types.tuple(types);
  const ir::LocalId index = build.temporary(ir::kI64);
  const ir::LocalId values = build.temporary(tuple);
  const ir::LocalId status = build.temporary(ir::kI64);
  std::vector<ir::Expr*> arguments(types.size());
  for (std::uint32_t i = 0; i < types.size(); ++i)
    arguments[i] = build.field(build.read(values), i);
  ir::Expr* oneCase = build.block(
      {build.let(values,
                 build.call(ir::KnownFunction::CaseArguments, {tuple}, {build.read(index)})),
       build.let(status, callForStatus(program, build, test, arguments)),
       build.branch(build.binary(ir::BinaryOp::NotEqual, build.read(status), build.integer(0)),
                    build.make(ir::kUnit, ir::Return{build.read(status)}))});
  ir::Expr* count = build.call(ir::KnownFunction::CountCases, {}, {});
  return build.block(
      {build.make(ir::kUnit, ir::CountedLoop{index, false, build.integer(0), count, oneCase})},
      build.integer(kAllCasesPassed));
}

ir::Expr* runForStatus(ir::Program& program, ir::Builder& build, ir::FunctionId function) {
  build.span = program.functions[function].span;
  return program.functions[function].parameters.empty()
             ? callForStatus(program, build, function, {})
             : checkProperty(program, build, function);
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

void checkTestParameters(Items& items, ir::FunctionId test) {
  const ir::Program& program = items.program;
  const ir::Function& function = program.functions[test];
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    const auto [type, isLent] = function.parameters[i];
    const ir::Predicate goal =
        predicateOn(program.types, type, program.known(ir::KnownTrait::Arbitrary));
    if (!isLent && items.solver.prove(goal) != Proof::Fails) continue;
    items.diagnostics
        .report(Diag::MissingTrait, items.functionSyntax[test]->parameters[i].type->span,
                "a test cannot be given values of `{}{}`", isLent ? "&mut " : "",
                ir::typeName(program, items.solver.explain(goal).self()))
        .note(
            "it can take numbers, text, collections, and types made of those, but no function "
            "and no type with a field that is private to another package");
  }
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
  body.root = runForStatus(program, build, main);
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
         .body = runForStatus(program, build, test)});
  }
  body.root = build.match(position, arms);
  return addEntry(program, besideFunction(program, tests.front(), "{entry}"), std::move(body));
}

}  // namespace sprout::sema
