/* A power-distribution controller for a 115 V, 400 Hz supply; see docs/controller.md. */
#include "controller.h"

int main(void) {
  board_start();
  OSInit();
  if (board_was_reset_by_watchdog())
    history_add(FAULT_WATCHDOG, 0, 0);
  tasks_create();
  bus_start();
  measure_start();
  OS_CPU_TickStart();
  OSStart();
}
