/* What assert calls. These are TI's names, which its objects use too. */
#include "../internal.h"

#include <assert.h>
#include <stdio.h>

void _nassert(const char *message) {
  fputs(message, stderr);
  __c2xx_abort();
}

void _assert(int condition, const char *message) {
  if (!condition)
    _nassert(message);
}
