/* Firmware with a little of everything that the Python module can reach. */
#include <lf2407a.h>
#include <stdio.h>

struct loop {
  int gain;
  long sum;
  float scale;
  unsigned history[3];
  unsigned low : 4, high : 4;
};

struct loop loop = {-2, 100000, 0.5F, {1, 2, 65535}, 3, 4};
volatile int request;
volatile unsigned ticks;

interrupt void c_int2(void) {
  EVAIFRA = EV_TIMER_UNDERFLOW;
  CMPR1 = RESULT(0) >> 6;
  ADCTRL2 = ADCTRL2_SEQ1_RESET | ADCTRL2_SEQ1_BY_EVA;
  ticks++;
}

__attribute__((noinline)) void echo(void) {
  SCITXBUF = SCIRXBUF + 1;
}

int main(void) {
  WDCR = WDCR_DISABLE | WDCR_CHECK;
  SCSR1 = 0xD4;
  MCRA = MCRA_SCI_PINS | MCRA_ENCODER_PINS | MCRA_PWM_PINS;
  SCICCR = SCICCR_BITS(8);
  SCICTL1 = SCICTL1_RUN | SCICTL1_TRANSMIT | SCICTL1_RECEIVE;
  SCILBAUD = 50;
  ADCTRL2 = ADCTRL2_SEQ1_BY_EVA;
  GPTCONA = GPTCON_FIRST_STARTS_ADC(ADC_AT_PERIOD);
  ACTRA = ACTR_ALL_PAIRS(PWM_ACTIVE_LOW, PWM_ACTIVE_HIGH);
  COMCONA = COMCON_ENABLE | COMCON_OUTPUTS_ON;
  T2PR = 0xFFFF;
  T2CON = TCON_COUNT_DIRECTED | TCON_CLOCK_ENCODER | TCON_ENABLE;
  T1PR = 1000;
  T1CON = TCON_COUNT_UP_DOWN | TCON_ENABLE;
  EVAIMRA = EV_TIMER_UNDERFLOW;
  IMR = INT_LEVEL(2);
  __enable_interrupts();
  while (!request)
    if (SCIRXST & SCIRXST_RX_READY)
      echo();
  __disable_interrupts();
  if (request < 0)
    REGISTER_AT(0x7800) = 0;
  puts("done");
  return request * loop.gain / -2;
}
