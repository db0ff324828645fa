/* Interrupts from timer 1 of the LF2407A. The test defines the handler `tick`. */
#ifndef TIMER_H
#define TIMER_H

#define REGISTER(address) (*(volatile unsigned *)(address))

enum { IMR = 4, SCSR1 = 0x7018, WDCR = 0x7029, T1PR = 0x7403, T1CON = 0x7404 };
enum { EVAIMRA = 0x742C, EVAIFRA = 0x742F };
enum { WATCHDOG_OFF = 0x68, EVA_CLOCK = 4, COUNT_UP = 0x1040, PERIOD_FLAG = 0x80, INT2 = 2 };

__asm__(" .ref _c_int0\n .sect \"vectors\"\n B _c_int0\n B _c_int0\n B _tick\n .text");

static void start_timer(unsigned period_cycles) {
  REGISTER(WDCR) = WATCHDOG_OFF;
  REGISTER(SCSR1) = EVA_CLOCK;
  REGISTER(T1PR) = period_cycles - 1;
  REGISTER(T1CON) = COUNT_UP;
  REGISTER(EVAIMRA) = PERIOD_FLAG;
  REGISTER(IMR) = INT2;
  __enable_interrupts();
}

static void acknowledge_timer(void) {
  REGISTER(EVAIFRA) = PERIOD_FLAG;
}

#endif
