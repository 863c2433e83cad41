#include "driver/system/failure.h"

#include <exception>
#include <new>

#include "codegen/support/build_error.h"
#include "driver/system/crash.h"
#include "frontend/sema/library/library_file.h"
#include "host/files/streams.h"

namespace sprout::driver {

int reportError(const host::Error& error, const RenderOptions& style) {
  Diagnostics diagnostics;
  Diagnostic& diagnostic = diagnostics.report(Diag::CommandFailed, {}, "{}", error.what());
  if (!error.help().empty()) diagnostic.help("{}", error.help());
  host::writeStderr(renderDiagnostics(diagnostics, SourceMap(), style));
  return dynamic_cast<const host::UsageError*>(&error) != nullptr ? kBadUsage : kBadInput;
}

int runReportingFailures(const RenderOptions& style, const std::function<int()>& work) {
  try {
    return work();
  } catch (const host::Error& error) {
    return reportError(error, style);
  } catch (const BadLibrary& error) {
    return reportError(host::Error(error.what()), style);
  } catch (const codegen::BuildError& error) {
    return reportError(host::Error(error.what()), style);
  } catch (const std::bad_alloc&) {
    return reportError(host::Error("the compiler ran out of memory"), style);
  } catch (const std::exception& error) {
    reportOwnFault(error.what());
    return kFaultStatus;
  }
}

}  // namespace sprout::driver
