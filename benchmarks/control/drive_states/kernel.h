/* The sequence that starts and stops an inverter, as a state machine on its inputs. */
#include "../common.h"

enum state { STOPPED, CHARGING, RUNNING, FAULT };
enum input { TRIP = 1, START = 2, STOP = 4, RESET = 8 };
enum output { RELAY = 1, GATES = 2 };

struct drive {
  uint16_t state, timer, outputs;
};

extern struct drive drive;

MEASURED void kernel(uint16_t inputs);
