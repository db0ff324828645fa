#include "kernel.h"

uint16_t kernel(const unsigned char *data, uint16_t n) {
  uint16_t crc = 0xFFFF;
  while (n--) {
    crc ^= *data++ & 0xFF;
    for (int i = 0; i < 8; i++)
      crc = crc & 1 ? (crc >> 1) ^ 0xA001 : crc >> 1;
  }
  return crc;
}
