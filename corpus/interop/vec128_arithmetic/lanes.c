/* Four floats in one register. These loads and stores fault unless they are aligned. */
typedef float Lanes __attribute__((vector_size(16)));

void lanes_new(Lanes* result, float a, float b, float c, float d) { *result = (Lanes){a, b, c, d}; }
void lanes_add(Lanes* result, const Lanes* a, const Lanes* b) { *result = *a + *b; }
void lanes_mul(Lanes* result, const Lanes* a, const Lanes* b) { *result = *a * *b; }
float lanes_get(const Lanes* lanes, long index) { return (*lanes)[index]; }
