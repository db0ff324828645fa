// However long, a function that is the whole body of a loop in its only caller is expanded there.
// One that has another caller stays apart, so that it can be placed by itself.
// RUN: c2xx-cc -emit-llvm %s -o - | FileCheck %s --check-prefix=ALONE
// RUN: c2xx-cc -emit-llvm -DSHARED %s -o - | FileCheck %s --check-prefix=SHARED
#define TIMES_8(step) step step step step step step step step

volatile int out;

static void step(int x) {
  TIMES_8(TIMES_8(out ^= x;))
}

void run(int turns) {
  while (turns--)
    step(turns);
}
// ALONE-NOT: @_step
// SHARED:    call {{.*}}@_step

#ifdef SHARED
void once(void) {
  step(1);
}
#endif
