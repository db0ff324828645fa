#include "kernel.h"

int32_t kernel(int32_t a, int32_t b) {
  return (int32_t)((int64_t)a * b >> 31);
}
