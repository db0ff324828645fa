#include "kernel.h"

int16_t from[N], to[N];

void kernel(void) {
  for (int i = 0; i < N; i++)
    to[i] = from[i];
}
