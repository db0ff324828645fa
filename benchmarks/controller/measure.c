/* Measurement. Timer 1 starts the ADC 16 times in each period of the mains, and the ADC's handler
 * fills one buffer while the task works on the other. Capture 1 times the zero crossings, and timer
 * 1 follows them, so that a buffer holds a whole period even when the frequency drifts. */
#include "controller.h"

#include <c2xx.h>

enum { CAPTURE_PRESCALE_LOG2 = 2, MAX_SILENT_PERIODS = 4 };
#define CAPTURE_HZ (CPU_HZ >> CAPTURE_PRESCALE_LOG2)
#define TICKS_AT(hz) ((unsigned)(CAPTURE_HZ / (hz)))

/* From a level's root, and from a sum of products shifted by POWER_SHIFT, in Q16. */
#define DECIVOLTS_A_ROOT 16516U
#define CENTIAMPS_A_ROOT 33032U
enum { WATTS_A_PRODUCT = 17049, POWER_SHIFT = 11 };

enum { MAX_BIAS_SUM = 6000 }; /* 0.3 V */

volatile unsigned measured_periods, biased_channels;

static struct period buffers[2];
static struct period *filling = &buffers[0], *volatile filled = &buffers[1];
static OS_EVENT *period_is_ready;
static volatile unsigned crossing_ticks, crossings;
static struct measurements published;

static void sample_at(unsigned period_ticks) {
  T1PR = period_ticks / (POINTS >> CAPTURE_PRESCALE_LOG2) - 1;
}

static void arm_adc(void) {
  ADCTRL2 = ADCTRL2_SEQ1_RESET | ADCTRL2_SEQ1_DONE | ADCTRL2_SEQ1_INTERRUPT | ADCTRL2_SEQ1_BY_EVA;
}

static void start_capture(void) {
  T2PR = 0xFFFF;
  T2CON = TCON_COUNT_UP | TCON_PRESCALE_LOG2(CAPTURE_PRESCALE_LOG2) | TCON_ENABLE;
  CAPCONA = CAPCON_ENABLE_1_AND_2 | CAPCON_RISING(1);
  EVAIMRC = EV_CAPTURE(1);
}

void measure_start(void) {
  period_is_ready = OSSemCreate(0);
  ADCTRL1 = ADCTRL1_CASCADE;
  MAXCONV = CHANNELS - 1;
  for (unsigned i = 0; i < 4; i++)
    CHSELSEQ(i + 1) = 0x3210 + 0x4444 * i;
  arm_adc();
  GPTCONA = GPTCON_FIRST_STARTS_ADC(ADC_AT_PERIOD);
  sample_at(TICKS_AT(400));
  T1CON = TCON_COUNT_UP | TCON_ENABLE;
  start_capture();
  IMR |= INT_LEVEL(1) | INT_LEVEL(4);
}

interrupt void on_samples(void) {
  static unsigned point;
  dsp_store(&filling->samples[0][point]);
  arm_adc();
  if (++point == POINTS) {
    struct period *emptied = filled;
    filled = filling;
    filling = emptied;
    point = 0;
    post_from_isr(period_is_ready);
  }
}

/* The flag rises when the queue holds two captures. Reading one leaves the other for next time. */
interrupt void on_zero_crossing(void) {
  static unsigned previous;
  static bool has_previous;
  unsigned capture = CAP1FIFO;
  EVAIFRC = EV_CAPTURE(1);
  if (has_previous) {
    crossing_ticks = capture - previous;
    crossings++;
  }
  previous = capture;
  has_previous = true;
}

static unsigned follow_frequency(void) {
  static unsigned crossings_seen, silent_periods;
  unsigned count = crossings, ticks = crossing_ticks;
  if (count != crossings_seen)
    silent_periods = 0;
  else if (silent_periods < MAX_SILENT_PERIODS)
    silent_periods++;
  crossings_seen = count;
  if (silent_periods == MAX_SILENT_PERIODS || ticks < TICKS_AT(1000))
    return 0;
  if (ticks >= TICKS_AT(480) && ticks <= TICKS_AT(320))
    sample_at(ticks);
  return (unsigned)((10 * CAPTURE_HZ + ticks / 2) / ticks);
}

static void find_rms(struct measurements *now, const struct level *levels) {
  unsigned biased = 0;
  for (int channel = 0; channel < CHANNELS; channel++) {
    unsigned scale = channel < PHASES ? DECIVOLTS_A_ROOT : CENTIAMPS_A_ROOT;
    now->rms[channel] = (unsigned)(((unsigned long)levels[channel].root * scale + 0x8000) >> 16);
    if (levels[channel].sum > MAX_BIAS_SUM || levels[channel].sum < -MAX_BIAS_SUM)
      biased |= 1U << channel;
  }
  biased_channels = biased;
}

static void find_power(struct measurements *now, const struct period *period,
                       const struct level *levels) {
  int phase = 0;
  for (int load = 0; load < LOADS; load++) {
    int channel = FIRST_LOAD_CHANNEL + load;
    long product = dsp_product(period->samples[phase], period->samples[channel]);
    product -= (long)levels[phase].sum * (levels[channel].sum >> 4);
    now->power_w[load] =
        (int)(((long)(int)(product >> POWER_SHIFT) * WATTS_A_PRODUCT + 0x8000) >> 16);
    if (++phase == PHASES)
      phase = 0;
  }
}

void measure_task(void *unused) {
  (void)unused;
  static struct level levels[CHANNELS];
  static struct measurements now;
  for (;;) {
    wait_for(period_is_ready, FOREVER);
    const struct period *period = filled;
    now.frequency_dhz = follow_frequency();
    dsp_levels(period, levels);
    find_rms(&now, levels);
    find_power(&now, period, levels);
    protect(&now);
    published = now; /* no reader is more urgent than this task */
    measured_periods++;
  }
}

void measure_read(struct measurements *copy) {
  unsigned state = __disable_interrupts();
  *copy = published;
  __restore_interrupts(state);
}
