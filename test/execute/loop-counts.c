// Loops that are counted, unrolled or made runs of RPT, at the counts where their parts meet.
// RUN: %run-all-levels %s
#include <assert.h>

#define APART __attribute__((noinline))

enum { SIZE = 200 };
static const volatile int counts[] = {-1, 0, 1, 2, 3, 4, 7, 8, 9, 63, 64, 65, 127, 128, 129, 193};
int data[SIZE], copy[SIZE + 1];
volatile int sink;

APART long sum(const int *p, int n) {
  long total = 5;
  while (n-- > 0)
    total += *p++;
  return total;
}

APART long squares_downwards(const int *p, int n) {
  long total = 0;
  for (int i = n - 1; i >= 0; i--)
    total += (long)p[i] * p[i];
  return total;
}

APART void fill(int *p, int n, int word) {
  for (int i = 0; i < n; i++)
    p[i] = word;
}

APART int copy_odd(int *to, const int *from, int n) {
  int found = 0;
  for (int i = 0; i < n; i++) {
    if (from[i] & 1)
      to[found++] = from[i];
  }
  return found;
}

/* The test that counts comes first, and the index is needed afterwards for an address. */
APART int before_first_above(const int (*pairs)[2], unsigned last, int limit) {
  unsigned i = 0;
  while (i < last && pairs[i + 1][0] <= limit)
    i++;
  return pairs[i][1];
}

APART void insert(int *p, unsigned n, int value) {
  for (; n > 0 && p[n - 1] > value; n--)
    p[n] = p[n - 1];
  p[n] = value;
}

APART unsigned around(const int *ring, int head, int n, int scale) {
  unsigned total = 0;
  for (int i = 0; i < n; i++) {
    total += ring[(head - i) & 31];
    sink = i * 7 + scale * head;
  }
  return total;
}

/* A step that is no power of two, and neighbours of an even index. */
APART int every_third(const int *p, int n) {
  int total = 0;
  for (int i = 0; i < n; i += 3)
    total ^= p[i];
  return total;
}

APART int odd_ones_down(const int *p, int first) {
  int total = 0;
  for (int i = first & ~1; i >= 0; i -= 2)
    total ^= p[i + 1];
  return total;
}

/* Two counters that meet. */
APART void reverse(int *p, int n) {
  for (int i = 0, j = n - 1; i < j; i++, j--) {
    int word = p[i];
    p[i] = p[j];
    p[j] = word;
  }
}

static void check_steps(int n) {
  int thirds = 0, odd = 0;
  for (volatile int i = 0; i <= n + 1; i++) {
    thirds ^= i < n && i % 3 == 0 ? data[i] : 0;
    odd ^= i & 1 ? data[i] : 0;
  }
  assert(every_third(data, n) == thirds && odd_ones_down(data, n) == odd);
  for (volatile int i = 0; i <= n; i++)
    copy[i] = i;
  reverse(copy, n);
  for (volatile int i = 0; i <= n; i++)
    assert(copy[i] == (i < n ? n - 1 - i : n));
}

static void check_sums(int n) {
  long total = 5, squares = 0;
  unsigned ring = 0;
  for (volatile int i = 0; i < n; i++) {
    total += data[i];
    squares += (long)data[i] * data[i];
    ring += data[(3 - i) & 31];
  }
  assert(sum(data, n) == total && squares_downwards(data, n) == squares);
  assert(around(data, 3, n, 11) == ring && (n <= 0 || sink == 7 * n + 26));
}

static void check_stores(int n) {
  fill(copy, SIZE, 0);
  fill(copy + 1, n, -1);
  for (volatile int i = 0; i < SIZE; i++)
    assert(copy[i] == -(i >= 1 && i <= n));
  int found = copy_odd(copy, data, n);
  assert(found == (n > 0 ? n / 2 : 0));
  for (volatile int i = 0; i < found; i++)
    assert(copy[i] == data[2 * i + 1]);
}

static void check_searches(unsigned n) {
  for (volatile unsigned stop = 0; stop < 10; stop++) {
    unsigned at = stop < n ? stop : n;
    assert(before_first_above((const int(*)[2])data, n, data[2 * stop]) == data[2 * at + 1]);
    for (volatile unsigned i = 0; i < n; i++)
      copy[i] = data[i];
    insert(copy, n, data[stop] - 1);
    for (volatile unsigned i = 0; i <= n; i++)
      assert(copy[i] == (i == at ? data[stop] - 1 : data[i - (i > at)]));
  }
}

int main(void) {
  for (int i = 0; i < SIZE; i++)
    data[i] = 3 * i - 100;
  for (unsigned i = 0; i < sizeof counts / sizeof *counts; i++) {
    check_sums(counts[i]);
    check_stores(counts[i]);
    check_steps(counts[i]);
    if (counts[i] >= 0 && counts[i] < 10)
      check_searches(counts[i]);
  }
}
