/* Timer 1 counts up and down. At zero all lower switches conduct, and it starts the ADC, whose
 * interrupt runs the control. The compare units take the new duty cycles at the next zero. */
#include "board.h"

#include <lf2407a.h>

#define PERIOD_COUNTS ((unsigned)(CPU_HZ / 2 / PWM_HZ))

enum { DEAD_BAND_CYCLES = 20 };
enum { RUNNING_PIN = 4, TRIPPED_PIN = 5, LATE_PIN = 6 }; /* lamps on port C */
enum { LAMPS = PIN_OUTPUT(RUNNING_PIN) | PIN_OUTPUT(TRIPPED_PIN) | PIN_OUTPUT(LATE_PIN) };
enum { ADC_ARMED = ADCTRL2_SEQ1_BY_EVA | ADCTRL2_SEQ1_INTERRUPT };

static void light(unsigned pin) {
  PCDATDIR |= PIN_HIGH(pin);
}

void board_show_running(void) {
  light(RUNNING_PIN);
}

/* An upper switch conducts while the count is above its compare value. */
void board_set_duty(struct q15_abc duty) {
  CMPR1 = PERIOD_COUNTS - q15_to_counts(duty.a, PERIOD_COUNTS);
  CMPR2 = PERIOD_COUNTS - q15_to_counts(duty.b, PERIOD_COUNTS);
  CMPR3 = PERIOD_COUNTS - q15_to_counts(duty.c, PERIOD_COUNTS);
}

static void start_pwm(void) {
  T1PR = PERIOD_COUNTS;
  CMPR1 = CMPR2 = CMPR3 = PERIOD_COUNTS / 2;
  ACTRA = ACTR_ALL_PAIRS(PWM_ACTIVE_HIGH, PWM_ACTIVE_LOW);
  DBTCONA = DBTCON_PERIOD(DEAD_BAND_CYCLES / 2) | DBTCON_PRESCALE_LOG2(1) | DBTCON_ENABLE_ALL;
  COMCONA = COMCON_ENABLE | COMCON_RELOAD_COMPARE(RELOAD_ON_ZERO) | COMCON_OUTPUTS_ON;
  GPTCONA = GPTCON_FIRST_STARTS_ADC(ADC_AT_UNDERFLOW);
  EVAIMRA = EV_PROTECTION;
  T1CON = TCON_COUNT_UP_DOWN | TCON_ENABLE;
}

void board_start(void) {
  WDCR = WDCR_CHECK | WDCR_PRESCALE(1);
  SCSR1 = SCSR1_PLL_TIMES_4 | SCSR1_ADC_CLOCK | SCSR1_EVA_CLOCK | SCSR1_ILLEGAL_ADDRESS;
  MCRA = MCRA_PWM_PINS | MCRA_ENCODER_PINS;
  PCDATDIR = LAMPS;

  MAXCONV = 2;
  CHSELSEQ(1) = CHSELSEQ_CHANNELS(0, 1, 2, 0);
  ADCTRL2 = ADC_ARMED | ADCTRL2_SEQ1_RESET;

  T2PR = 0xFFFF;
  CAPCONA = CAPCON_ENCODER;
  T2CON = TCON_COUNT_DIRECTED | TCON_CLOCK_ENCODER | TCON_ENABLE;

  start_pwm();
  IMR = INT_LEVEL(1);
  __enable_interrupts();
}

/* No current gives the middle of the ADC's range. */
static q15_t current_of(unsigned result) {
  return (q15_t)(result ^ 0x8000);
}

static void sample(void) {
  struct inputs inputs;
  inputs.current_a = current_of(RESULT(0));
  inputs.current_b = current_of(RESULT(1));
  inputs.knob = (q15_t)(RESULT(2) >> 1);
  inputs.position = T2CNT;
  ADCTRL2 = ADC_ARMED | ADCTRL2_SEQ1_RESET | ADCTRL2_SEQ1_DONE;
  EVAIFRA = EV_TIMER_UNDERFLOW;
  control_step(&inputs);
  if (EVAIFRA & EV_TIMER_UNDERFLOW) /* the duty cycles have missed their period */
    light(LATE_PIN);
  WATCHDOG_FEED();
}

/* The chip has already floated the outputs. They stay so until a reset. */
static void trip(void) {
  COMCONA = 0;
  EVAIMRA = 0;
  light(TRIPPED_PIN);
}

interrupt void c_int1(void) {
  unsigned source = PIVR;
  if (source == PIVR_ADC)
    sample();
  else if (source == PIVR_PDPINTA)
    trip();
}
