#include "difftest/bisect/scratch_checkout.h"

#include <cstdio>
#include <cstdlib>

#include <unistd.h>

#include "difftest/report/report.h"
#include "difftest/support/error.h"

namespace sprout::difftest {
namespace {

constexpr std::size_t kCachedBuilds = 32;
constexpr std::size_t kShownBuildBytes = 1000;

std::string defaultCache() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  if (cache != nullptr && *cache != 0) return joinPath(cache, "difftest");
  const char* home = std::getenv("HOME");
  if (home == nullptr) refuse("HOME is not set; give --cache");
  return joinPath(home, ".cache/difftest");
}

// Another bisection may read the cache at any time, so an entry appears whole or not at all.
void storeAtomically(const std::string& file, const std::string& entry) {
  const std::string draft = fmt::format("{}.{}", entry, getpid());
  copyTree(file, draft);
  std::rename(draft.c_str(), entry.c_str());
}

}  // namespace

ScratchCheckout::ScratchCheckout(const Repository& origin, BuildRecipe recipe)
    : recipe_(std::move(recipe)),
      builds_(joinPath(recipe_.cache.empty() ? defaultCache() : recipe_.cache, "sprout-builds")),
      clone_(scratch_ / "checkout") {
  // The product is deleted before each build.
  recipe_.product = normalPath(recipe_.product);
  if (recipe_.product.starts_with('/') || recipe_.product.starts_with("..") ||
      recipe_.product == ".") {
    refuse("here --sprout is where the build leaves `sprout` within a checkout, such as {}",
           BuildRecipe().product);
  }
  const std::string gitFolder =
      origin.git({"rev-parse", "--path-format=absolute", "--git-common-dir"});
  recipeKey_ = fingerprint({gitFolder, recipe_.command, recipe_.product});
  makeFolders(builds_);
  origin.git({"clone", "--quiet", "--shared", "--no-checkout", gitFolder, clone_.folder()});
}

std::optional<std::string> ScratchCheckout::build(const std::string& commit) const {
  // What an earlier commit left must never be taken for this one's product.
  std::remove(productPath().c_str());
  clone_.git({"checkout", "--quiet", "--force", "--detach", commit});
  const std::string entry =
      joinPath(builds_, clone_.git({"rev-parse", commit + "^{tree}"}) + "-" + recipeKey_);
  if (exists(entry)) {
    makeFolders(folderOf(productPath()));
    std::remove(productPath().c_str());
    copyTree(entry, productPath());
    return std::nullopt;
  }
  const ProcessResult result = clone_.run({"sh", "-c", "exec 2>&1\n" + recipe_.command});
  if (!result.succeeded()) {
    return fmt::format("`{}` {}\n{}", recipe_.command, describeEnding(result),
                       trimmed(result.out.last(kShownBuildBytes)));
  }
  if (findProgram(productPath()).empty())
    return fmt::format("`{}` left no program at {}", recipe_.command, recipe_.product);
  storeAtomically(productPath(), entry);
  keepNewest(builds_, kCachedBuilds);
  return std::nullopt;
}

}  // namespace sprout::difftest
