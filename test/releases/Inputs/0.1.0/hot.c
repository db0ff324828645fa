/* A function and an array that are worth a place in fast RAM. */
volatile int samples[20];

__attribute__((noinline)) int sum(void) {
  int total = 0;
  for (int i = 0; i < 20; i++)
    total += samples[i];
  return total;
}

int main(void) {
  int total = 0;
  for (int i = 0; i < 21; i++) {
    samples[i % 2] = 1;
    total = sum() * 21;
  }
  return total;
}
