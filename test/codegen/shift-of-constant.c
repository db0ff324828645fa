// A constant that is shifted by a variable keeps its sign.
// RUN: %run-all-levels %s
volatile int one = 1;

int main(void) {
  if (-2 >> one != -1 || 0xFFFEU >> one != 0x7FFF)
    return 1;
  return (long)-3 * (1L << (one & 15)) == -6 && 0x8000L << (one & 15) == 0x10000 ? 0 : 2;
}
