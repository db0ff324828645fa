// The map's bounds are never below the depths that the simulator measures, on compiled code.
// RUN: %python %S/compare_stacks.py %t --cc="--device=flat -O0" %s
// RUN: %python %S/compare_stacks.py %t --cc="--device=flat -O2 -Ospace" %s
// RUN: %python %S/compare_stacks.py %t --cc="--device=flat -O4" %s
#include <stdio.h>

struct block {
  int words[300];
};

static volatile int choice = 3;

__attribute__((noinline)) static long sum(struct block block, float scale) {
  return (long)((float)block.words[choice] * scale) / choice;
}

__attribute__((noinline)) static int report(int value) {
  struct block block = {{0}};
  return printf("%ld\n", sum(block, (float)value));
}

static int (*volatile action)(int) = report;

int main(void) {
  switch (choice) {
  case 0:
    return puts("none");
  case 1:
    return putchar('1');
  case 2:
    return report(2);
  case 3:
    return action(3) < 0;
  case 4:
    return printf("%d", choice);
  default:
    return 1;
  }
}
