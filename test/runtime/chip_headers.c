// The bit names of a motor drive do what they say on the simulated chip.
// RUN: printf '%%s\n' 'wire PWM1 IOPC0' 'wire PWM2 IOPC4' 'pin PDPINTA 1' 'pin CAP1 clock 10kHz' \
// RUN:   'at 25us pin CAP2 clock 10kHz' 'at 3ms pin PDPINTA 0' > %t.stim
// RUN: c2xx-cc -Wall -Wextra -Werror %s -o %t.out
// RUN: c2xx-sim --check=all --max-cycles=1000000 --stimulus=%t.stim %t.out
//
// A smaller chip's header lacks what the chip lacks.
// DEFINE: %{compile} = c2xx-cc -fsyntax-only -DUSE
// RUN: %{compile}=T3CON %s '-DCHIP=<lf2406a.h>' && not %{compile}=WSGR %s '-DCHIP=<lf2406a.h>'
// RUN: %{compile}=SPIDAT %s '-DCHIP=<lf2403a.h>' && not %{compile}=T3CON %s '-DCHIP=<lf2403a.h>'
// RUN: %{compile}=T1CON %s '-DCHIP=<lf2401a.h>' && not %{compile}=SPIDAT %s '-DCHIP=<lf2402a.h>'
#ifdef CHIP
#include CHIP

unsigned use(void) {
  return USE;
}
#else
#include <assert.h>
#include <lf2407a.h>

enum { PERIOD = 4000, COMPARE = 1000, DEAD_CYCLES = 15 << 5 };
enum { UPPER = PIN_HIGH(0), LOWER = PIN_HIGH(4) };

static unsigned switches_at(unsigned count) {
  while (T1CNT < count)
    continue;
  return PCDATDIR & (UPPER | LOWER);
}

int main(void) {
  WDCR = WDCR_DISABLE | WDCR_CHECK;
  SCSR1 = SCSR1_EVA_CLOCK | SCSR1_ADC_CLOCK;
  MCRA = MCRA_PWM_PINS | MCRA_ENCODER_PINS;
  ADCTRL2 = ADCTRL2_SEQ1_BY_EVA | ADCTRL2_SEQ1_INTERRUPT;
  GPTCONA = GPTCON_FIRST_STARTS_ADC(ADC_AT_PERIOD);
  CAPCONA = CAPCON_ENCODER;
  T2PR = 0xFFFF;
  T2CON = TCON_COUNT_DIRECTED | TCON_CLOCK_ENCODER | TCON_ENABLE;
  T1PR = PERIOD;
  CMPR1 = COMPARE;
  ACTRA = ACTR_ALL_PAIRS(PWM_ACTIVE_HIGH, PWM_ACTIVE_LOW);
  DBTCONA = DBTCON_PERIOD(15) | DBTCON_PRESCALE_LOG2(5) | DBTCON_ENABLE(1);
  COMCONA = COMCON_ENABLE | COMCON_RELOAD_COMPARE(RELOAD_ON_ZERO) | COMCON_OUTPUTS_ON;
  T1CON = TCON_COUNT_UP_DOWN | TCON_ENABLE;

  assert(switches_at(COMPARE - 200) == LOWER && !(EVAIFRA & EV_COMPARE(1)));
  assert(switches_at(COMPARE + DEAD_CYCLES - 200) == 0 && EVAIFRA & EV_COMPARE(1));
  assert(switches_at(COMPARE + DEAD_CYCLES) == UPPER && !(ADCTRL2 & ADCTRL2_SEQ1_DONE));
  while (!(EVAIFRA & EV_PROTECTION))
    continue;
  assert(!(COMCONA & (COMCON_OUTPUTS_ON | COMCON_PROTECTION_PIN)) && ADCTRL2 & ADCTRL2_SEQ1_DONE);
  assert(T2CNT > 110 && T2CNT <= 121); /* four edges in each of 30 periods */
  return 0;
}
#endif
