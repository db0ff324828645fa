/* What a generated program checks itself with. Each check takes the next of the values that the
 * model has computed; the first that differs ends the run with its line and the wrong value. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int putchar(int);
double fabs(double);

#define NOINLINE __attribute__((noinline))
#define INDIRECT(function)                                                                         \
  ({                                                                                               \
    __typeof__(function) *volatile pointer = function;                                             \
    pointer;                                                                                       \
  })

extern __flash unsigned long expected[];
static unsigned checks_made;

/* Without recursion, so that the linker can bound the stack. */
static NOINLINE void put_number(unsigned long number, unsigned base) {
  unsigned long weight = 1;
  while (number / weight >= base)
    weight *= base;
  for (; weight; weight /= base)
    putchar("0123456789ABCDEF"[number / weight % base]);
}

static NOINLINE void check_at(unsigned line, unsigned long value) {
  if (value == expected[checks_made++])
    return;
  put_number(line, 10);
  putchar(':');
  put_number(value, 16);
  putchar('/');
  put_number(expected[checks_made - 1], 16);
  exit(1);
}

static NOINLINE void check_wide_at(unsigned line, unsigned long long value) {
  check_at(line, value >> 32);
  check_at(line, value);
}

/* All NaNs are alike. */
static NOINLINE void check_float_at(unsigned line, float value) {
  union {
    float real;
    unsigned long bits;
  } pun = {value};
  check_at(line, (pun.bits & 0x7FFFFFFF) > 0x7F800000 ? 0xFFFFFFFF : pun.bits);
}

static NOINLINE void check_words_at(unsigned line, const volatile void *start, unsigned words) {
  unsigned long hash = 0;
  for (const volatile unsigned *word = start; words; words--)
    hash = hash * 33 + *word++;
  check_at(line, hash);
}

#define check(value) check_at(__LINE__, value)
#define check_wide(value) check_wide_at(__LINE__, value)
#define check_float(value) check_float_at(__LINE__, value)
#define check_words(start, words) check_words_at(__LINE__, start, words)

static inline int opaque(int value) {
  volatile int hidden = value;
  return hidden;
}
