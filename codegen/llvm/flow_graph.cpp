#include "codegen/llvm/flow_graph.h"

#include <fmt/core.h>

#include "frontend/base/support/hash_map.h"

namespace sprout::codegen {
namespace {

// The inside of a DOT string, with each line set to the left.
std::string dotText(std::string_view text) {
  // Graphviz refuses a string much over 16 KB, but joins strings that have a `+` between them.
  constexpr std::size_t kLongestRun = 4000;
  std::string out;
  std::size_t run = 0;
  for (const char byte : text) {
    if (byte == '"' || byte == '\\') out += '\\';
    out += byte == '\n' ? "\\l" : byte == '&' ? "&amp;" : std::string(1, byte);
    if (++run % kLongestRun == 0) out += "\" + \"";
  }
  return out;
}

std::string_view takeThrough(std::string_view& text, std::string_view end) {
  const std::size_t found = text.find(end);
  const std::string_view taken = text.substr(0, found);
  text.remove_prefix(found == std::string_view::npos ? text.size() : found + end.size());
  return taken;
}

std::string edgeLabel(Reg jump, unsigned successor) {
  if (LLVMIsASwitchInst(jump) != nullptr) {
    if (successor == 0) return "otherwise";
    return std::to_string(LLVMConstIntGetSExtValue(LLVMGetOperand(jump, 2 * successor)));
  }
  if (LLVMGetNumSuccessors(jump) == 1) return "";
  return successor == 0 ? "true" : "false";
}

// `listing` is the body as LLVM prints it, with an empty line between blocks.
std::string cluster(Reg function, std::size_t number, std::string_view listing) {
  std::size_t length = 0;
  const char* name = LLVMGetValueName2(function, &length);
  std::string out =
      fmt::format("  subgraph cluster_{} {{\n    label=\"{}\";\n", number, dotText({name, length}));
  std::vector<LLVMBasicBlockRef> blocks(LLVMCountBasicBlocks(function));
  LLVMGetBasicBlocks(function, blocks.data());
  HashMap<LLVMBasicBlockRef, std::string> nodes;
  for (LLVMBasicBlockRef block : blocks) {
    const std::string node = fmt::format("f{}_{}", number, nodes.size());
    out += fmt::format("    {} [label=\"{}\\l\"];\n", node, dotText(takeThrough(listing, "\n\n")));
    nodes.emplace(block, node);
  }
  for (LLVMBasicBlockRef block : blocks) {
    Reg jump = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); ++i) {
      out += fmt::format("    {} -> {} [label=\"{}\"];\n", nodes.at(block),
                         nodes.at(LLVMGetSuccessor(jump, i)), edgeLabel(jump, i));
    }
  }
  return out + "  }\n";
}

}  // namespace

// LLVM numbers the whole module to print any part of it, so it is printed once and cut up.
std::string flowGraph(const Module& module) {
  const std::string text = module.text();
  std::string_view rest = text;
  std::string out = "digraph program {\n  node [shape=box, fontname=monospace];\n";
  std::size_t count = 0;
  for (Reg function : module.functions()) {
    if (LLVMIsDeclaration(function) != 0) continue;
    takeThrough(rest, "\ndefine ");
    takeThrough(rest, "\n");
    out += cluster(function, count++, takeThrough(rest, "\n}"));
  }
  return out + "}\n";
}

}  // namespace sprout::codegen
