#include "driver/testing/suite.h"

#include <cstdlib>

#include "driver/system/execute.h"
#include "driver/system/failure.h"
#include "driver/testing/properties.h"
#include "frontend/sema/lower/entry.h"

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

}  // namespace

TestSuite::TestSuite(const Invocation& invocation, std::string namePrefix, Words exampleNames)
    : invocation_(invocation),
      namePrefix_(std::move(namePrefix)),
      exampleNames_(std::move(exampleNames)),
      compilation_(invocation, Compilation::Warnings::Show) {}

std::vector<NamedTest> TestSuite::allTests(sema::Items& items) const {
  std::vector<NamedTest> tests;
  tests.reserve(items.tests.size() + exampleNames_.size());
  for (const sema::Test& test : items.tests)
    tests.push_back({test, namePrefix_ + nameOfTest(items.program, test.function)});
  const auto roots = compilation_.earlierRoots().last(exampleNames_.size());
  for (std::size_t i = 0; i < roots.size(); ++i) {
    if (const ir::FunctionId main = sema::findMain(items, roots[i]))
      tests.push_back({{main}, exampleNames_[i]});
  }
  return tests;
}

bool TestSuite::compile(const std::string& filter) {
  const CheckedProgram* checked = compilation_.check([&](Compiler& compiler) {
    std::vector<ir::FunctionId> functions;
    for (NamedTest& test : allTests(compiler.items())) {
      if (test.name.find(filter) == std::string::npos) continue;
      if (invocation_.runsIgnored && !std::exchange(test.isIgnored, false)) continue;
      test.position = functions.size();
      if (!test.isIgnored) functions.push_back(test.function);
      tests_.push_back(std::move(test));
    }
    return functions.empty() ? std::nullopt : compiler.prepareTests(functions);
  });
  if (checked != nullptr) executable_ = compilation_.generate(codegen::Output::Executable);
  return !compilation_.compiler().diagnostics().hasErrors();
}

std::optional<std::string> TestSuite::run(const NamedTest& test) {
  ir::Program& program = compilation_.compiler().program();
  setenv(sema::kTestVariable, std::to_string(test.position).c_str(), 1);
  const auto interpret = [&]() -> int {
    const auto interpreter = compilation_.makeInterpreter();
    // As in native code, the handlers and destructors of C libraries run.
    std::exit(interpreter->run(sema::makeEntry(program, test.function), {}));
  };
  const auto runNatively = [&]() -> int { executeImage(executable_, test.name, {}); };
  TestJob job{[&] { return runReportingFailures(invocation_.style, interpret); },
              [&] { return runReportingFailures(invocation_.style, runNatively); },
              invocation_.secondsPerTest,
              test.shouldPanic ? std::optional(test.expectedPanic) : std::nullopt};
  const ir::Function& function = program.functions[test.function];
  if (function.parameters.empty()) return runTest(job);
  job.passingStatus = sema::kAllCasesPassed;
  Words parameters;
  for (const Symbol name : function.parameterNames)
    parameters.emplace_back(program.symbols.text(name));
  return runProperty(job, parameters, invocation_.seed);
}

}  // namespace sprout::driver
