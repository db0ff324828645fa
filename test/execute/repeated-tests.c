// Comparisons that the compiler shares, repeats or passes by, against the same on volatile words.
// RUN: %run-all-levels %s
#define APART __attribute__((noinline)) static

static const volatile unsigned words[] = {0,    1,      2,      3,      0x2B, 0x2D,
                                          0x3F, 0x4000, 0x7FFF, 0x8001, ~0U};
enum { COUNT = sizeof words / sizeof *words };

APART int are_equal(const unsigned *a, const unsigned *b) {
  while (*a && *a == *b) {
    a++;
    b++;
  }
  if (*a == *b)
    return 7;
  return 9;
}

APART int differ(unsigned x, unsigned y) {
  return (!(x & 2) != !(y & 0x4000)) + 2 * (((int)x < 0) == !(y & 1)) +
         4 * (((x & 0x7FFF) > 0x3FFF) != !(y & 0x20));
}

APART unsigned long reduce(unsigned long x, unsigned long y) {
  if (x >= y)
    x -= y;
  return x;
}

APART unsigned halvings(unsigned x) {
  unsigned sum = 0;
  while (x >>= 2)
    sum += x;
  return sum;
}

APART unsigned next_reversed(unsigned x) {
  unsigned bit = 0x20;
  while (x & bit) {
    x ^= bit;
    bit >>= 1;
  }
  return x | bit;
}

APART const unsigned *skip_sign(const unsigned *text) {
  if (*text == '-' || *text == '+')
    text++;
  return text;
}

APART int signed_half(int x) {
  return x < -5 ? -5 : x + 1;
}

static int check_one(unsigned x) {
  volatile unsigned sum = 0, rest = x, bit = 0x20, reversed = x;
  while (rest >>= 2)
    sum += rest;
  for (; reversed & bit; bit >>= 1)
    reversed ^= bit;
  volatile int next = (int)x < -5 ? -5 : (int)(x + 1);
  unsigned text[] = {x, 0};
  return halvings(x) != sum || next_reversed(x) != (reversed | bit) ||
         skip_sign(text) - text != (x == 0x2B) + (x == 0x2D) ||
         (x != 0x7FFF && (signed_half((int)x) < 2) != (next < 2));
}

static int check_two(unsigned x, unsigned y) {
  unsigned a[] = {5, x, 0}, b[] = {5, y, 0};
  volatile unsigned bits[] = {x >> 1 & 1, y >> 14 & 1, x >> 15, y & 1, x >> 14 & 1, y >> 5 & 1};
  volatile unsigned long p = (unsigned long)x << 16 | y, q = (unsigned long)y << 16 | x;
  return are_equal(a, b) != (x == y ? 7 : 9) ||
         differ(x, y) !=
             (bits[0] != bits[1]) + 2 * (bits[2] != bits[3]) + 4 * (bits[4] == bits[5]) ||
         reduce(p, q) != (p >= q ? p - q : p);
}

int main(void) {
  for (int i = 0; i < COUNT; i++) {
    if (check_one(words[i]))
      return 1;
    for (int j = 0; j < COUNT; j++)
      if (check_two(words[i], words[j]))
        return 2;
  }
  return 0;
}
