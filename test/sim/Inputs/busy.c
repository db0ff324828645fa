/* A load for measuring the simulator's speed: it filters for ever, while timer 1 interrupts at
 * 6.4 kHz and three more timers run. */
#define REGISTER(address) (*(volatile unsigned *)(address))

enum { IMR = 4, SCSR1 = 0x7018, WDCR = 0x7029, EVAIMRA = 0x742C, EVAIFRA = 0x742F };
enum { PERIOD = 3, CONTROL = 4, COUNT_UP = 0x1040, PERIOD_FLAG = 0x80, TAPS = 16 };

static const unsigned timers[] = {0x7400, 0x7404, 0x7500, 0x7504};
static volatile int samples[TAPS];
static volatile long result;

interrupt void tick(void) {
  static unsigned next;
  samples[next++ % TAPS] = (int)REGISTER(timers[1] + 1);
  REGISTER(EVAIFRA) = PERIOD_FLAG;
}

__asm__(" .ref _c_int0\n .sect \"vectors\"\n B _c_int0\n B _c_int0\n B _tick\n .text");

__attribute__((noinline)) static long filter(int gain) {
  long sum = 0;
  for (int i = 0; i < TAPS; i++)
    sum += (long)samples[i] * (gain + i);
  return sum;
}

int main(void) {
  REGISTER(WDCR) = 0x68;
  REGISTER(SCSR1) = 0x0C;
  for (unsigned i = 0; i < 4; i++) {
    REGISTER(timers[i] + PERIOD) = 6249 - 1000 * i;
    REGISTER(timers[i] + CONTROL) = COUNT_UP;
  }
  REGISTER(EVAIMRA) = PERIOD_FLAG;
  REGISTER(IMR) = 2;
  __enable_interrupts();
  for (int gain = 1;; gain++)
    result = filter(gain) / (gain | 1);
}
