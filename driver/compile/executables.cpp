#include "driver/compile/executables.h"

#include <filesystem>

#include <nlohmann/json.hpp>

#include "driver/system/sources.h"
#include "frontend/ir/verify/verifier.h"
#include "host/files/read.h"
#include "host/files/streams.h"

namespace sprout::driver {
namespace {

using Json = nlohmann::json;
using Warnings = Compilation::Warnings;

Digest keyOf(const Invocation& it) {
  DigestBuilder key;
  const auto addAll = [&](const Words& words) {
    key.add(words.size());
    for (const std::string& word : words) key.add(word);
  };
  key.add(it.crates.size());
  for (const auto& [crate, text] : it.crates) {
    addAll({crate.path, std::filesystem::absolute(crate.file()), crate.file(), crate.name,
            crate.package, text.value_or("")});
    addAll(crate.dependencies);
    key.add(crate.showsWarnings);
  }
  key.add(it.libraries.size());
  for (const auto& [name, path] : it.libraries) addAll({name, path});
  addAll(it.primitiveFiles);
  key.add(it.optimisationLevel).add(it.sharesGenerics).add(it.countsCopies);
  key.add(static_cast<unsigned>(it.tracing));
  key.add(it.depthLimit.value_or(0)).add(it.partSize.value_or(0));
  key.add(it.describesSource ? std::filesystem::current_path().native() : "");
  key.add(codegen::describeProcessor(it.targetCpu));
  return key.add(static_cast<unsigned>(it.style.format)).add(it.style.color).finish();
}

// The same names may lead to other libraries each time, so they are looked up again.
struct LinkedLibraries {
  LinkedLibraries(const Invocation& invocation, const Words& functions) {
    codegen::CLibraries libraries(invocation.sharedLibraries, invocation.libraryFolders);
    DigestBuilder all;
    for (const std::string& function : functions) all.add(libraries.use(function) != nullptr);
    const codegen::LinkPlan plan = libraries.plan();
    for (const std::string& library : plan.libraries) all.add(library);
    for (const std::string& folder : plan.folders) all.add(folder);
    files = libraries.filesRead();
    for (const std::string& path : files)
      all.add(path).add(digestOf(path.empty() ? "" : host::readFile(path)));
    digest = all.finish().text();
  }

  Words files;
  std::string digest;
};

Digest keyOfBytes(const std::string& digest) { return digestOf("executable " + digest); }

std::optional<Executable> findExecutable(const Cache& cache, const Json& record,
                                         const Invocation& invocation) try {
  Executable found{.inputs = invocation.projectFiles};
  for (const auto& [path, digest] : record.at("files").items()) {
    if (digestOf(tryReadSource(path)).text() != digest.get<std::string>()) return std::nullopt;
    found.inputs.push_back(path);
  }
  const LinkedLibraries linked(invocation, record.at("functions"));
  if (linked.digest != record.at("libraries").get<std::string>()) return std::nullopt;
  std::optional<std::string> bytes = cache.find(keyOfBytes(record.at("executable")));
  if (!bytes) return std::nullopt;
  found.bytes = std::move(*bytes);
  found.inputs.insert(found.inputs.end(), linked.files.begin(), linked.files.end());
  return found;
} catch (const codegen::BuildError&) {
  return std::nullopt;  // The program may no longer call the function that is in trouble.
}

void storeExecutable(const Cache& cache, Digest key, const Invocation& invocation,
                     const Compilation& compilation, const std::string& bytes) {
  const Words functions(compilation.cFunctions().begin(), compilation.cFunctions().end());
  Json record = {{"files", Json::object()},
                 {"functions", functions},
                 {"libraries", LinkedLibraries(invocation, functions).digest},
                 {"executable", digestOf(bytes).text()}};
  for (const auto& [path, digest] : compilation.filesRead()) record["files"][path] = digest.text();
  for (const Warnings shown : {Warnings::Show, Warnings::LostWritesOnly, Warnings::Hide})
    record["diagnostics"][static_cast<std::size_t>(shown)] = compilation.diagnosticsText(shown);
  cache.store(keyOfBytes(record["executable"]), bytes);
  std::string stored;
  Json::to_cbor(record, stored);
  cache.store(key, stored);
}

}  // namespace

std::optional<Executable> makeExecutable(Invocation invocation, Warnings warnings) {
  // The root file may be a pipe, which can be read only once.
  CrateSource& root = invocation.crates.back();
  root.text = readSource(root.crate.file());
  root.crate = withModulesBesideScript(root.crate, *root.text);
  // These ask for the work to be done and seen.
  const Cache cache(invocation.usesCache && !invocation.timings && !invocation.bisectLimit &&
                    ir::requestedVerification() == ir::Verification::Off);
  const Digest key = cache.isOn() ? keyOf(invocation) : Digest();
  if (const std::optional<std::string> stored = cache.find(key)) {
    const Json record = Json::from_cbor(*stored);
    if (std::optional<Executable> found = findExecutable(cache, record, invocation)) {
      host::writeStderr(
          record.at("diagnostics").at(static_cast<std::size_t>(warnings)).get<std::string>());
      found->inputs.push_back(root.crate.file());
      return found;
    }
  }
  Compilation compilation(invocation, warnings);
  if (compilation.check() == nullptr) return std::nullopt;
  Executable made{compilation.generate(codegen::Output::Executable), compilation.inputs()};
  if (cache.isOn()) storeExecutable(cache, key, invocation, compilation, made.bytes);
  return made;
}

}  // namespace sprout::driver
