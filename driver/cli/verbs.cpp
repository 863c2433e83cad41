#include "driver/cli/verbs.h"

namespace sprout::driver {

std::span<const Verb> verbs() {
  constexpr unsigned kCompiling = MessageOptions | CompilerFlags | LinkOptions | ProjectOptions;
  static constexpr Verb kVerbs[] = {
      {"", Operands::Script, kCompiling | RunOptions, "The Sprout compiler and interpreter",
       "  sprout hello.spr\n"
       "  sprout --interp sort.spr 1000000\n",
       runVerb},
      {"run", Operands::FileAndArguments, kCompiling | RunOptions, "Compile a program and run it",
       "  sprout run\n"
       "  sprout run hello.spr\n"
       "  sprout run --interp hello.spr\n"
       "  sprout run -O3 sort.spr -- 1000000\n",
       runVerb},
      {"build", Operands::File, kCompiling | BuildOptions | LibraryOptions,
       "Write an executable, or print a stage of its compilation",
       "  sprout build hello.spr\n"
       "  sprout build --target-cpu native sort.spr -o bin/sort\n"
       "  sprout build --emit instances heap.spr\n",
       buildVerb},
      {"check", Operands::File, kCompiling | LibraryOptions,
       "Report the errors and warnings of a program, and write nothing",
       "  sprout check hello.spr\n"
       "  sprout check --error-format json hello.spr\n",
       checkVerb},
      {"test", Operands::FileAndFilter, kCompiling | TestOptions,
       "Run each #[test] function, and each example in a comment, on both engines",
       "  sprout test\n"
       "  sprout test heap.spr merge\n",
       testVerb},
      {"repl", Operands::File, MessageOptions | LinkOptions | ProjectOptions,
       "Evaluate entries one by one, with the definitions of a file or a project",
       "  sprout repl\n"
       "  sprout repl heap.spr\n",
       replVerb},
      {"fmt", Operands::Paths, MessageOptions | FmtOptions,
       "Format files, and the .spr files in folders, in the standard style",
       "  sprout fmt hello.spr\n"
       "  sprout fmt --check src\n"
       "  sprout fmt - < hello.spr\n",
       fmtVerb},
      {"doc", Operands::File, MessageOptions | ProjectOptions | DocOptions,
       "Write the documentation of a project, as web pages in target/doc",
       "  sprout doc\n"
       "  sprout doc --std\n",
       docVerb},
      {"new", Operands::Name, MessageOptions | LibraryOptions, "Start a project in a new folder",
       "  sprout new hello\n"
       "  sprout new heap --lib\n",
       newVerb},
      {"update", Operands::OptionalName, MessageOptions,
       "Move git dependencies to their latest commits, in sprout.lock",
       "  sprout update\n"
       "  sprout update graph\n",
       updateVerb},
      {"clean", Operands::None, MessageOptions,
       "Empty the build cache, and remove the project's target folder", "  sprout clean\n",
       cleanVerb},
      {"lsp", Operands::None, CompilerFlags,
       "Serve an editor on stdin and stdout, by the Language Server Protocol",
       "  sprout lsp\n"
       "  sprout lsp --extern heap.sprlib\n",
       lspVerb},
  };
  return kVerbs;
}

}  // namespace sprout::driver
