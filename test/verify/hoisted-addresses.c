// The code works out the addresses of volatile reads before a join, where the source does so after
// it. The check cannot prove them equal, and must not call the reads missing.
// RUN: c2xx-cc -O3 --legacy --verify %s -o %t.out && c2xx-sim --check=all %t.out
int a[32], b[32];
__attribute__((noinline)) static long f(int n, int k, const int *p) {
  int last = 0;
  for (int i = (n < 5 ? n : 5) - 1; i >= 0; i -= 2) {
    last = p[i] * 3 + a[i + k];
    b[i] = 0;
  }
  return last * 5L;
}
int main(void) {
  static int in[8] = {1, 2, 3, 4, 5};
  a[1] = 7;
  return f(1, 1, in) != 50 || f(7, 0, in + 1) != 30 || f(3, 2, in) != 15;
}
