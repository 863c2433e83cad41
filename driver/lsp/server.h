#pragma once

#include "driver/cli/invocation.h"

namespace sprout::driver::lsp {

// Serves one editor on stdin and stdout. Returns 0 after an orderly shutdown, and otherwise 1.
int serve(Invocation settings);

}  // namespace sprout::driver::lsp
