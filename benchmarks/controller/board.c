/* Start-up of the chip, and its pins. */
#include "board.h"

#include "includes.h"

enum { WATCHDOG_52_MS = 5, PORT_MASK = 0xFF, LAMP_PIN = 4 };
#define PORT_B_OUTPUTS 0xFF00U
#define PORT_E_OUTPUTS 0x1F00U

static bool was_reset_by_watchdog;

void board_start(void) {
  was_reset_by_watchdog = WDCR & WDCR_WAS_RESET;
  WDCR = WDCR_WAS_RESET | WDCR_CHECK | WDCR_PRESCALE(WATCHDOG_52_MS);
  SCSR1 = SCSR1_PLL_TIMES_4 | SCSR1_ADC_CLOCK | SCSR1_SCI_CLOCK | SCSR1_EVA_CLOCK |
          SCSR1_EVB_CLOCK | SCSR1_ILLEGAL_ADDRESS;
  MCRA = MCRA_SCI_PINS | MCRA_CAPTURE_PIN(1);
  MCRB = MCRB_RESERVED;
  MCRC = 0;
  board_drive(0, false);
}

bool board_was_reset_by_watchdog(void) {
  return was_reset_by_watchdog;
}

void board_drive(unsigned closed_loads, bool lamp) {
  PBDATDIR = PORT_B_OUTPUTS | (closed_loads & PORT_MASK);
  PEDATDIR = PORT_E_OUTPUTS | closed_loads >> 8 | lamp << LAMP_PIN;
}

unsigned board_closed_loads(void) {
  return ((PBDATDIR & PORT_MASK) | PEDATDIR << 8) & ALL_LOADS;
}

unsigned board_inputs(void) {
  return ~PCDATDIR & PORT_MASK;
}

bool board_loop_back(bool level) {
  PFDATDIR = PIN_OUTPUT(0) | level;
  OSTimeDly(1);
  return PFDATDIR & PIN_HIGH(1);
}
