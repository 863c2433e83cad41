#include <algorithm>
#include <filesystem>

#include "driver/cli/verbs.h"
#include "driver/project/project.h"
#include "driver/system/failure.h"
#include "driver/system/sources.h"
#include "frontend/syntax/format/formatter.h"
#include "host/files/read.h"
#include "host/files/streams.h"
#include "host/files/write.h"

namespace sprout::driver {
namespace {

namespace fs = std::filesystem;

// The file itself, or the `.spr` files below a folder, hidden ones aside.
Words sourcesAt(const std::string& path) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return {path};
  Words sources;
  for (fs::recursive_directory_iterator entry(path, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code brokenLink;
    if (entry->path().filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->path().extension() == ".spr" && entry->is_regular_file(brokenLink)) {
      sources.push_back(entry->path());
    }
  }
  if (error) host::fail("cannot read all of `{}`: {}", path, error.message());
  std::ranges::sort(sources);
  return sources;
}

Words foldersOfProject() {
  const std::optional<fs::path> project = findProjectFolder();
  if (!project) throw noProjectError();
  Words folders;
  for (const char* name : {"src", "tests"}) {
    if (fs::exists(*project / name)) folders.push_back(fs::proximate(*project / name));
  }
  return folders;
}

// Whether the file is now in the standard style.
bool formatOne(const std::string& path, const Invocation& invocation) {
  SourceMap sources;
  Diagnostics diagnostics;
  const bool isFilter = path == "-";
  const FileId file = isFilter ? sources.add("<stdin>", host::readStdin(kMaxSourceBytes + 1))
                               : sources.add(path, readSource(path));
  const std::string_view original = sources.file(file).text;
  const std::optional<std::string> formatted = syntax::formatFile(sources, file, diagnostics);
  host::writeStderr(renderDiagnostics(diagnostics, sources, invocation.style));
  if (formatted && isFilter && !invocation.checkOnly) {
    host::writeStdout(*formatted);
    return true;
  }
  if (!formatted || *formatted == original) return formatted.has_value();
  if (invocation.checkOnly) {
    const std::size_t same = std::ranges::mismatch(original, *formatted).in1 - original.begin();
    host::writeStdout(fmt::format("{}:{}: not formatted\n", path,
                                  sources.position(sources.file(file).start + same).line));
    return false;
  }
  host::editFile(path, *formatted);
  return true;
}

}  // namespace

int fmtVerb(const Invocation& invocation) {
  int status = kSuccess;
  // One bad file does not keep the others from being formatted.
  const auto attempt = [&](auto step) {
    try {
      step();
    } catch (const host::StdoutError&) {
      throw;
    } catch (const host::Error& error) {
      status = reportError(error, invocation.style);
    }
  };
  Words sources;
  for (const std::string& path : invocation.paths.empty() ? foldersOfProject() : invocation.paths) {
    attempt([&] { std::ranges::move(sourcesAt(path), std::back_inserter(sources)); });
  }
  for (const std::string& path : sources) {
    attempt([&] { status = formatOne(path, invocation) ? status : kBadInput; });
  }
  return status;
}

}  // namespace sprout::driver
