// Loops need no annotation, however they count. Each call here takes its worst path.
// DEFINE: %{all} = --tight _up=1.02 --tight _nest=1.02 --tight _walk=1.02 --tight _main=1.1 \
// DEFINE:   --tight _clamped=1.1 --tight _masks=1.02 --tight _bits=1.1 --tight _triangle=1.1 \
// DEFINE:   --tight _by_argument=1.02 --tight _global_counter=1.02 --tight _long_count=1.02
// RUN: %compare %{all} -- -O0 --device=flat %s
// RUN: %compare %{all} --sim=--watchdog=off -- -O2 --device=ezdsp2407 %s
// RUN: %compare %{all} --sim=--watchdog=off -- -O4 -Ospace --device=lf2407a %s
#define KEPT __attribute__((noinline))

volatile int port, all_ones = -1, large = 1000;
int table[64], counter;
int *volatile somewhere = table;

KEPT void up(void) {
  for (int i = 3; i < 100; i += 7)
    port = i;
}

/* Too long to be followed iteration by iteration. */
KEPT void nest(void) {
  for (int i = 0; i < 700; i++)
    for (int k = 0; k < 400; k++)
      port = k;
}

KEPT void walk(int *p) {
  for (const int *end = p + 20; p != end; p++)
    port = *p;
}

KEPT void long_count(void) {
  for (long i = 70000; i > 0; i -= 100)
    port = (int)i;
}

KEPT void clamped(unsigned count) {
  if (count > 50)
    count = 50;
  for (unsigned i = 0; i < count; i++)
    port = (int)i;
}

KEPT void masks(unsigned word) {
  for (unsigned mask = 0x8000; mask; mask >>= 1)
    port = (int)(word & mask);
}

KEPT void bits(unsigned word) {
  for (; word; word >>= 1)
    port = (int)word;
}

KEPT void by_argument(int count) {
  while (count--)
    port = count;
}

KEPT void triangle(void) {
  for (int i = 0; i < 30; i++)
    for (int k = 0; k < i; k++)
      port = k;
}

KEPT void global_counter(void) {
  for (counter = 0; counter < 9; counter++)
    port = counter;
}

int main(void) {
  up();
  nest();
  walk(somewhere);
  long_count();
  clamped(large);
  masks(all_ones);
  bits(all_ones);
  by_argument(5);
  by_argument(40);
  triangle();
  global_counter();
  return 0;
}
