// Scalars that pass their values on become one array; each still starts with its own value.
// RUN: %run-all-levels %s
static int in1 = 3, in2, in3 = -7, out1, out2 = 11;
static int left = 1, right = 2;        // a cycle
static int source = 5, copy_a, copy_b; // a fork
static int seen = 9, seen_before;      // its address is taken
static volatile int gain = 2;
int *volatile window = &seen_before;

__attribute__((noinline)) static int filter(int x) {
  long sum = 3L * x + (long)gain * in1 - 5L * in2 + 7L * in3 + 300L * out1 - 200L * out2;
  int y = (int)(sum >> 10);
  in3 = in2;
  in2 = in1;
  in1 = x;
  out2 = out1;
  out1 = y;
  return y;
}

__attribute__((noinline)) static void shuffle(int x) {
  int old = left;
  left = right;
  right = old;
  copy_a = source;
  copy_b = source;
  source = x;
  seen_before = seen;
  seen = x;
}

int main(void) {
  volatile int in[3] = {3, 0, -7}, out[2] = {0, 11};
  for (int i = 0; i < 9; i++) {
    int x = gain * 977 * (i - 4);
    int y = (int)((3L * x + 2L * in[0] - 5L * in[1] + 7L * in[2] + 300L * out[0] - 200L * out[1]) >>
                  10);
    if (filter(x) != y)
      return 1;
    in[2] = in[1];
    in[1] = in[0];
    out[1] = out[0];
    out[0] = y;
    shuffle(x);
    if (left != 2 - i % 2 || right != 1 + i % 2 || copy_a != (i ? in[0] : 5) || copy_b != copy_a ||
        *window != (i ? in[0] : 9))
      return 2;
    in[0] = x;
  }
  return in1 != in[0] || in2 != in[1] || in3 != in[2] || out2 != out[1];
}
