#include "driver/repl/completer.h"

#include "driver/compile/compilation.h"
#include "driver/lsp/query/completion.h"
#include "driver/repl/entry_reader.h"
#include "driver/system/sources.h"

namespace sprout::driver {

void EntryCompleter::addEntry(const std::string& entry) {
  if (!entry.starts_with(':')) entries_ += entry + "\n;";
}

Words EntryCompleter::complete(const std::string& typed) const {
  const std::string_view start = lastWordOf(typed);
  Words names;
  if (typed.starts_with(':') && typed.size() == start.size() + 1) {
    names = {"help", "quit", "reload", "type", "vars"};
  } else {
    lsp::query::Project project{basicOptions(invocation_), [](Compiler& /*compiler*/) {}};
    project.options.readFile = tryReadSource;
    for (const auto& [crate, text] : invocation_.crates) {
      project.crates.push_back(crate);
      project.crates.back().path = crate.file();
    }
    const std::string text = fmt::format(
        "{}\nfn entries_so_far() {{{}{}", tryReadSource(project.root()).text.value_or(""), entries_,
        typed.starts_with(':') ? typed.substr(typed.find(' ') + 1) : typed);
    for (auto& each :
         lsp::query::complete(project.with(project.root(), text), project.root(), text.size()))
      names.push_back(std::move(each.name));
  }
  std::erase_if(names, [&](const std::string& name) {
    return !name.starts_with(start) || name == "entries_so_far";
  });
  return names;
}

}  // namespace sprout::driver
