/* Two phases, each with an array that fills most of a small scratchpad. Macros add hazards. */
#include <setjmp.h>

#define NOINLINE __attribute__((noinline))

enum { WORDS = 100, PASSES = 30, ROUNDS = 3 };

int first[WORDS], second[WORDS];
int *kept;
jmp_buf context;

NOINLINE long grow(int step, long base) {
  for (int pass = 0; pass < PASSES; pass++)
    for (int i = 0; i < WORDS; i++)
      first[i] += step + (first[WORDS - 1 - i] < 0);
#ifdef ESCAPE
  kept = first;
#endif
#ifdef JUMP
  if (step > 1)
    longjmp(context, 1);
#endif
  return base + first[7];
}

NOINLINE void shrink(int *tally) {
  for (int pass = 0; pass < PASSES; pass++)
    for (int i = 0; i < WORDS; i++)
      second[i] -= 1 + (second[WORDS - 1 - i] > 0);
  *tally += 1;
}

NOINLINE int look(int index) {
  return first[index] + second[index];
}

#ifdef POINTER
void (*volatile hook)(int *tally) = shrink;
#endif

#ifdef HANDLER
interrupt void c_int1(void) {
  second[0]++;
}
void (*volatile vector)(void) = c_int1;
#endif

int tally;

int main(void) {
#ifdef LEND
  int *count = &second[50];
#else
  int *count = &tally;
#endif
  for (volatile int round = 1; round <= ROUNDS; round++) {
    if (grow(1, 0x10000) != 0x10000 + (long)round * PASSES)
      return 1;
    shrink(count);
  }
#ifdef JUMP
  if (!setjmp(context))
    grow(2, 0);
  return look(tally) != 2 * PASSES;
#endif
#ifdef ESCAPE
  return kept[tally] != ROUNDS * PASSES;
#endif
#ifdef POINTER
  hook(count);
  return look(tally) != -PASSES;
#endif
#ifdef HANDLER
  if (!vector)
    return 2;
#endif
#ifdef LEND
  return look(tally + 50) != ROUNDS;
#else
  return look(tally) != 0 || tally != ROUNDS;
#endif
}
