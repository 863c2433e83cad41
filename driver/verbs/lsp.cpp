#include "driver/cli/verbs.h"
#include "driver/lsp/server.h"

namespace sprout::driver {

int lspVerb(const Invocation& invocation) { return lsp::serve(invocation); }

}  // namespace sprout::driver
