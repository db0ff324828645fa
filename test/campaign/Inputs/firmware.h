/* After timer.h: the handler, which calls the program's on_tick(). The next period starts when that
 * is done, and grows with the time that it took, so that the interrupted code gets on. */
#include <setjmp.h>
#include <stdarg.h>

enum { IFR = 6, T1CNT = 0x7401, LONGEST_PERIOD = 0xFFFF, SLOWDOWN = 32 };

static void on_tick(void);

interrupt void tick(void) {
  static unsigned shortest_period;
  shortest_period = shortest_period ? shortest_period : REGISTER(T1PR);
  REGISTER(T1PR) = LONGEST_PERIOD;
  on_tick();
  unsigned period = shortest_period + REGISTER(T1CNT) / SLOWDOWN;
  REGISTER(T1CNT) = 0;
  REGISTER(T1PR) = period;
  acknowledge_timer();
  REGISTER(IFR) = INT2;
}
