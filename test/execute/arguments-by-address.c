// Old code walks its variable arguments from the address of the last named one.
// RUN: %run-all-levels %s

static int sum(long bias, int count, ...) {
  const int *argument = &count;
  for (int i = 0; i < count; i++)
    bias += *--argument;
  return (int)bias;
}

int main(void) {
  return sum(1000, 3, 100, 20, 3) != 1123;
}
