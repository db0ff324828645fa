/* The parts of the controller, one file each. A variable that tasks share has one writer, and is
 * either one volatile word or is copied with interrupts disabled. */
#ifndef CONTROLLER_H
#define CONTROLLER_H

#include "board.h"
#include "dsp.h"
#include "includes.h"

/* tasks.c */

enum { TASKS = 5, FOREVER = 0 };

/* Their priorities are 0 to TASKS - 1. */
void tasks_create(void);
/* Returns false if the time ran out. */
bool wait_for(OS_EVENT *semaphore, unsigned timeout_ms);
/* Advances `due_ms`, the low word of a time, and waits for it: a period that does not drift. */
void wait_period(unsigned *due_ms, unsigned period_ms);
/* The last act of an ISR, since another task may run before it returns. ISRs do not nest here, so
 * one that posts nothing need not tell the kernel of itself. */
void post_from_isr(OS_EVENT *semaphore);

/* measure.c */

struct measurements {
  unsigned frequency_dhz; /* 0 without zero crossings */
  unsigned rms[CHANNELS]; /* tenths of a volt, and hundredths of an ampere */
  int power_w[LOADS];
};

void measure_start(void);
void measure_task(void *unused);
void measure_read(struct measurements *copy);

extern volatile unsigned measured_periods;
extern volatile unsigned
    biased_channels; /* whose mean was far from the middle in the last period */

/* history.c */

enum fault {
  FAULT_OVER_VOLTAGE, /* the source is a phase */
  FAULT_UNDER_VOLTAGE,
  FAULT_FREQUENCY,
  FAULT_NEUTRAL_CURRENT,
  FAULT_OVERLOAD, /* the source is a load */
  FAULT_SHORT_CIRCUIT,
  FAULT_SENSOR,    /* the source is a channel */
  FAULT_SELF_TEST, /* the source is a test */
  FAULT_BUS,       /* the source is a bus_error */
  FAULT_WATCHDOG
};

struct event {
  unsigned long time_ms;
  enum fault fault;
  unsigned source, value;
};

enum { HISTORY_EVENTS = 16 };

void history_add(enum fault fault, unsigned source, unsigned value);
/* Events are numbered from 0 since start-up, and the last HISTORY_EVENTS are kept. */
unsigned history_count(void);
void history_read(unsigned number, struct event *copy);

/* protect.c */

/* Judges one period, and drives the contactors. */
void protect(const struct measurements *now);
void protect_request_reset(void);

extern volatile unsigned commanded_loads, tripped_loads;
extern volatile unsigned supply_faults; /* a bit for each fault up to FAULT_NEUTRAL_CURRENT */

/* discretes.c */

void discretes_task(void *unused);

extern volatile unsigned discrete_inputs;

/* self_test.c */

enum test { TEST_LOOP_BACK, TEST_MEMORY, TEST_ARITHMETIC, TEST_STACKS };

void self_test_task(void *unused);

extern volatile unsigned failed_tests, failed_sensors;

/* serial.c */

void serial_start(void);
/* For one task at a time. */
void serial_put(unsigned byte);
/* Returns a byte, or -1 if the time ran out. */
int serial_get(unsigned timeout_ms);

/* bus.c */

void bus_start(void);
void bus_command_task(void *unused);
void bus_report_task(void *unused);
unsigned bus_crc(unsigned crc, unsigned byte);

#define BUS_CRC_START 0xFFFFU

#endif
