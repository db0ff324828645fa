// int8_t and uint8_t behave as on a chip with bytes: the host's compiler passes this too.
// RUN: %run-all-levels -Wall -Wextra -Werror %s
// RUN: cc -w %s -o %t.host && %t.host
#include <assert.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))

static volatile int big = 0x1234, minus_one = -1;

static void wraps_and_converts(void) {
  uint8_t u = 255;
  int8_t s = 127;
  uint_least8_t least = (uint_least8_t)big;
  assert(++u == 0 && u-- == 0 && u == 255 && (s = (int8_t)(s + 1)) == -128 && least == 0x34);
  assert((uint8_t)minus_one == 255 && (int8_t)(big + 0x80) == -76 && (int8_t)u == -1);
  assert((u <<= 1) == 254 && (u *= u) == 4 && (u -= 5) == 255 && (s /= -1) == -128);
  assert((long)s == -128 && (uint32_t)s == 0xFFFFFF80 && (float)u == 255 && (uint8_t)200.7F == 200);
  assert(!(uint8_t)(big << 8 & 0x7F00) && !(_Bool)(uint8_t)0x100);
  assert(sizeof u == 1 && sizeof(int8_t[5]) == 5 && UINT8_MAX == 255 && INT8_MIN == -128);
  assert(__builtin_add_overflow(u, 1, &u) && u == 0 && !__builtin_sub_overflow(u, 128, &s));
}

static void promotes_to_int(void) {
  uint8_t a = (uint8_t)big, b = 200;
  assert(a - b < 0 && -b == -200 && ~b == -201 && b + b == 400 && b > minus_one);
  assert(_Generic(+a, int : 1, default : 0) && _Generic(a, unsigned char : 1, default : 0));
  assert(UINT8_C(1) - 2 < 0);
  switch (b) {
  case 200:
    return;
  default:
    assert(0);
  }
}

static NOINLINE int as_signed(const int8_t *octet) {
  return *octet;
}

static NOINLINE int as_unsigned(const uint8_t *octet) {
  return *octet ? *octet : -1;
}

static NOINLINE void put_char(char *to, int value) {
  *to = (char)value;
}

static void through_pointers(void) {
  static uint8_t u[2] = {200};
  static int8_t s[2] = {-3};
  assert(as_signed((int8_t *)u) == -56 && as_unsigned((uint8_t *)s) == 253);
  assert(*(unsigned char *)u == 200 && *(signed char *)s == -3);
  put_char((char *)u, minus_one);
  put_char((char *)u + 1, 0x100);
  put_char((char *)s, 200);
  assert(u[0] == 255 && !u[1] && as_unsigned(u + 1) == -1 && s[0] == -56);
  static const uint8_t text[] = "\xFF"
                                "ab";
  assert(text[0] == 255 && strlen((const char *)text) == 3 && *(const int8_t *)text == -1);
}

static void through_the_library(void) {
  uint8_t u[3];
  int8_t s[3];
  memset(u, minus_one, sizeof u);
  memset(s, 0xFF, sizeof s);
  assert(u[2] == 255 && s[2] == -1 && ((unsigned char *)u)[1] == 255 && !memcmp(u, s, sizeof u));
  s[1] = -128;
  memcpy(u, s, sizeof u);
  assert(u[1] == 128 && !memcmp(u, "\xFF\x80\xFF", 3) && memchr(s, 128, sizeof s) == s + 1);
  s[1] = 127;
  assert(memcmp(u, s, sizeof u) > 0 && memcmp(s, u, sizeof u) < 0 && !memchr(s, 1, sizeof s));
  char text[16];
  assert(sscanf("200 -7", "%" SCNu8 " %" SCNd8, u, s) == 2);
  snprintf(text, sizeof text, "%02" PRIX8 " %" PRId8, u[0], s[0]);
  assert(!strcmp(text, "C8 -7"));
}

struct header {
  uint8_t low : 4, high : 4;
  int8_t offset : 6;
  uint8_t kind : 3;
  uint8_t length;
};

static void in_members(void) {
  static union {
    struct header fields;
    uint8_t raw[4];
  } frame = {.raw = {0xA5, 0x3E, 0x07, 0xFF}};
  assert(sizeof(struct header) == 4 && frame.fields.low == 5 && frame.fields.high == 10);
  assert(frame.fields.offset == -2 && frame.fields.kind - 8 == -1);
  frame.fields.high += 7;
  frame.fields.length++;
  assert(frame.raw[0] == 0x15 && frame.raw[3] == 0);
}

/* Elsewhere these are the same types, and programs mix them. */
unsigned char twice(unsigned char value);
NOINLINE uint8_t twice(uint8_t value) {
  return value / 2 * 4;
}

static NOINLINE int sum(int8_t count, ...) {
  va_list list;
  va_start(list, count);
  int total = 0;
  while (count--)
    total += va_arg(list, int);
  va_end(list);
  return total;
}

static void as_arguments(void) {
  assert(twice((unsigned char)big) == 0x68 && twice(200) == 144);
  assert(sum(2, (int8_t)minus_one, (uint8_t)minus_one) == 254);
}

static void counts(void) {
  int steps = 0;
  for (uint8_t i = 250; i != 4; i++)
    steps++;
  uint8_t left = 0;
  do
    steps++;
  while (--left);
  for (int8_t i = 100; i > 0; i += 10)
    steps++;
  assert(steps == 10 + 256 + 3);
}

static NOINLINE void swap_bytes(uint8_t *a, uint8_t *b, size_t size) {
  while (size--) {
    uint8_t kept = *a;
    *a++ = *b;
    *b++ = kept;
  }
}

static void copies_any_object(void) {
  long a = 0x12345678, b = -2;
  void *first = &a, *second = &b;
  swap_bytes(first, second, sizeof a);
  assert(a == -2 && b == 0x12345678);
}

int main(void) {
  wraps_and_converts();
  promotes_to_int();
  through_pointers();
  through_the_library();
  in_members();
  as_arguments();
  counts();
  copies_any_object();
  return 0;
}
