/* Two halves that are alike. MODE says which of them is hot, and is only data, so that the profiles
 * of both modes fit the same code. */
volatile int mode = MODE, in = 3, out;
int left[64], right[64];

#define APART __attribute__((noinline))

static int blend(int x) {
  int y = in;
  if (x > y)
    out = x * y + 11;
  else
    out = x - y * 5;
  out = x ^ y;
  out = x + y;
  out = (x | y) - 3;
  out = (x & y) + 9;
  out = y - x;
  return out + in;
}

APART void call_0(int x) {
  out = blend(x) + 100;
}
APART void call_1(int x) {
  out = blend(x) + 101;
}

APART void loop_0(int k) {
  for (int i = 0; i < 64; i++)
    left[i] += k;
}

APART void loop_1(int k) {
  for (int i = 0; i < 64; i++)
    right[i] -= k;
}

APART unsigned divide_0(unsigned x) {
  return x / 10;
}
APART unsigned divide_1(unsigned x) {
  return x / 11;
}

APART void choose(int x) {
  switch (x) {
  case 10:
    out = in + 1;
    break;
  case 30:
    out = in * 3;
    break;
  case 50:
    in = out ^ 5;
    break;
  case 70:
    in = out - 7;
    break;
  case 90:
    out = in << 2;
    break;
  }
}

APART void branch(int x) {
  if (x)
    out = in + 111;
  else
    in = out - 100;
  out = in * x;
  out = in + x;
}

int main(void) {
  for (int i = 0; i < 200; i++) {
    if (mode) {
      call_1(i);
      out = divide_1(i);
    } else {
      call_0(i);
      out = divide_0(i);
    }
    if (i % 8 == 0)
      (mode ? loop_1 : loop_0)(i);
    choose(mode ? 90 : 50);
    branch(mode);
  }
}
