#include "driver/cli/verbs.h"
#include "driver/compile/compilation.h"
#include "driver/lsp/server.h"

namespace sprout::driver {

int lspVerb(const Invocation& invocation) {
  query::Project settings{basicOptions(invocation),
                          [&](Compiler& compiler) { addImports(compiler, invocation); }};
  // Opening a file in an editor must not load a shared library.
  settings.options.hasSymbol = [](const std::string& /*symbol*/) { return true; };
  return lsp::serve(std::move(settings));
}

}  // namespace sprout::driver
