// A value that both arms leave in a global is read from there, unless something has changed it.
// RUN: %run-all-levels %s
#define APART __attribute__((noinline))

int count, copy;

APART int step(int is_up) {
  if (is_up)
    count++;
  else
    count -= 3;
  if (copy)
    copy = count * 5;
  return count;
}

APART int step_and_clear(int is_up, int *cleared) {
  int value = is_up ? ++count : (count -= 3);
  *cleared = 0;
  if (copy)
    copy = value * 5;
  return value;
}

APART int add_scaled(int a, int b, int c, int d) {
  return (int)(((long)a * b + (long)c * d) >> 15) - (int)(((long)a * d + (long)b * c) >> 14);
}

int main(void) {
  int other;
  copy = 1;
  if (step(1) != 1 || step(0) != -2 || copy != -10)
    return 1;
  if (step_and_clear(1, &other) != -1 || step_and_clear(0, &count) != -4 || count || copy != -20)
    return 2;
  return add_scaled(12000, -9000, 7000, 3000) != -2656 - -1648;
}
