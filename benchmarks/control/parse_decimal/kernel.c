#include "kernel.h"

int32_t kernel(const char *text) {
  while (*text == ' ')
    text++;
  bool negative = *text == '-';
  if (negative || *text == '+')
    text++;
  int32_t value = 0;
  while (*text >= '0' && *text <= '9')
    value = value * 10 + (*text++ - '0');
  return negative ? -value : value;
}
