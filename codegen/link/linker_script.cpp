#include "codegen/link/linker_script.h"

#include <algorithm>

namespace sprout::codegen {
namespace {

// A token is a bracket or a word. It is empty at the end of the script.
std::string_view takeScriptToken(std::string_view& script) {
  const auto take = [&](std::size_t count) {
    const std::string_view taken = script.substr(0, count);
    script.remove_prefix(taken.size());
    return taken;
  };
  const auto takeBetween = [&](std::string_view opener, std::string_view closer) {
    take(opener.size());
    const std::string_view inside = take(script.find(closer));
    take(closer.size());
    return inside;
  };
  while (true) {
    take(script.find_first_not_of(" \t\r\n,;"));
    if (!script.starts_with("/*")) break;
    takeBetween("/*", "*/");
  }
  if (script.starts_with('"')) return takeBetween("\"", "\"");
  return take(std::max<std::size_t>(script.find_first_of(" \t\r\n,;()"), 1));
}

}  // namespace

std::vector<std::string> inputsOfLinkerScript(std::string_view script) {
  std::vector<std::string> inputs;
  std::string_view command;
  int depth = 0;
  for (std::string_view token; !(token = takeScriptToken(script)).empty();) {
    if (token == "(" || token == ")") {
      depth += token == "(" ? 1 : -1;
    } else if (depth == 0) {
      command = token;
    } else if ((command == "INPUT" || command == "GROUP") && token != "AS_NEEDED") {
      inputs.emplace_back(token);  // Every library is loaded only if it is needed.
    }
  }
  return inputs;
}

}  // namespace sprout::codegen
