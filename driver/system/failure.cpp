#include "driver/system/failure.h"

#include <exception>
#include <new>

#include "driver/system/crash.h"
#include "driver/system/files.h"
#include "frontend/sema/library/library_file.h"

namespace sprout::driver {

int complain(const Failure& failure, const RenderOptions& style) {
  Diagnostics diagnostics;
  Diagnostic& diagnostic = diagnostics.report(Diag::CommandFailed, {}, "{}", failure.message);
  if (!failure.help.empty()) diagnostic.help("{}", failure.help);
  writeStderr(renderDiagnostics(diagnostics, SourceMap(), style));
  return failure.status;
}

int runReportingFailures(const RenderOptions& style, const std::function<int()>& work) {
  try {
    return work();
  } catch (const Failure& failure) {
    return complain(failure, style);
  } catch (const BadLibrary& error) {
    return complain({kBadInput, error.what()}, style);
  } catch (const std::bad_alloc&) {
    return complain({kBadInput, "the compiler ran out of memory"}, style);
  } catch (const std::exception& error) {
    reportOwnFault(error.what());
    return kFaultStatus;
  }
}

}  // namespace sprout::driver
