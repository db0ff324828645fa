// Until the frame is made, the word of `kept` serves as the free word at AR1. A store to it may
// happen to have the value of the volatile one that is still to come.
// RUN: c2xx-cc -O2 -Ospace -S %s -o %t.asm --verify=- | FileCheck %s
// CHECK: "result": "{{proved|tested}}"
int mode, first[3], second[3];

float f(void) {
  int sum = 0;
  for (int i = 0; i <= (mode & 2); i++)
    sum += first[i] ^ second[i];
  volatile long kept = mode;
  return (mode + sum + kept) % 7 > 1.75F;
}
