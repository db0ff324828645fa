/* Two hot loops in one function, with cold code around and within them. */
unsigned data[16], faults;
volatile unsigned rounds = 300;

static inline unsigned stir(unsigned x, unsigned key) {
  x ^= x << 7 ^ key;
  x += x >> 3 & 0x1234;
  return x * 77 + (x >> 9);
}

__attribute__((noinline)) unsigned blend(unsigned a, unsigned b) {
  return (a & 0x5555) + (b >> 1) * 3;
}

__attribute__((noinline)) unsigned work(unsigned count) {
  unsigned sum = 1;
  data[0] = count * 3, data[3] = count * 5, data[7] = count * 7, data[9] = count * 11;
#pragma MUST_ITERATE(0, 300)
  for (unsigned i = 0; i < count; i++) {
    unsigned first = stir(sum, i);
    sum = stir(first, data[i & 15]);
    if (sum == 0x7777)
      faults = faults * 9 + data[1] * data[2] + data[4] * data[5] + data[6] * data[8];
  }
  data[1] = sum * 13, data[2] = sum * 17, data[4] = sum * 19, data[5] = sum * 23;
#pragma MUST_ITERATE(0, 300)
  for (unsigned i = 0; i < count; i++) {
    unsigned second = blend(sum, i) ^ data[i & 7];
    switch (second & 3) {
    case 0: sum += second >> 2; break;
    case 1: sum ^= second << 3; break;
    default: sum = sum * 5 - second;
    }
  }
  return sum;
}

int main(void) {
  return work(rounds) != 41455u;
}
