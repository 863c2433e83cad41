#include <stdint.h>

// The count is the first field of the 32 bytes before an array's elements.
void set_count(int64_t *elements, uint32_t count) { *(uint32_t *)(elements - 4) = count; }
