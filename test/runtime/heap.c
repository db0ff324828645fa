// Blocks never overlap, and whatever the order of freeing, the heap is whole again afterwards.
// RUN: %run-once --heap=200 %s
#include "Inputs/expect.h"

enum { HEAP_WORDS = 200, SLOTS = 12 };

static struct {
  int *data;
  size_t words;
} slots[SLOTS];

static void resize(int slot, size_t words) {
  int *data = realloc(slots[slot].data, words);
  if (!data)
    return;
  for (size_t i = 0; i < words; i++) {
    EXPECT(i >= slots[slot].words || data[i] == slot);
    data[i] = slot;
  }
  slots[slot].data = data;
  slots[slot].words = words;
}

static void release(int slot) {
  for (size_t i = 0; i < slots[slot].words; i++)
    EXPECT(slots[slot].data[i] == slot);
  free(slots[slot].data);
  slots[slot].data = NULL;
  slots[slot].words = 0;
}

int main(void) {
  for (int turn = 0; turn < 300; turn++) {
    if (rand() % 3)
      resize(rand() % SLOTS, rand() % 40);
    else
      release(rand() % SLOTS);
  }
  for (int slot = 0; slot < SLOTS; slot++)
    release(slot);

  EXPECT(!malloc(HEAP_WORDS) && !malloc(-1) && !calloc(256, 256));
  int *all = calloc(HEAP_WORDS - 1, 1);
  EXPECT(all && all[0] == 0 && all[HEAP_WORDS - 2] == 0 && !malloc(1));
  int *part = realloc(all, 10);
  EXPECT(part == all && realloc(part, 150) == all);
  minit();
  EXPECT(malloc(HEAP_WORDS - 1) == all);
}
