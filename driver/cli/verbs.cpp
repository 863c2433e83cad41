#include "driver/cli/verbs.h"

namespace sprout::driver {

std::span<const Verb> verbs() {
  static constexpr Verb kVerbs[] = {
      {"", Operands::Script, MessageOptions | CompilerFlags | LinkOptions | RunOptions,
       "The Sprout compiler and interpreter",
       "  sprout hello.spr\n"
       "  sprout --interp sort.spr 1000000\n",
       runVerb},
      {"run", Operands::FileAndArguments, MessageOptions | CompilerFlags | LinkOptions | RunOptions,
       "Compile a program and run it, leaving no file behind",
       "  sprout run hello.spr\n"
       "  sprout run --interp hello.spr\n"
       "  sprout run -O3 sort.spr -- 1000000\n",
       runVerb},
      {"build", Operands::File,
       MessageOptions | CompilerFlags | LinkOptions | BuildOptions | LibraryOptions,
       "Write an executable, or print a stage of its compilation",
       "  sprout build hello.spr\n"
       "  sprout build --target-cpu native sort.spr -o bin/sort\n"
       "  sprout build --emit instances heap.spr\n",
       buildVerb},
      {"check", Operands::File, MessageOptions | CompilerFlags | LinkOptions | LibraryOptions,
       "Report the errors and warnings of a program, and write nothing",
       "  sprout check hello.spr\n"
       "  sprout check --error-format json hello.spr\n",
       checkVerb},
      {"test", Operands::FileAndFilter, MessageOptions | CompilerFlags | LinkOptions | TestOptions,
       "Run each #[test] function on both engines",
       "  sprout test heap.spr\n"
       "  sprout test heap.spr merge\n",
       testVerb},
      {"repl", Operands::OptionalFile, MessageOptions | LinkOptions,
       "Evaluate entries one by one, with the definitions of a file if one is given",
       "  sprout repl\n"
       "  sprout repl heap.spr\n",
       replVerb},
      {"fmt", Operands::Paths, MessageOptions | FmtOptions,
       "Format files, and the .spr files in folders, in the standard style",
       "  sprout fmt hello.spr\n"
       "  sprout fmt --check src\n",
       fmtVerb},
      {"lsp", Operands::None, CompilerFlags,
       "Serve an editor on stdin and stdout, by the Language Server Protocol",
       "  sprout lsp\n"
       "  sprout lsp --extern heap.sprlib\n",
       lspVerb},
  };
  return kVerbs;
}

}  // namespace sprout::driver
