// Mutants of the standard library's Sprout. The linker's --wrap sends `standardModules` here, and
// SPROUT_LIBRARY_MUTANT, as `MODULE LINE TEXT`, replaces one line of one module.

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

#include "runtime/embed/embedded_files.h"

namespace sprout::runtime {

std::span<const StandardModule> realModules() asm("__real__ZN6sprout7runtime15standardModulesEv");
std::span<const StandardModule> mutatedModules() asm(
    "__wrap__ZN6sprout7runtime15standardModulesEv");

std::span<const StandardModule> mutatedModules() {
  const char* setting = std::getenv("SPROUT_LIBRARY_MUTANT");
  if (setting == nullptr) return realModules();
  static std::vector<StandardModule> modules;
  static std::string text;
  if (!modules.empty()) return modules;

  std::string name;
  std::size_t number = 0;
  std::string replacement;
  std::istringstream words(setting);
  std::getline(words >> name >> number, replacement);
  modules.assign(realModules().begin(), realModules().end());
  StandardModule& module =
      modules.at(std::ranges::find(modules, name, &StandardModule::name) - modules.begin());
  std::istringstream lines{std::string(module.text)};
  for (std::string line; std::getline(lines, line);)
    text += (--number == 0 ? replacement : line) + "\n";
  module.text = text;
  return modules;
}

}  // namespace sprout::runtime
