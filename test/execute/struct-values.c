// Structs as arguments, results and operands are copies, whatever they overlap.
// RUN: %run-all-levels %s
#include <assert.h>

struct point {
  int x;
  long y;
  const char *name;
};

static const __flash struct point origin = {1, 2, "origin"};
struct point current = {3, 4, "current"};
volatile int yes = 1;

__attribute__((noinline)) struct point swapped(const struct point *point) {
  return (struct point){(int)point->y, point->x, point->name};
}

__attribute__((noinline)) long consume(struct point point, int extra) {
  point.y += extra;
  return point.x + point.y;
}

int main(void) {
  current = swapped(&current);
  assert(current.x == 4 && current.y == 3 && current.name[0] == 'c');
  swapped(&current);
  assert(consume(current, 10) == 17 && current.y == 3);
  assert(consume(origin, 0) == 3 && (yes ? origin : current).name[0] == 'o');
  struct point first, second;
  first = second = swapped(&current);
  assert(first.x == 3 && second.y == 4 && swapped(&first).y == 3);
  return 0;
}
