#include <cstdlib>

#include "driver/cli/verbs.h"
#include "driver/compile/compilation.h"
#include "driver/system/execute.h"
#include "driver/system/failure.h"
#include "driver/testing/test_runner.h"
#include "frontend/sema/lower/entry.h"
#include "host/files/streams.h"

namespace sprout::driver {
namespace {

std::string nameOfTest(const ir::Program& program, ir::FunctionId test) {
  std::string name(program.symbols.text(program.functions[test].name));
  for (ir::ModuleId id = program.functions[test].module; program.modules[id].parent;
       id = program.modules[id].parent) {
    name = fmt::format("{}::{}", program.symbols.text(program.modules[id].name), name);
  }
  return name;
}

std::vector<ir::FunctionId> selectTests(const ir::Program& program, const Words& operands) {
  const std::string filter = operands.size() > 1 ? operands[1] : "";
  std::vector<ir::FunctionId> tests;
  for (const ir::FunctionId id : program.functions.ids()) {
    if (program.functions[id].isTest && nameOfTest(program, id).find(filter) != std::string::npos)
      tests.push_back(id);
  }
  if (!tests.empty()) return tests;
  if (operands.size() > 1) host::fail("no test has `{}` in its name", filter);
  throw host::Error(fmt::format("`{}` has no tests", operands.front()),
                    "put `#[test]` before a function");
}

}  // namespace

int testVerb(const Invocation& invocation) {
  Compilation compilation(invocation, Compilation::Warnings::Show);
  std::vector<ir::FunctionId> tests;
  const CheckedProgram* checked = compilation.check([&](Compiler& compiler) {
    tests = selectTests(compiler.program(), invocation.paths);
    return compiler.prepareTests(tests);
  });
  if (checked == nullptr) return kBadInput;
  const std::string executable = compilation.generate(codegen::Output::Executable);

  std::string failures;
  std::size_t failed = 0;
  for (std::size_t position = 0; position < tests.size(); ++position) {
    const std::string name = nameOfTest(checked->program, tests[position]);
    host::writeStdout(fmt::format("test {} ... ", name));  // First, so that a slow test is named.
    setenv(sema::kTestVariable, std::to_string(position).c_str(), 1);
    const auto interpret = [&]() -> int {
      const auto interpreter = compilation.makeInterpreter();
      // As in native code, the handlers and destructors of C libraries run.
      std::exit(interpreter->run(sema::makeEntry(checked->program, tests[position]), {}));
    };
    const auto runNatively = [&]() -> int { executeImage(executable, name, {}); };
    std::optional<std::string> failure;
    try {
      failure = runTest({[&] { return runReportingFailures(invocation.style, interpret); },
                         [&] { return runReportingFailures(invocation.style, runNatively); }},
                        invocation.secondsPerTest);
    } catch (const host::Error& error) {
      host::writeStdout("not judged\n" + failures);
      reportError(error, invocation.style);
      return kCannotJudge;
    }
    host::writeStdout(failure ? "FAILED\n" : "ok\n");
    if (!failure) continue;
    ++failed;
    failures += fmt::format("\n---- {} ----\n{}", name, *failure);
  }
  host::writeStdout(
      fmt::format("{}\n{} passed, {} failed\n", failures, tests.size() - failed, failed));
  return failed == 0 ? kSuccess : kBadInput;
}

}  // namespace sprout::driver
