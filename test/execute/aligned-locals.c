// A local variable has the alignment that it, or its type, asks for.
// RUN: %run-all-levels %s
#include <setjmp.h>

struct block {
  _Alignas(8) int first;
  int second;
};

static jmp_buf back;

__attribute__((noinline)) static int is_wrong(const int *at, unsigned words, int first) {
  return (unsigned)at % words || *at != first;
}

/* Each level has its frame at another address. */
static int count_wrong(int depth) {
  volatile int before = 1;
  int row[16] __attribute__((aligned(16))) = {depth};
  _Alignas(4) int word = 5;
  struct block block = {6, 7};
  volatile int after = 2;
  for (int i = 1; i < 16; i++)
    row[i] = -1;
  int wrong = depth ? count_wrong(depth - 1) : 0;
  wrong += is_wrong(row, 16, depth) + is_wrong(&word, 4, 5) + is_wrong(&block.first, 8, 6);
  wrong += is_wrong(&(struct block){8}.first, 8, 8);
  return wrong + (before + after + block.second + row[15] != 9);
}

static int is_wrong_after_longjmp(void) {
  _Alignas(32) int word = 4;
  if (!setjmp(back))
    longjmp(back, 1);
  return is_wrong(&word, 32, 4);
}

int main(void) {
  _Alignas(16) int word = 3;
  return count_wrong(16) + is_wrong_after_longjmp() + is_wrong(&word, 16, 3);
}
