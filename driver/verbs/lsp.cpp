#include "driver/cli/verbs.h"
#include "driver/compile/compilation.h"
#include "driver/lsp/server.h"

namespace sprout::driver {

int lspVerb(const Invocation& invocation) {
  lsp::query::Project settings{basicOptions(invocation),
                               [&](Compiler& compiler) { addImports(compiler, invocation); }};
  // The editor does not know which libraries the program will be given.
  settings.options.hasSymbol = [](const std::string& /*symbol*/) { return true; };
  return lsp::serve(std::move(settings));
}

}  // namespace sprout::driver
