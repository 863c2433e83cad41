#pragma once

#include "driver/lsp/query/analysis.h"

namespace sprout::driver::lsp {

// Serves one editor on stdin and stdout. Returns 0 after an orderly shutdown, and otherwise 1.
int serve(query::Project settings);

}  // namespace sprout::driver::lsp
