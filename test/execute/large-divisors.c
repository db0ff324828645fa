// SUBC is defined only for a divisor below 8000h, so larger ones take another way.
// RUN: %run-all-levels %s
#define COUNT(array) (sizeof(array) / sizeof *(array))

volatile unsigned long dividends[] = {0,      1,       0x7FFF,     0x8000,     0x8001,
                                      0xFFFF, 0x12345, 0x7FFFFFFF, 0x80000001, 0xFFFFFFFF};
volatile unsigned divisors[] = {1, 7, 0x7FFF, 0x8000, 0x8001, 0xC350, 0xFFFF};

static int is_split(unsigned long x, unsigned long y, unsigned long quotient,
                    unsigned long remainder) {
  return remainder < y && (unsigned long long)quotient * y + remainder == x;
}

static int is_signed_split(long x, long y, long quotient, long remainder) {
  long size = y < 0 ? -y : y;
  return (x < 0 ? remainder <= 0 && remainder > -size : remainder >= 0 && remainder < size) &&
         (long long)quotient * y + remainder == x;
}

int main(void) {
  for (unsigned i = 0; i < COUNT(dividends); i++) {
    unsigned long x = dividends[i];
    unsigned word = x;
    if (!is_split(word, 50000U, word / 50000U, word % 50000U) ||
        !is_split(x, 50000U, x / 50000U, x % 50000U))
      return 1;
    for (unsigned j = 0; j < COUNT(divisors); j++) {
      unsigned y = divisors[j];
      if (!is_split(word, y, word / y, word % y) || !is_split(x, y, x / y, x % y) ||
          !is_signed_split((long)x, (int)y, (long)x / (int)y, (long)x % (int)y))
        return 2;
    }
  }
  return 0;
}
