/* Two hot functions, a rare one and a cold one, each of which is larger when it is fast. */
#define APART __attribute__((noinline))

int samples[32];
long result;
volatile int seed = 7, is_alarmed;

APART static long blend(void) {
  long sum = 0;
  for (int i = 0; i < 16; i++)
    sum += samples[i] & i * 5;
  return sum;
}

APART static unsigned check(unsigned crc, unsigned word) {
  for (int bit = 0; bit < 8; bit++, word >>= 1)
    crc = (crc ^ word) & 1 ? crc >> 1 ^ 0xA001 : crc >> 1;
  return crc;
}

APART void raise_alarm(void) {
  for (int i = 0; i < 12; i++)
    samples[i] = (samples[i + 1] ^ i) + (samples[i + 2] >> 2);
}

APART static void set_up(void) {
  for (int i = 0; i < 32; i++)
    samples[i] = seed * i * i;
}

int main(void) {
  unsigned crc = 0;
  set_up();
  for (int round = 0; round < 40; round++) {
    result += blend();
    for (int i = 0; i < 4; i++)
      crc = check(crc, ++samples[i]);
  }
  if (is_alarmed)
    raise_alarm();
  return result != 11296 || crc != 0xced7;
}
