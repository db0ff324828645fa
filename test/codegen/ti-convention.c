// Assembly that knows only TI's frame offsets calls C and is called from it, with int, long,
// pointer and struct arguments.
// RUN: %run-all-levels %s %S/Inputs/ti-frames.asm
struct triple {
  int x, y, z;
};

long asm_mix(int a, long b, int *p, struct triple s);
struct triple asm_swap(struct triple s);
long asm_calls_c(void);

long c_mix(int a, long b, const int *p, struct triple s) {
  return a + b + 2L * *p + s.x + 4L * s.y + 8L * s.z;
}

struct triple c_swap(struct triple s) {
  struct triple swapped = {s.z, s.y, s.x};
  return swapped;
}

int main(void) {
  int seven = 7;
  struct triple s = {1, 2, 3}, swapped = asm_swap(s);
  if (swapped.x != 3 || swapped.y != 2 || swapped.z != 1)
    return 1;
  if (asm_mix(-5, 100000, &seven, s) != -5 + 100000 + 14 + 1 + 8 + 24)
    return 2;
  return asm_calls_c() == -5 + 100000 + 14 + 3 + 8 + 8 ? 0 : 3;
}
