#include "kernel.h"

static bool equal(const char *a, const char *b) {
  while (*a && *a == *b) {
    a++;
    b++;
  }
  return *a == *b;
}

int16_t kernel(const struct command *commands, const char *word) {
  for (const struct command *c = commands; c->name; c++)
    if (equal(c->name, word))
      return c->code;
  return -1;
}
