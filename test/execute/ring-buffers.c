// A loop round a ring buffer is split where the index wraps: for any start, count and direction.
// RUN: %run-all-levels %s
enum { SIZE = 16, MOST = 3 * SIZE };

static int ring[SIZE], copy[MOST];
static volatile unsigned opaque_mask = SIZE - 1;

__attribute__((noinline)) static long weigh(unsigned newest, unsigned count) {
  long sum = 0;
  for (unsigned i = 0; i < count; i++)
    sum += (long)ring[(newest - i) % SIZE] * copy[i];
  return sum;
}

__attribute__((noinline)) static unsigned unwrap(unsigned at, unsigned count) {
  for (unsigned i = 0; i < count; i++)
    copy[i] = ring[at++ & (SIZE - 1)] + 1;
  return at;
}

static int is_right(unsigned start, unsigned count) {
  long sum = 0;
  if (unwrap(start, count) != start + count)
    return 0;
  for (unsigned i = 0; i < count; i++) {
    if (copy[i] != ring[(start + i) & opaque_mask] + 1)
      return 0;
    sum += (long)ring[(start - i) & opaque_mask] * copy[i];
  }
  return weigh(start, count) == sum;
}

int main(void) {
  for (int i = 0; i < SIZE; i++)
    ring[i] = 1000 - i * i * 37;
  for (unsigned start = -SIZE - 2; start != SIZE + 2; start++)
    for (unsigned count = 0; count <= MOST; count += 1 + count / SIZE * 6)
      if (!is_right(start, count))
        return 1;
  return 0;
}
