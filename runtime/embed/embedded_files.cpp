#include "runtime/embed/embedded_files.h"

// Defines `symbol` and `symbol_end` round a file's bytes, and puts a NUL byte after them.
#define SPROUT_EMBED(symbol, path)                                                     \
  asm(".pushsection .rodata\n.balign 16\n" #symbol ":\n.incbin \"" path "\"\n" #symbol \
      "_end:\n"                                                                        \
      ".byte 0\n.popsection");                                                         \
  extern "C" const char symbol[], symbol##_end[];  // NOLINT(bugprone-macro-parentheses)

SPROUT_EMBED(sprout_runtime_object, "native_runtime.o")
SPROUT_EMBED(sprout_threaded_object, "threaded_runtime.o")
SPROUT_EMBED(sprout_regex_archive, SPROUT_PCRE2_ARCHIVE)
#define SPROUT_MODULE(name) SPROUT_EMBED(sprout_module_##name, "std/" #name ".spr")
#include "standard_modules.def"
#undef SPROUT_MODULE

namespace sprout::runtime {

std::span<const StandardModule> standardModules() {
  static const StandardModule kModules[] = {
#define SPROUT_MODULE(name) {#name, {sprout_module_##name, sprout_module_##name##_end}},
#include "standard_modules.def"
  };
  return kModules;
}

std::string_view runtimeObject() { return {sprout_runtime_object, sprout_runtime_object_end}; }
std::string_view threadedRuntimeObject() {
  return {sprout_threaded_object, sprout_threaded_object_end};
}
std::string_view regexArchive() { return {sprout_regex_archive, sprout_regex_archive_end}; }

}  // namespace sprout::runtime
