/* Protection, once in each period. A fault of a load opens its contactor until the trips are reset.
 * A fault of the supply opens all, until the supply has been good for a while. A channel whose
 * sensor has failed is not believed: its phase goes unwatched, or its load is opened. */
#include "controller.h"

enum { MAX_DECIVOLTS = 1250, MIN_DECIVOLTS = 1000, MAX_NEUTRAL_CENTIAMPS = 500 };
enum { MIN_DECIHERTZ = 3800, MAX_DECIHERTZ = 4200 };
enum { FAULT_PERIODS = 8, UNDER_VOLTAGE_PERIODS = 16, RECOVERY_PERIODS = 16, SHORT_PERIODS = 2 };
enum { SHED_LOADS = 0xF00 };

/* A load trips when the sum of i^2 - rating^2 over the periods passes this many rating^2: after 50
 * ms at twice the rating. */
enum { HEAT_LIMIT = 60 };

struct rating {
  int centiamps, short_circuit_centiamps;
  long heat_limit;
};

#define RATING(centiamps)                                                                          \
  { (centiamps), (centiamps)*5 / 2, (long)HEAT_LIMIT *(centiamps) * (centiamps) }

static const struct rating ratings[LOADS] = {RATING(1000), RATING(1000), RATING(1000), RATING(750),
                                             RATING(750),  RATING(750),  RATING(500),  RATING(500),
                                             RATING(500),  RATING(500),  RATING(500),  RATING(500)};

struct load {
  long heat;
  unsigned short_periods;
};

/* A condition that must last before it counts, in either direction. */
struct watch {
  bool is_faulty;
  unsigned periods;
};

volatile unsigned commanded_loads = ALL_LOADS, tripped_loads, supply_faults;

static struct load loads[LOADS];
static struct watch over_voltage[PHASES], under_voltage[PHASES], frequency, neutral;
static volatile bool reset_is_requested;

/* Returns the fault's bit while it stands. */
static unsigned watch(struct watch *w, bool is_bad, enum fault fault, unsigned source,
                      unsigned value) {
  if (is_bad == w->is_faulty) {
    w->periods = 0;
  } else if (++w->periods == (!is_bad                        ? RECOVERY_PERIODS
                              : fault == FAULT_UNDER_VOLTAGE ? UNDER_VOLTAGE_PERIODS
                                                             : FAULT_PERIODS)) {
    *w = (struct watch){.is_faulty = is_bad};
    if (is_bad)
      history_add(fault, source, value);
  }
  return w->is_faulty ? 1U << fault : 0;
}

static unsigned watch_supply(const struct measurements *now) {
  unsigned faults = 0, believed = ~failed_sensors;
  for (unsigned phase = 0; phase < PHASES; phase++) {
    unsigned volts = now->rms[phase];
    bool is_believed = believed & 1U << phase;
    faults |= watch(&over_voltage[phase], is_believed && volts > MAX_DECIVOLTS, FAULT_OVER_VOLTAGE,
                    phase, volts);
    faults |= watch(&under_voltage[phase], is_believed && volts < MIN_DECIVOLTS,
                    FAULT_UNDER_VOLTAGE, phase, volts);
  }
  unsigned hertz = now->frequency_dhz, amperes = now->rms[NEUTRAL_CHANNEL];
  bool neutral_is_bad = believed & 1U << NEUTRAL_CHANNEL && amperes > MAX_NEUTRAL_CENTIAMPS;
  faults |=
      watch(&frequency, hertz < MIN_DECIHERTZ || hertz > MAX_DECIHERTZ, FAULT_FREQUENCY, 0, hertz);
  return faults | watch(&neutral, neutral_is_bad, FAULT_NEUTRAL_CURRENT, 0, amperes);
}

static void trip(unsigned number, enum fault fault, int centiamps) {
  unsigned bit = 1U << number;
  if (!(tripped_loads & bit)) {
    tripped_loads |= bit;
    history_add(fault, number, centiamps);
  }
}

static void watch_load(unsigned number, int centiamps) {
  const struct rating *rating = &ratings[number];
  struct load *load = &loads[number];
  load->heat += (long)(centiamps - rating->centiamps) * (centiamps + rating->centiamps);
  if (load->heat < 0) {
    load->heat = 0;
  } else if (load->heat > rating->heat_limit) {
    load->heat = rating->heat_limit;
    trip(number, FAULT_OVERLOAD, centiamps);
  }
  if (centiamps < rating->short_circuit_centiamps)
    load->short_periods = 0;
  else if (++load->short_periods >= SHORT_PERIODS)
    trip(number, FAULT_SHORT_CIRCUIT, centiamps);
}

static void drive_contactors(void) {
  unsigned open = tripped_loads | failed_sensors >> FIRST_LOAD_CHANNEL;
  if (discrete_inputs & INPUT_SHED_LOADS)
    open |= SHED_LOADS;
  if (supply_faults || failed_tests & ~(1U << TEST_LOOP_BACK))
    open = ALL_LOADS;
  board_drive(commanded_loads & ~open,
              tripped_loads | supply_faults | failed_sensors | failed_tests);
}

void protect(const struct measurements *now) {
  if (reset_is_requested) {
    reset_is_requested = false;
    tripped_loads = 0;
  }
  supply_faults = watch_supply(now);
  for (unsigned number = 0; number < LOADS; number++)
    watch_load(number, now->rms[FIRST_LOAD_CHANNEL + number]);
  drive_contactors();
}

void protect_request_reset(void) {
  reset_is_requested = true;
}
