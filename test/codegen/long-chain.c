// There are 2 to the 160 paths from the result to the seed, too many for the cost of one cover.
// RUN: %run-all-levels %s
#define STEP hash = hash * 77 + (hash >> 8);
#define FOUR(x) x x x x

volatile unsigned seed = 5;

int main(void) {
  unsigned hash = seed;
  FOUR(FOUR(FOUR(STEP STEP) STEP STEP))
  return hash != 12442U;
}
