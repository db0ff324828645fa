#include "kernel.h"

static int digit_of(char c) {
  if (c >= '0' && c <= '9')
    return c - '0';
  if (c >= 'A' && c <= 'F')
    return c - 'A' + 10;
  if (c >= 'a' && c <= 'f')
    return c - 'a' + 10;
  return -1;
}

int32_t kernel(const char *text) {
  uint16_t value = 0;
  for (int i = 0; i < 4; i++) {
    int digit = digit_of(text[i]);
    if (digit < 0)
      return -1;
    value = value << 4 | digit;
  }
  return value;
}
