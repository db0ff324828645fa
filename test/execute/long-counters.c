// Counting in a word must not change how often a loop with a long counter runs.
// RUN: %run-all-levels %s
#define APART __attribute__((noinline))

volatile long zero, five = 5, many = 65536L + 3;
volatile unsigned most = 0xFFFF;
volatile int least = -32768, sink;
int words[8] = {0, 0, 0, 0, 0, 7, 1, 2};

APART long up_to_word(unsigned n) {
  long sum = 0;
  for (long i = 0; i <= n; i++)
    sum += i ^ sink;
  return sum;
}

APART long down_to_word(int n) {
  long sum = 0;
  for (long i = 100; i > n; i--)
    sum += i ^ sink;
  return sum;
}

APART int at_least_once(const int *a, long from, long to) {
  int sum = 0;
  long i = from;
  do
    sum += a[i];
  while (++i < to);
  return sum;
}

APART long search(const int *a, long limit) {
  long i = 0;
  while (i < limit && !a[i])
    i++;
  return i;
}

APART long in_a_ring(const int *a, long n) {
  long sum = 0;
  for (long i = 0; i < n; i++)
    sum += a[i & 7];
  return sum;
}

int main(void) {
  return up_to_word(most) != 0x7FFF8000 || down_to_word(least) != 5050 - 0x7FFFL * 0x4000 ||
         at_least_once(words, five, zero) != 7 || at_least_once(words, five, five + 3) != 10 ||
         search(words, many) != 5 || in_a_ring(words, many) != 81920;
}
