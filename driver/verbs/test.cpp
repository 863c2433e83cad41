#include <algorithm>
#include <cstdlib>
#include <cstring>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "driver/cli/verbs.h"
#include "driver/compile/compilation.h"
#include "driver/system/execute.h"
#include "driver/system/failure.h"
#include "driver/system/fork.h"
#include "driver/system/sources.h"
#include "frontend/base/support/file_descriptor.h"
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

struct TestRun {
  int status;
  std::string out;
  std::string err;

  bool operator==(const TestRun&) const = default;

  std::string transcript() const {
    std::string text;
    for (const std::string& stream : {out, err}) {
      text += stream.empty() || stream.ends_with('\n') ? stream : stream + "\n(no line end)\n";
    }
    if (status < 0) return text + fmt::format("killed by a signal: {}\n", strsignal(-status));
    return status == 0 || !err.empty() ? text
                                       : text + fmt::format("exited with status {}\n", status);
  }
};

TestRun runIsolated(const RenderOptions& style, const std::function<int()>& work) {
  const FileDescriptor in(open("/dev/null", O_RDONLY | O_CLOEXEC));
  const FileDescriptor out(memfd_create("stdout", MFD_CLOEXEC));
  const FileDescriptor err(memfd_create("stderr", MFD_CLOEXEC));
  const int status = waitForFork(startFork(style, [&] {
    dup2(in.number(), STDIN_FILENO);
    dup2(out.number(), STDOUT_FILENO);
    dup2(err.number(), STDERR_FILENO);
    return work();
  }));
  const auto contents = [](const FileDescriptor& file) { return readSource(file.path()); };
  return {status, contents(out), contents(err)};
}

// Empty if the test has passed.
std::string describeFailure(const TestRun& interpreted, const TestRun& native) {
  if (interpreted == native) return interpreted.status == 0 ? "" : interpreted.transcript();
  return fmt::format(
      "The engines differ. In the interpreter (status {}):\n{}In native code (status {}):\n{}",
      interpreted.status, interpreted.transcript(), native.status, native.transcript());
}

std::vector<ir::FunctionId> selectTests(const ir::Program& program, const Words& operands) {
  const std::string filter = operands.size() > 1 ? operands[1] : "";
  std::vector<ir::FunctionId> tests;
  for (const ir::FunctionId id : program.functions.ids()) {
    if (program.functions[id].isTest && nameOfTest(program, id).find(filter) != std::string::npos)
      tests.push_back(id);
  }
  return tests;
}

}  // namespace

int testVerb(const Invocation& invocation) {
  Compilation compilation(invocation, Compilation::Warnings::Show);
  std::vector<ir::FunctionId> tests;
  const CheckedProgram* checked = compilation.check([&](Compiler& compiler) {
    tests = selectTests(compiler.program(), invocation.paths);
    if (!tests.empty()) return compiler.prepareTests(tests);
    if (invocation.paths.size() > 1)
      host::fail("no test has `{}` in its name", invocation.paths[1]);
    throw host::Error(fmt::format("`{}` has no tests", invocation.paths.front()),
                      "put `#[test]` before a function");
  });
  if (checked == nullptr) return kBadInput;
  const std::string executable = compilation.generate(codegen::Output::Executable);

  std::string failures;
  std::size_t failed = 0;
  for (std::size_t position = 0; position < tests.size(); ++position) {
    const std::string name = nameOfTest(checked->program, tests[position]);
    host::writeStdout(
        fmt::format("test {} ... ", name));  // First, so that a test that hangs is named.
    setenv(sema::kTestVariable, std::to_string(position).c_str(), 1);
    const TestRun interpreted = runIsolated(invocation.style, [&] {
      return compilation.makeInterpreter()->run(sema::makeEntry(checked->program, tests[position]),
                                                {});
    });
    const TestRun native =
        runIsolated(invocation.style, [&]() -> int { executeImage(executable, name, {}); });
    const std::string failure = describeFailure(interpreted, native);
    host::writeStdout(failure.empty() ? "ok\n" : "FAILED\n");
    if (failure.empty()) continue;
    ++failed;
    failures += fmt::format("\n---- {} ----\n{}", name, failure);
  }
  host::writeStdout(
      fmt::format("{}\n{} passed, {} failed\n", failures, tests.size() - failed, failed));
  return failed == 0 ? kSuccess : kBadInput;
}

}  // namespace sprout::driver
