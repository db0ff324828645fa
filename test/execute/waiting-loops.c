// A loop that waits for a handler, or never ends, reads and writes memory afresh on each turn,
// though nothing is volatile.
// RUN: %run-all-levels --device=lf2407a --sim=--max-cycles=1000000 %s
#include "Inputs/timer.h"
#include <stdlib.h>

#define APART __attribute__((noinline, used))

struct channel {
  int data[2], is_ready, idle_turns;
  long count;
} channel;
int ticks;
long copy_of_count;

interrupt void tick(void) {
  acknowledge_timer();
  channel.is_ready = channel.data[1] = 1;
  channel.count++;
  if (++ticks > 20)
    exit(copy_of_count != channel.count - 1);
}

APART void wait_for_member(struct channel *c) {
  c->is_ready = 0;
  while (!c->is_ready)
    continue;
}

APART void wait_for_element(int *words, int index) {
  words[index] = 0;
  while (!words[index])
    continue;
}

APART void count_while_waiting(struct channel *c) {
  c->is_ready = 0;
  while (!c->is_ready)
    c->idle_turns++;
}

APART void wait_for_long(struct channel *c, long count) {
  while (c->count != count)
    continue;
}

APART void copy_for_ever(void) {
  for (;;)
    copy_of_count = channel.count;
}

int main(void) {
  start_timer(2000);
  wait_for_member(&channel);
  wait_for_element(channel.data, 1);
  count_while_waiting(&channel);
  wait_for_long(&channel, 5);
  copy_for_ever();
}
