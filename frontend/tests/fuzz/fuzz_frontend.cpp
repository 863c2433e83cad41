// A libFuzzer target: any bytes must get diagnostics that can be rendered, or IR that verifies.

#include <cstdint>
#include <cstdlib>

#include "frontend/tests/compiled.h"

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  return setenv("SPROUT_VERIFY", "1", 1);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sprout;
  const Compiled compiled(std::string(data, data + size), "fuzz.spr", [](const std::string&) {
    return FileContents{.failure = "the fuzzer has no files"};
  });
  for (const ErrorFormat format : {ErrorFormat::Human, ErrorFormat::Json}) {
    compiled.render({.format = format});
  }
  if (!compiled.compiler->diagnostics().hasErrors()) compiled.compiler->printIr();
  return 0;
}
