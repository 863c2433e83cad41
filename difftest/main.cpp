#include "difftest/cli/verbs.h"

int main(int argc, char** argv) { return sprout::difftest::runDifftest({argv + 1, argv + argc}); }
