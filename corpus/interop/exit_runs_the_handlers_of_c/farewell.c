#include <stdio.h>
#include <stdlib.h>

static void say_goodbye(void) { puts("goodbye"); }

__attribute__((destructor)) static void unload(void) { puts("unloaded"); }

void say_goodbye_at_exit(void) { atexit(say_goodbye); }
