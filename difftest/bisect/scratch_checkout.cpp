#include "difftest/bisect/scratch_checkout.h"

#include "difftest/support/error.h"
#include "difftest/support/machine.h"

namespace sprout::difftest {
namespace {

constexpr std::size_t kShownBuildBytes = 1000;

}  // namespace

// `git clone --shared` would not do: it copies a shallow repository, and leaves a partial one
// unable to fetch what it lacks.
ScratchCheckout::ScratchCheckout(const Repository& origin, BuildRecipe recipe)
    : recipe_(std::move(recipe)),
      originsGitFolder_(origin.gitFolder()),
      repository_(scratch_ / "checkout") {
  recipe_.product = normalPath(recipe_.product);
  if (recipe_.product.starts_with('/') || recipe_.product.starts_with("..")) {
    refuse("here --sprout is where the build leaves the toolchain within a checkout, such as {}",
           BuildRecipe().product);
  }
  requireExecutableTemporaryFiles();
  makeFolders(repository_.folder());
  repository_.git({"init", "--quiet", "--template=",
                   "--object-format=" + origin.git({"rev-parse", "--show-object-format"})});
  const std::string ours = joinPath(repository_.folder(), ".git");
  writeFile(joinPath(ours, "objects/info/alternates"), joinPath(originsGitFolder_, "objects\n"));
  if (origin.isShallow())
    copyTree(joinPath(originsGitFolder_, "shallow"), joinPath(ours, "shallow"));
  // A build may ask `git describe` for its version.
  const std::string tags =
      origin.git({"for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"});
  if (!tags.empty()) writeFile(joinPath(ours, "packed-refs"), tags + "\n");
  // A partial clone fetches from its remote, and the address of a submodule may be relative to it.
  for (const auto& [key, value] :
       origin.settings({"--local"}, R"(^remote\..*\.(url|promisor|partialclonefilter)$)")) {
    repository_.git({"config", "--add", key, value});
    isPartial_ |= key.ends_with(".promisor");
  }
}

void ScratchCheckout::checkOut(const std::string& commit) const {
  const ProcessResult result =
      repository_.tryGit({"checkout", "--quiet", "--force", "--detach", commit});
  refuseIfMachineFailed(result, ProcessRole::Build);
  // Git may succeed although it could not write some files.
  if (!result.succeeded() || !repository_.git({"ls-files", "--deleted"}).empty()) {
    refuse("cannot check out {}{}\n{}", repository_.headline(commit),
           isPartial_
               ? ": this is a partial (blobless) clone, and its remote did not supply the files"
               : "",
           trimmed(result.err.start()));
  }
  repository_.git({"clean", "--quiet", "-ffdx"});
}

std::optional<std::string> ScratchCheckout::checkOutSubmodules() const {
  if (!exists(joinPath(repository_.folder(), ".gitmodules"))) return std::nullopt;
  // The user's own copy of a submodule needs no network, and may hold commits that are not pushed.
  constexpr std::string_view kSection = "submodule.";
  for (const auto& [key, address] :
       repository_.settings({"--file", ".gitmodules"}, R"(^submodule\..*\.url$)")) {
    const std::string name = withoutExtension(key.substr(kSection.size()));
    const std::string local = joinPath(originsGitFolder_, "modules/" + name);
    if (isFolder(local)) repository_.git({"config", key, local});
  }
  const ProcessResult result =
      repository_.tryGit({"-c", "protocol.file.allow=always", "submodule", "update", "--init",
                          "--recursive", "--force", "--checkout"});
  if (!result.succeeded())
    return fmt::format("a submodule cannot be checked out\n{}",
                       trimmed(result.err.last(kShownBuildBytes)));
  repository_.git({"submodule", "--quiet", "foreach", "--recursive", "git clean --quiet -ffdx"});
  return std::nullopt;
}

std::optional<std::string> ScratchCheckout::build(const std::string& commit) const {
  checkOut(commit);
  if (auto failure = checkOutSubmodules()) return failure;
  const ProcessResult result = repository_.run({"sh", "-c", "exec 1>&2\n" + recipe_.command});
  refuseIfMachineFailed(result, ProcessRole::Build);
  if (!result.succeeded()) {
    return fmt::format("the build {}\n{}", describeEnding(result),
                       trimmed(result.err.last(kShownBuildBytes)));
  }
  if (!exists(productPath())) return fmt::format("the build left nothing at {}", recipe_.product);
  return std::nullopt;
}

}  // namespace sprout::difftest
