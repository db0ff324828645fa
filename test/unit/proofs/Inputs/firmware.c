/* A little of all that the checker has to follow. */
#define COMPARE (*(volatile unsigned *)0x7417)
#define STATUS (*(volatile unsigned *)0x7034)

struct node {
  struct node *next;
  int key;
  long weight;
};

extern int report(int code, long value);
int samples[16], gain;
static long total;

static __attribute__((noinline)) int limit(int x, int most) {
  return x > most ? most : x < -most ? -most : x;
}

long filter(const int *taps, int count) {
  long sum = 0;
  for (int i = 0; i < count; i++)
    sum += (long)taps[i] * samples[i];
  return sum >> 3;
}

struct node *find(struct node *list, int key) {
  while (list && list->key != key)
    list = list->next;
  if (list)
    total += list->weight;
  return list;
}

int step(int command, unsigned divisor) {
  int scratch[4] = {command, gain, 3, 4};
  switch (command) {
  case 1:
    COMPARE = limit(gain, 100);
    break;
  case 2:
    return report(limit(samples[2], command), filter(scratch, 4));
  case 7:
    gain = samples[1] / divisor;
  }
  return scratch[divisor & 3];
}

interrupt void on_timer(void) {
  samples[0] = STATUS;
  total += (long)samples[0] * gain;
}

void shut_down(void) {
  while (!(STATUS & 4))
    continue;
  COMPARE = 0;
  for (;;)
    continue;
}
