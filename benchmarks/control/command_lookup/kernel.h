/* The code of a word in a list of commands that ends with a null name, or -1. */
#include "../common.h"

struct command {
  const char *name;
  int16_t code;
};

MEASURED int16_t kernel(const struct command *commands, const char *word);
