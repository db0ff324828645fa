// With a random index, a trial reads `limit` as an element of `samples`. The code reads `limit`
// before the branch that needs it, which is no second read of a volatile word.
// RUN: c2xx-cc -O1 -Ospace -S %s -o %t.asm --verify=- | FileCheck %s
// CHECK: "result": "{{proved|tested}}"
#include <stdint.h>

volatile int samples[3];
int8_t limit;
int index;
int *seen;
void work(void);

void scan(void) {
  int sum = samples[0];
  for (limit = 2; limit >= 0; limit--) {
    for (index = 2; index >= 0; index--) {
      sum = 1;
      sum |= samples[index];
      seen = &sum;
      work();
    }
  }
}
