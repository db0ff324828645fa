// A pointer parameter is restrict only if no call lets the function reach its objects another way.
// RUN: %run-all-levels %s
// RUN: c2xx-cc -O2 -emit-llvm %s -o - | FileCheck %s
#define APART __attribute__((noinline)) static

struct block {
  int length, words[4];
};
static struct block left = {4, {1, 2, 3, 4}}, right = {3, {5, 6, 7, 8}};
static int first[4], second[4], total;
volatile int zero;

// CHECK-DAG: define {{.*}}copy_apart(ptr noalias {{.*}}, ptr noalias
APART void copy_apart(const struct block *from, int *to) {
  for (int i = 0; i < from->length; i++)
    to[i] = from->words[i] + 1;
}

APART void copy_over(const struct block *from, int *to) {
  for (int i = 0; i < from->length; i++)
    to[i] = 2;
}

APART int add_twice(int *sum) {
  *sum += 1;
  total += 10;
  return *sum += 1;
}

APART int store_both(int *a, int *b) {
  *a = 1;
  *b = 2;
  return *a;
}

APART int pass_on(int *a, int *b) {
  return store_both(a, b + zero) + 10;
}

int main(void) {
  copy_apart(&left, first);
  copy_apart(&right, second + zero);
  if (first[3] != 5 || second[2] != 8 || second[3] != 0)
    return 1;
  copy_over(&right, first);
  copy_over(&left, zero ? second : &left.length);
  if (first[2] != 2 || left.length != 2 || left.words[0] != 2 || left.words[1] != 2 ||
      left.words[2] != 3)
    return 2;
  if (add_twice(first) != 4 || add_twice(&total) != 22)
    return 3;
  return pass_on(first, second) != 11 || pass_on(second, second) != 12;
}
