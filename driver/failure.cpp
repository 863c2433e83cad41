#include "driver/failure.h"

#include "driver/system/files.h"

namespace sprout::driver {

int complain(const Failure& failure, const RenderOptions& style) {
  Diagnostics diagnostics;
  Diagnostic& diagnostic = diagnostics.report(Diag::CommandFailed, {}, "{}", failure.message);
  if (!failure.help.empty()) diagnostic.help("{}", failure.help);
  writeStderr(renderDiagnostics(diagnostics, SourceMap(), style));
  return failure.status;
}

}  // namespace sprout::driver
