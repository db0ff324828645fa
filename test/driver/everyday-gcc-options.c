// RUN: c2xx-cc -v 2>&1 | grep 'c2xx-cc (c2xx) version'
// RUN: c2xx-cc -v -Og -g3 -pedantic -fdata-sections -Wl,--gc-sections -Werror %s -o %t.out
// RUN: c2xx-sim --batch --ex='break main' --ex=run --ex=next --ex='print all_ones' %t.out | grep '= -1'
// RUN: c2xx-sim %t.out | grep -x -- '-1 -32768'
// RUN: c2xx-cc -funsigned-char %s -o %t.out && c2xx-sim %t.out | grep -x '65535 0'
// RUN: c2xx-cc -funsigned-char -fsigned-char %s -o %t.out && c2xx-sim %t.out | grep -x -- '-1 -32768'
#include <limits.h>
#include <stdio.h>

int main(void) {
  volatile char all_ones = (char)-1;
  printf("%ld %ld\n", (long)all_ones, (long)CHAR_MIN);
  return 0;
}
