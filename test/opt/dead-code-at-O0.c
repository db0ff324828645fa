// Even -O0 drops what cannot run and expands always_inline, but keeps variables in memory.
// RUN: c2xx-cc -O0 -emit-llvm %s -o - | FileCheck %s --implicit-check-not=_missing \
// RUN:   --implicit-check-not=_twice

void missing(void);
static inline __attribute__((always_inline)) int twice(int x) {
  return 2 * x;
}

// CHECK: %copy = alloca i16
int f(int x) {
  int copy = twice(x);
  if (sizeof(int) == 2)
    missing();
  return copy;
}
