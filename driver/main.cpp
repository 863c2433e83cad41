#include "driver/command.h"

int main(int argc, char** argv) { return sprout::driver::runCommand(argc, argv); }
