/* A file that knows nothing of global register variables. */
volatile int a[8] = {1, 2, 3}, b[8] = {4, 5, 6}, c[8], d[8], e[8], f[8];

__attribute__((noinline)) void use_every_register(int count) {
  for (int i = 0; i < count; i++) {
    c[i] = a[i] + b[i];
    d[i] = c[i] ^ e[i];
    f[i] += d[i] - i;
  }
}
