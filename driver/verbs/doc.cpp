#include <filesystem>

#include "driver/cli/verbs.h"
#include "driver/compile/compilation.h"
#include "driver/doc/site.h"
#include "driver/project/project.h"
#include "host/files/streams.h"
#include "host/files/write.h"
#include "host/projects.h"

namespace sprout::driver {
namespace {

void replaceSite(const std::filesystem::path& top,
                 const std::map<std::string, std::string>& files) {
  namespace fs = std::filesystem;
  const fs::path folder = fs::proximate(top / host::kTargetFolder / "doc");
  if (fs::exists(folder) && !fs::is_empty(folder) && !fs::exists(folder / doc::kSearchFile))
    throw host::Error(fmt::format("{} holds files that sprout did not write", folder.native()),
                      "move them away");
  fs::create_directories(folder);
  // It comes first, so that a site which is left half written is known as ours.
  host::writeFile(folder / doc::kSearchFile, files.at(doc::kSearchFile));
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (!files.contains(entry.path().filename())) fs::remove_all(entry);
  }
  for (const auto& [name, bytes] : files) host::writeFile(folder / name, bytes);
  host::writeStdout((folder / "index.html").native() + '\n');
}

}  // namespace

int docVerb(const Invocation& invocation) {
  if (invocation.documentsStandardLibrary) {
    if (!invocation.paths.empty()) throw host::UsageError("`sprout doc --std` takes no file");
    Compiler compiler(basicOptions(invocation));
    const ir::ModuleId root =
        compiler.program().modules[compiler.items().files.front().module].root;
    replaceSite(findProjectFolder().value_or("."), doc::writeSite(compiler.items(), {{root}}));
    return kSuccess;
  }
  Subject subject(invocation, Subject::Prefer::Library);
  Crate& own = subject.invocation.crates.back().crate;
  own.name =
      subject.project ? subject.project->name() : std::filesystem::path(own.path).stem().native();
  Compilation compilation(subject.invocation, Compilation::Warnings::Show);
  if (!compilation.checkLibrary()) return kBadInput;

  sema::Items& items = compilation.compiler().items();
  std::vector<doc::DocumentedPackage> packages{
      {items.program.modules[items.files.back().module].root}};
  if (subject.project) {
    const std::vector<Package>& all = subject.project->packages();
    packages.front().version = all.back().manifest.version;
    for (std::size_t i = 0; i + 1 < all.size(); ++i)
      packages.push_back({compilation.earlierRoots()[i], all[i].manifest.version});
  }
  replaceSite(subject.project ? subject.project->folder() : ".", doc::writeSite(items, packages));
  return kSuccess;
}

}  // namespace sprout::driver
