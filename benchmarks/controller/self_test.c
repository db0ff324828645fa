/* Built-in test, from start-up on and at the lowest priority. A failure stands until the next
 * reset. The watchdog is fed only here, and only while measurement goes on, so it also catches a
 * task that never yields. */
#include "controller.h"

enum { ROUND_MS = 10, PATTERN_WORDS = 16 };

volatile unsigned failed_tests, failed_sensors;

static bool pins_loop_back(void) {
  return board_loop_back(true) && !board_loop_back(false);
}

/* A different bit in each word finds stuck and crossed lines, of data and of the low addresses. */
static bool memory_holds(void) {
  static volatile unsigned words[PATTERN_WORDS];
  static unsigned background;
  background = ~background;
  for (unsigned i = 0; i < PATTERN_WORDS; i++)
    words[i] = background ^ 1U << i;
  for (unsigned i = 0; i < PATTERN_WORDS; i++)
    if (words[i] != (background ^ 1U << i))
      return false;
  return true;
}

/* The CRC's published check value, and a known product. */
static bool arithmetic_is_right(void) {
  static volatile int first_digit = '1', factor = -21845;
  unsigned crc = BUS_CRC_START;
#pragma MUST_ITERATE(0, 9)
  for (int digit = first_digit; digit <= '9'; digit++)
    crc = bus_crc(crc, digit);
  return crc == 0x29B1 && (long)factor * 13107 == -286322415;
}

static bool next_stack_has_room(void) {
  static unsigned priority;
  OS_STK_DATA stack;
  if (++priority == TASKS)
    priority = 0;
  return !OSTaskStkChk(priority, &stack) && stack.OSFree;
}

static void judge(enum test test, bool passed) {
  if (!passed && !(failed_tests & 1U << test)) {
    failed_tests |= 1U << test;
    history_add(FAULT_SELF_TEST, test, 0);
  }
}

/* A step in a healthy signal biases one period, but not those of two rounds. */
static void check_sensors(void) {
  static unsigned biased_before;
  unsigned biased = biased_channels, failing = biased & biased_before & ~failed_sensors;
  biased_before = biased;
  failed_sensors |= failing;
  for (unsigned channel = 0; failing; channel++, failing >>= 1)
    if (failing & 1)
      history_add(FAULT_SENSOR, channel, 0);
}

void self_test_task(void *unused) {
  (void)unused;
  unsigned periods_seen = 0;
  for (unsigned due_ms = 0;; wait_period(&due_ms, ROUND_MS)) {
    judge(TEST_LOOP_BACK, pins_loop_back());
    judge(TEST_MEMORY, memory_holds());
    judge(TEST_ARITHMETIC, arithmetic_is_right());
    judge(TEST_STACKS, next_stack_has_room());
    check_sensors();
    if (measured_periods != periods_seen)
      WATCHDOG_FEED();
    periods_seen = measured_periods;
  }
}
