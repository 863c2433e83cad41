#include <filesystem>

#include "driver/cli/verbs.h"
#include "driver/project/manifest.h"
#include "host/files/write.h"
#include "host/projects.h"

namespace sprout::driver {
namespace {

constexpr std::string_view kNewManifest = R"([package]
name = "{0}"
version = "0.1.0"

[dependencies]
)";

constexpr std::string_view kNewProgram = R"(fn greeting(name: String) -> String {
    format!("Hello, {name}!")
}

fn main() {
    println!("{}", greeting("world"));
}

#[test]
fn greets_by_name() {
    assert_eq!(greeting("Ada"), "Hello, Ada!");
}
)";

constexpr std::string_view kNewLibrary = R"(/// The larger of two numbers.
///
/// ```
/// assert_eq!({0}::larger(2, 3), 3);
/// ```
pub fn larger(a: i64, b: i64) -> i64 {{
    if a > b {{ a }} else {{ b }}
}}

#[test]
fn order_does_not_matter(a: i64, b: i64) {{
    assert_eq!(larger(a, b), larger(b, a));
}}
)";

}  // namespace

int newVerb(const Invocation& invocation) {
  namespace fs = std::filesystem;
  const fs::path folder = invocation.paths.front();
  const std::string name = fs::absolute(folder / "").lexically_normal().parent_path().filename();
  if (const auto fault = faultOfPackageName(name)) throw host::Error(*fault);
  const auto isTaken = [&](const char* file) {
    return fs::exists(fs::symlink_status(folder / file));
  };
  for (const char* file : {host::kManifestFile, host::kMainRoot, host::kLibraryRoot}) {
    if (isTaken(file)) host::fail("`{}` exists already", (folder / file).native());
  }
  fs::create_directories(folder / "src");
  if (invocation.makesLibrary) {
    host::writeFile(folder / host::kLibraryRoot, fmt::format(kNewLibrary, name));
  } else {
    host::writeFile(folder / host::kMainRoot, kNewProgram);
  }
  if (!isTaken(".gitignore")) host::writeFile(folder / ".gitignore", "/target\n");
  host::writeFile(folder / host::kManifestFile, fmt::format(kNewManifest, name));
  return kSuccess;
}

}  // namespace sprout::driver
