/* A Buffer is a handle: C gets the address of the pointer. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long live;

void buffer_new(char** buffer, const char* text) {
  *buffer = strdup(text);
  ++live;
}

void buffer_free(char** buffer) {
  printf("free %s\n", *buffer);
  free(*buffer);
  --live;
}

long buffer_size(char** buffer) { return (long)strlen(*buffer); }
long buffers_live(void) { return live; }
