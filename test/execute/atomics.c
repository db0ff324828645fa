// Atomic operations give C11's results, and lose no update to an ISR that comes every few cycles.
// RUN: %run-all-levels -Wall -Wextra -Werror --device=lf2407a %s
// Without _Atomic the same program does lose some.
// RUN: c2xx-cc -DPLAIN %s -o %t.out && not c2xx-sim %t.out
#include <assert.h>
#include <c2xx.h>
#include <lf2407a.h>
#include <stdatomic.h>

#ifdef PLAIN
#define SHARED volatile
#else
#define SHARED _Atomic
#endif

struct pair {
  int a, b;
};

static SHARED long total;
static SHARED struct pair pair;
static SHARED unsigned long halves;
static atomic_uint by_call;
static volatile unsigned ticks;

asm(" .sect \"vectors\"\n .ref _c_int0\n B _c_int0\n B _c_int0\n B _on_timer\n .text");

interrupt void on_timer(void) {
  EVAIFRA = EV_TIMER_PERIOD;
  total += 0x10001;
  pair = (struct pair){(int)ticks, (int)ticks};
  halves = 0x10001UL * ticks;
  by_call++;
  ticks++;
}

static void race(void) {
  enum { ROUNDS = 300 };
  WDCR = WDCR_DISABLE | WDCR_CHECK;
  SCSR1 = SCSR1_EVA_CLOCK;
  T1PR = 396;
  T1CON = TCON_COUNT_UP | TCON_ENABLE;
  EVAIMRA = EV_TIMER_PERIOD;
  IMR = INT_LEVEL(2);
  __enable_interrupts();
  for (int i = 0; i < ROUNDS; i++) {
    total++;
    atomic_fetch_add(&by_call, 1);
    for (unsigned seen = by_call; !atomic_compare_exchange_weak(&by_call, &seen, seen + 1);)
      continue;
    struct pair copy = pair;
    unsigned long both = halves;
    assert(copy.a == copy.b && both >> 16 == (both & 0xFFFF));
  }
  __disable_interrupts();
  assert(ticks > 50 && total == ROUNDS + 0x10001L * ticks && by_call == 2 * ROUNDS + ticks);
}

static void operations(void) {
  atomic_long number = ATOMIC_VAR_INIT(6);
  assert(atomic_fetch_sub(&number, 1) == 6 && atomic_fetch_or(&number, 0x10000) == 5);
  assert(atomic_fetch_xor_explicit(&number, 1, memory_order_relaxed) == 0x10005);
  assert(atomic_fetch_and(&number, 0xFF) == 0x10004 && atomic_exchange(&number, -1) == 4);
  long expected = 0xFFFF;
  assert(!atomic_compare_exchange_strong(&number, &expected, 9) && expected == -1);
  assert(atomic_compare_exchange_strong(&number, &expected, 9) && atomic_load(&number) == 9);

  _Atomic(uint8_t) octet;
  atomic_init(&octet, 255);
  assert(atomic_fetch_add(&octet, 2) == 255 && octet == 1);
  octet -= 2;
  assert(octet == 255);
  long row[3];
  long *_Atomic at = row;
  assert(atomic_fetch_add(&at, 2) == row && at-- == row + 2 && at == row + 1);
  _Atomic float real = 1.5F;
  real *= 2;
  assert(real == 3);
  _Atomic struct pair both;
  both = (struct pair){1, 2};
  struct pair old = atomic_exchange(&both, ((struct pair){3, 4}));
  assert(old.b == 2 && !atomic_compare_exchange_strong(&both, &old, old) && old.b == 4);

  atomic_flag flag = ATOMIC_FLAG_INIT;
  assert(!atomic_flag_test_and_set(&flag) && atomic_flag_test_and_set(&flag));
  atomic_flag_clear(&flag);
  atomic_thread_fence(memory_order_seq_cst);
  assert(!atomic_flag_test_and_set(&flag) && atomic_is_lock_free(&number));
}

int main(void) {
  operations();
  race();
  return 0;
}
