// A short arm may run before its branch, but not if it reads a word that is volatile elsewhere.
// RUN: c2xx-cc -O1 -Ospace -S %s -o %t.asm --verify=- | FileCheck %s
// RUN: c2xx-cc -O1 -Ospace -S %s -o %t.asm --verify=- -DINDEX=b | FileCheck %s
// CHECK: "result": "{{proved|tested}}"
#ifndef INDEX
#define INDEX 0
#endif

int words[8];
int work(int);

int f(int a, int b) {
  int result;
  if (a >= 0) {
    ((volatile int *)words)[INDEX] = b;
    result = b ? work(b) : work(3) + 1;
  } else {
    result = words[0];
  }
  return work(result) + 1;
}
