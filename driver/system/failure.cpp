#include "driver/system/failure.h"

#include <exception>
#include <filesystem>
#include <new>

#include "codegen/support/build_error.h"
#include "driver/system/crash.h"
#include "frontend/sema/library/library_file.h"
#include "host/files/streams.h"

namespace sprout::driver {

int reportError(const host::Error& error, const RenderOptions& style) {
  Diagnostics diagnostics;
  const auto* inFile = dynamic_cast<const ErrorInFile*>(&error);
  const FilePlace place =
      inFile != nullptr ? inFile->place : FilePlace{std::make_shared<SourceMap>()};
  Diagnostic& diagnostic = diagnostics.report(Diag::CommandFailed, place.span, "{}", error.what());
  if (!error.help().empty()) diagnostic.help("{}", error.help());
  host::writeStderr(renderDiagnostics(diagnostics, *place.file, style));
  return dynamic_cast<const host::UsageError*>(&error) != nullptr ? kBadUsage : kBadInput;
}

std::string describeError(const host::Error& error) {
  const auto* inFile = dynamic_cast<const ErrorInFile*>(&error);
  if (inFile == nullptr) return error.what();
  const SourceMap& file = *inFile->place.file;
  const Position at = file.position(inFile->place.span.begin);
  return fmt::format("{}:{}:{}: {}", file.file(at.file).path, at.line, at.column, error.what());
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
  } catch (const std::filesystem::filesystem_error& error) {
    return reportError(
        host::Error(fmt::format("{}: {}", error.path1().native(), error.code().message())), style);
  } catch (const std::bad_alloc&) {
    return reportError(host::Error("the compiler ran out of memory"), style);
  } catch (const std::exception& error) {
    reportOwnFault(error.what());
    return kFaultStatus;
  }
}

}  // namespace sprout::driver
