#include "driver/cli/options.h"

#include <cstdlib>

#include <unistd.h>

#include "host/options/values.h"

namespace sprout::driver {
namespace {

using host::parseChoice;
using host::parseCount;
using host::parseNonEmpty;

ExternLibrary parseExtern(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals < text.find('/')) return {text.substr(0, equals), text.substr(equals + 1)};
  const std::string file = text.substr(text.rfind('/') + 1);
  return {file.substr(0, file.rfind('.')), text};
}

using Text = const std::string&;

constexpr Option kOptions[] = {
    {"--interp", "", RunOptions, "Run in the interpreter; make no machine code",
     [](Invocation& it, Text) { it.interpret = true; }},
    {"--plain", "", RunOptions, "Run in the interpreter with all its shortcuts off",
     [](Invocation& it, Text) { it.interpret = it.plain = true; }},
    {"--copies", "", RunOptions, "At exit, print the positions whose writes copied the most bytes",
     [](Invocation& it, Text) { it.countsCopies = true; }},

    {"-o", "PATH", BuildOptions,
     "Where to write (default: the file's name without .spr, or target/NAME)",
     [](Invocation& it, Text value) { it.output = parseNonEmpty(value); }},
    {"--emit", "KIND", BuildOptions,
     "Print a stage instead of linking: ast, ir, instances, layout, mono, cfg, llvm, asm, obj, "
     "metadata or rust",
     [](Invocation& it, Text value) {
       it.emit = parseChoice<Stage>(value, {"ast", "ir", "instances", "layout", "mono", "cfg",
                                            "llvm", "asm", "obj", "metadata", "rust"});
     }},

    {"--check", "", FmtOptions, "Change nothing; list the files that would change, and fail if any",
     [](Invocation& it, Text) { it.checkOnly = true; }},

    {"--timeout", "SECONDS", TestOptions, "Fail a test that runs longer on an engine (default: 60)",
     [](Invocation& it, Text value) { host::parseValue(value, it.secondsPerTest); }},
    {"-j", "N", TestOptions, "How many tests to run at once (default: one for each core)",
     [](Invocation& it, Text value) { host::parseValue(value, it.jobs); }},
    {"--ignored", "", TestOptions, "Run the tests that have #[ignore], and no others",
     [](Invocation& it, Text) { it.runsIgnored = true; }},
    {"--seed", "N", TestOptions, "Choose other values for the tests with parameters (default: 0)",
     [](Invocation& it, Text value) { host::parseValue(value, it.seed); }},
    {"--junit", "FILE", TestOptions, "Write the verdicts as JUnit XML too",
     [](Invocation& it, Text value) { it.junitFile = parseNonEmpty(value); }},

    {"--std", "", DocOptions, "Document the standard library",
     [](Invocation& it, Text) { it.documentsStandardLibrary = true; }},

    {"--locked", "", ProjectOptions, "Fail if sprout.lock would have to change",
     [](Invocation& it, Text) { it.isLocked = true; }},

    {"-O", "LEVEL", CompilerFlags, "How hard to optimise, from -O0 to -O3 (default: -O2)",
     [](Invocation& it, Text value) {
       it.optimisationLevel = parseChoice<unsigned>(value, {"0", "1", "2", "3"});
     }},
    {"-g", "", CompilerFlags, "Describe lines, functions and locals to a debugger",
     [](Invocation& it, Text) { it.describesSource = true; }},
    {"--target-cpu", "NAME", CompilerFlags, "The processor to build for; `native` is this one",
     [](Invocation& it, Text value) { it.targetCpu = parseNonEmpty(value); }},
    {"--generics", "HOW", CompilerFlags,
     "specialize (default): code for each instance; shared: one body for each generic function",
     [](Invocation& it, Text value) {
       it.sharesGenerics = parseChoice<bool>(value, {"specialize", "shared"});
     }},
    {"--mono-depth-limit", "N", CompilerFlags,
     "The most instances of one function in a chain of instantiations (default: 64)",
     [](Invocation& it, Text value) { it.depthLimit = parseCount(value, 1); }},
    {"--extern", "[NAME=]FILE", CompilerFlags,
     "Use this .sprlib, as NAME or else by the file's name",
     [](Invocation& it, Text value) { it.libraries.push_back(parseExtern(parseNonEmpty(value))); }},
    {"--lib", "", LibraryOptions, "A library, with no `main`",
     [](Invocation& it, Text) { it.makesLibrary = true; }},
    {"--primitives", "FILE", CompilerFlags, "Register the extension types in this JSON file",
     [](Invocation& it, Text value) { it.primitiveFiles.push_back(parseNonEmpty(value)); }},
    {"-l", "NAME", LinkOptions, "Take C functions from the shared library libNAME.so too",
     [](Invocation& it, Text value) { it.sharedLibraries.push_back(parseNonEmpty(value)); }},
    {"-L", "DIR", LinkOptions, "Look for shared libraries in this folder first",
     [](Invocation& it, Text value) { it.libraryFolders.push_back(parseNonEmpty(value)); }},
    {"--opt-bisect-limit", "N", CompilerFlags, "Run only the first N optimisation steps",
     [](Invocation& it, Text value) { it.bisectLimit = parseCount(value, 0); }},
    {"--part-size", "N", CompilerFlags,
     "Compile a large program in parts of about N instructions (default: 4000)",
     [](Invocation& it, Text value) { it.partSize = parseCount(value, 1); }},
    {"--no-cache", "", CompilerFlags, "Neither read nor write the build cache",
     [](Invocation& it, Text) { it.usesCache = false; }},
    {"--trace", "WHICH", CompilerFlags,
     "Make the program write values to stderr: off (default), all or scalars",
     [](Invocation& it, Text value) {
       it.tracing = parseChoice<sema::Tracing>(value, {"off", "all", "scalars"});
     }},
    {"--timings", "", CompilerFlags, "Print the time of each phase to stderr",
     [](Invocation& it, Text) { it.timings = true; }},

    {"--error-format", "FORMAT", MessageOptions, "human (default), short or json",
     [](Invocation& it, Text value) {
       it.style.format = parseChoice<ErrorFormat>(value, {"human", "short", "json"});
     }},
    {"--color", "WHEN", MessageOptions, "auto (default), always or never",
     [](Invocation& it, Text value) {
       const int choice = parseChoice<int>(value, {"auto", "always", "never"});
       it.style.color = choice == 0 ? colorByDefault() : choice == 1;
     }},
};

std::string_view environmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

bool colorByDefault() {
  return isatty(STDERR_FILENO) != 0 && environmentVariable("NO_COLOR").empty() &&
         environmentVariable("TERM") != "dumb";
}

std::span<const Option> options() { return kOptions; }

}  // namespace sprout::driver
