#include "twin/twin.h"

#include <set>

#include <fmt/format.h>

#include "twin/derived.h"
#include "twin/dyn_types.h"
#include "twin/item_writer.h"
#include "twin/prelude.h"

namespace sprout::twin {
namespace {

// These lints would have rustc refuse some valid programs.
constexpr std::string_view kHeader = R"(// The Rust twin of a Sprout program. Compile it with
//     rustc --edition 2021 -C overflow-checks=on
#![allow(warnings, arithmetic_overflow, unconditional_panic, overflowing_literals)]
#![allow(bindings_with_variant_name, text_direction_codepoint_in_literal, long_running_const_eval)]
#![allow(dependency_on_unit_never_type_fallback)]
#![recursion_limit = "1024"]

fn main() {
    program::__start();
}

)";

// A row for each type that the program may ask `std::mem` about, if the root can name it.
Code layoutTable(const Context& context, const CheckedProgram& checked) {
  std::set<ir::TypeId> types;
  for (const auto [function, type] : context.layoutQueries) {
    for (const ir::Instance& instance : checked.instances.instances) {
      if (instance.function == function)
        types.insert(context.program.types.substitute(type, instance.arguments));
    }
  }
  Lines rows;
  const sema::Scope scope{context.root};
  for (const ir::TypeId type : types) {
    TypeSpeller speller(context, scope, context.program.functions[checked.entry].span);
    const Code name = speller.spell(type);
    if (speller.hasLeftGaps()) continue;
    const ir::Layout& layout = checked.layouts.of(type);
    rows.push_back(fmt::format("(::std::any::TypeId::of::<{}>(), {}, {})", name, layout.size,
                               layout.alignment));
  }
  return "vec![" + join(rows) + "]";
}

}  // namespace

std::string writeTwin(const Recording& recording, const CheckedProgram& checked) {
  Context context(recording);
  for (const ir::Module& module : context.program.modules) {
    if (!module.isStandard && module.root != context.root)
      throw Unsupported("a twin cannot use a library");
  }
  Lines contents = ItemWriter(context, context.root).moduleContents(context.nextFile());
  for (Code& line : writeDerivedTuples(context.program)) contents.push_back(std::move(line));
  for (const ir::TraitId id : context.program.traits.ids()) {
    if (context.isOwn(context.program.traits[id].module)) continue;
    for (Code& line : writeDynTypes(context, id, context.root)) contents.push_back(std::move(line));
  }
  const Lines start{"rt::run(main, crate::SITES, " + layoutTable(context, checked) + ");"};
  contents.push_back("pub fn __start() " + braces(start));
  const Code program = Code(kHeader) + "mod program " + braces(contents);
  return layOut(program, context.program.sources).append("\n").append(preludeText());
}

}  // namespace sprout::twin
