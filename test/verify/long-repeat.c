// The proof of this function fails, so it is run on random arguments. These know nothing of the
// limit on `from`, and most of them make the repeat last tens of thousands of times.
// RUN: c2xx-cc -O3 -S %s -o %t.asm --verify=- | FileCheck %s
// RUN: FileCheck %s --check-prefix=CODE < %t.asm
// CHECK: "result": "tested"
// CODE: RPT *
int a[32], b[32], filled[14];

long f(int n, int k, const int *p, unsigned from) {
  if (from > 1)
    __builtin_unreachable();
  for (unsigned i = from; i != 9; i++)
    filled[i] = n;
  int last = 0;
  for (int i = (n < 5 ? n : 5) - 1; i >= 0; i -= 2) {
    last = p[i] * 3 + a[i + k];
    b[i] = 0;
  }
  return last * 5L;
}
