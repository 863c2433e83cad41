#include <filesystem>

#include <unistd.h>

#include "driver/cli/verbs.h"
#include "driver/compile/executables.h"
#include "driver/project/project.h"
#include "driver/system/failure.h"
#include "driver/system/sources.h"
#include "frontend/passes/instances/mangler.h"
#include "frontend/syntax/parse/parser.h"
#include "frontend/syntax/printer.h"
#include "host/files/guard.h"
#include "host/files/streams.h"
#include "host/files/write.h"
#include "host/projects.h"

namespace sprout::driver {
namespace {

constexpr std::string_view kLibraryExtension = ".sprlib";

std::string defaultOutput(const Invocation& invocation, bool isLibrary) {
  return std::filesystem::path(invocation.crates.back().crate.path)
      .stem()
      .concat(isLibrary ? kLibraryExtension : "");
}

// Unset for stdout.
std::optional<std::string> destinationOf(const Invocation& invocation) {
  if (invocation.output) return invocation.output;
  if (!invocation.emit) return defaultOutput(invocation, invocation.makesLibrary);
  if (invocation.emit == Stage::Obj && isatty(STDOUT_FILENO) != 0) {
    throw host::UsageError("an object file is not for a terminal", "name a file with `-o`");
  }
  return std::nullopt;
}

// Needs nothing but the root file, and that it parses.
std::optional<std::string> syntaxTreeText(const Invocation& invocation) {
  SourceMap sources;
  SymbolTable symbols;
  Arena arena;
  Diagnostics diagnostics;
  const Crate& root = invocation.crates.back().crate;
  const FileId file = sources.add(root.path, readSource(root.file()));
  const syntax::ParsedFile parsed = syntax::parseFile({sources, symbols, arena, diagnostics}, file);
  host::writeStderr(renderDiagnostics(diagnostics, sources, invocation.style));
  if (diagnostics.hasErrors()) return std::nullopt;
  return syntax::printTree(parsed.items, symbols);
}

std::optional<std::string> produceLibrary(const Invocation& invocation, Compilation& compilation) {
  const std::string& input = invocation.crates.back().crate.file();
  if (invocation.emit && invocation.emit != Stage::Metadata && invocation.emit != Stage::Ir) {
    throw host::UsageError("a library has no instances or machine code",
                           "`--emit` takes ast, ir or metadata for it");
  }
  if (invocation.emit == Stage::Metadata && input.ends_with(kLibraryExtension))
    return describeLibrary(input, readSource(input));
  if (!compilation.checkLibrary()) return std::nullopt;
  if (invocation.emit == Stage::Ir) return compilation.printIr();
  if (!invocation.emit) return compilation.writeLibrary(*destinationOf(invocation));
  return describeLibrary(input, compilation.writeLibrary(defaultOutput(invocation, true)));
}

std::optional<std::string> produce(const Invocation& invocation, Compilation& compilation) {
  if (invocation.emit == Stage::Ast) return syntaxTreeText(invocation);
  if (invocation.makesLibrary || invocation.emit == Stage::Metadata)
    return produceLibrary(invocation, compilation);
  const CheckedProgram* checked = compilation.check();
  if (checked == nullptr) return std::nullopt;
  switch (*invocation.emit) {
    case Stage::Ast:
    case Stage::Metadata:
    case Stage::Ir: return compilation.printIr();
    case Stage::Instances: return ir::listInstances(checked->program, checked->instances);
    case Stage::Layout:
      return ir::listLayouts(checked->program, checked->layouts, checked->instances);
    case Stage::Mono: return compilation.generate(codegen::Output::Mono);
    case Stage::Cfg: return compilation.generate(codegen::Output::FlowGraph);
    case Stage::Llvm: return compilation.generate(codegen::Output::Llvm);
    case Stage::Asm: return compilation.generate(codegen::Output::Assembly);
    case Stage::Obj: return compilation.generate(codegen::Output::Object);
    case Stage::Rust: return compilation.writeTwin();
  }
  return std::nullopt;
}

void writeOutput(const std::string& path, std::string_view bytes, const Words& inputs,
                 host::FileKind kind) {
  host::refuseToOverwriteInput(path, inputs);
  host::refuseToOverwriteSource(path);
  host::writeFile(path, bytes, kind);
}

// Everything but an executable.
int buildData(const Invocation& invocation) {
  const std::optional<std::string> destination = destinationOf(invocation);
  Compilation compilation(invocation, Compilation::Warnings::Show);
  const std::optional<std::string> bytes = produce(invocation, compilation);
  if (!bytes) return kBadInput;
  if (destination) {
    writeOutput(*destination, *bytes, compilation.inputs(), host::FileKind::Data);
  } else {
    host::writeStdout(*bytes);
  }
  return kSuccess;
}

std::string pathInTarget(const Project& project, const std::string& name) {
  const std::filesystem::path target = project.folder() / host::kTargetFolder;
  std::filesystem::create_directories(target);
  return target / name;
}

// A library names those that it uses, so each package's is written.
int buildLibraries(const Project& project, const Invocation& given) {
  const auto pathOf = [&](const std::string& name) {
    return pathInTarget(project, name + std::string(kLibraryExtension));
  };
  for (const Package& package : project.packages()) {
    Invocation invocation = project.forLibraryAlone(given, package);
    invocation.makesLibrary = true;
    for (const Dependency& each : package.manifest.dependencies)
      invocation.libraries.push_back({each.name, pathOf(each.name)});
    const bool isOwn = &package == &project.packages().back();
    if (!isOwn) invocation.emit.reset();
    if (!isOwn || (!given.output && !given.emit)) invocation.output = pathOf(package.manifest.name);
    if (const int status = buildData(invocation); status != kSuccess) return status;
  }
  return kSuccess;
}

}  // namespace

int buildVerb(const Invocation& invocation) {
  const Subject subject(invocation);
  if (subject.isProjectLibrary()) return buildLibraries(*subject.project, invocation);
  if (invocation.emit || invocation.makesLibrary) return buildData(subject.invocation);
  const std::optional<Executable> executable =
      makeExecutable(subject.invocation, Compilation::Warnings::Show);
  if (!executable) return kBadInput;
  std::string path = *destinationOf(subject.invocation);
  if (subject.project && !invocation.output)
    path = pathInTarget(*subject.project, subject.project->name());
  writeOutput(path, executable->bytes, executable->inputs, host::FileKind::Executable);
  return kSuccess;
}

}  // namespace sprout::driver
