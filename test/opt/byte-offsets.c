// A pointer that walks a variable to a fixed end is not counted in a long.
// RUN: c2xx-cc -Ospace -emit-llvm %s -o - | FileCheck %s --implicit-check-not='phi i32'
// RUN: c2xx-cc -Otime -emit-llvm %s -o - | FileCheck %s --implicit-check-not='phi i32'
struct reading {
  int value, kind, age;
} readings[40];
int sample(void);
// CHECK-LABEL: @_fill
void fill(void) {
  for (struct reading *it = readings; it < readings + 40; it++)
    it->value = sample();
}

// The address for a struct result is not tested if each caller has one.
struct reading last;
__attribute__((noinline)) static struct reading make(int value) {
  return (struct reading){value, sample(), sample()};
}
// CHECK-LABEL: define {{.*}}@_make{{.*}}{
// CHECK-NOT:   null
// CHECK:       ret
int use(int value) {
  struct reading a = make(value), b = make(value + 1);
  return a.kind + b.age;
}

// A count that outgrows a word stays long, whatever it indexes.
// RUN: c2xx-cc -Ospace -DRUNS %s -o %t.out && c2xx-sim %t.out
#ifdef RUNS
int sample(void) {
  return 1;
}
int main(void) {
  long turns = 0;
  for (long at = 0; at < 140000; at += 2, turns += sample())
    if (at < 40)
      ((volatile int *)readings)[at / 2] = 0;
  return turns != 70000;
}
#endif
