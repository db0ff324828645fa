/* The small things of <stdlib.h> and <inttypes.h>: arithmetic, random numbers, the environment that
 * a controller does not have, and wide characters, which are the same as the others. */
#include "../internal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

int abs(int value) {
  return value < 0 ? -value : value;
}

long labs(long value) {
  return value < 0 ? -value : value;
}

long long llabs(long long value) {
  return value < 0 ? -value : value;
}
ALIAS(imaxabs, llabs);

div_t div(int numerator, int denominator) {
  int quotient = numerator / denominator;
  return (div_t){quotient, numerator - quotient * denominator};
}

ldiv_t ldiv(long numerator, long denominator) {
  long quotient = numerator / denominator;
  return (ldiv_t){quotient, numerator - quotient * denominator};
}

lldiv_t lldiv(long long numerator, long long denominator) {
  long long quotient = numerator / denominator;
  return (lldiv_t){quotient, numerator - quotient * denominator};
}
ALIAS(imaxdiv, lldiv);

/* The generator that the C standard gives as an example (7.22.2.2). */
static unsigned long random_state = 1;

int rand(void) {
  random_state = random_state * 1103515245 + 12345;
  return (int)(random_state >> 16) & RAND_MAX;
}

void srand(unsigned seed) {
  random_state = seed;
}

char *getenv(const char *name) {
  (void)name;
  return NULL;
}

int system(const char *command) {
  return command ? -1 : 0;
}

int mbtowc(wchar_t *wide, const char *text, size_t words) {
  if (!text)
    return 0;
  if (words == 0)
    return -1;
  if (wide)
    *wide = *text;
  return *text != '\0';
}

int mblen(const char *text, size_t words) {
  return mbtowc(NULL, text, words);
}

int wctomb(char *text, wchar_t wide) {
  if (!text)
    return 0;
  *text = wide;
  return 1;
}

size_t mbstowcs(wchar_t *to, const char *from, size_t words) {
  size_t length = 0;
  while (length < words && (to[length] = from[length]))
    length++;
  return length;
}
ALIAS(wcstombs, mbstowcs);
