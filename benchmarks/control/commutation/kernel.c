#include "kernel.h"

volatile uint16_t action;
uint16_t sector, faults;

void kernel(uint16_t hall, bool reverse) {
  if (reverse)
    hall = ~hall;
  switch (hall & 7) {
  case 1:
    action = 0x0C2;
    sector = 0;
    break;
  case 3:
    action = 0xC02;
    sector = 1;
    break;
  case 2:
    action = 0xC20;
    sector = 2;
    break;
  case 6:
    action = 0x02C;
    sector = 3;
    break;
  case 4:
    action = 0x20C;
    sector = 4;
    break;
  case 5:
    action = 0x2C0;
    sector = 5;
    break;
  default:
    action = 0;
    faults++;
  }
}
