// Objects whose sizes add up to less than the fast RAM do not all fit once they are aligned.
// RUN: %measure %s -O1 -- --spm=static | FileCheck %s
// CHECK: result: faster
// CHECK: prediction: within 5%
// CHECK-DAG: ring_{{.}}: moved to SARAM
// CHECK-DAG: ring_{{.}}: stays in EXTERNAL_DATA
#include <assert.h>

#define ALIGNED __attribute__((aligned(512)))
ALIGNED int ring_a[100], ring_b[100], ring_c[100], ring_d[100], ring_e[100], ring_f[100];
int *const volatile rings[] = {ring_a, ring_b, ring_c, ring_d, ring_e, ring_f};

int main(void) {
  for (int turn = 1; turn <= 20; turn++)
    for (int n = 0; n < 6; n++) {
      int *ring = rings[n];
      assert((unsigned)ring % 512 == 0);
      for (int i = 0; i < 100; i++)
        assert((ring[i] += n + i) == turn * (n + i));
    }
  return 0;
}
