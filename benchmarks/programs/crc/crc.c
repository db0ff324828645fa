/* Cyclic redundancy checks over one message: CRC-16/CCITT bit by bit, CRC-16/Modbus from a table of
 * bytes that is built first, CRC-32 from a table of nibbles, and CAN's CRC-15. */
#include "../../harness/harness.h"

const uint32_t bench_expected = 0x38E5E5F1;

enum { LENGTH = 256, BYTE_BITS = 8 };
enum { CCITT_POLYNOMIAL = 0x1021, CAN_POLYNOMIAL = 0x4599 };
#define MODBUS_POLYNOMIAL 0xA001U

static const uint32_t crc32_nibbles[16] = {
    0x00000000, 0x1DB71064, 0x3B6E20C8, 0x26D930AC, 0x76DC4190, 0x6B6B51F4, 0x4DB26158, 0x5005713C,
    0xEDB88320, 0xF00F9344, 0xD6D6A3E8, 0xCB61B38C, 0x9B64C2B0, 0x86D3D2D4, 0xA00AE278, 0xBDBDF21C};

static uint16_t message[LENGTH], modbus_table[1 << BYTE_BITS];
static uint16_t ccitt, modbus, can;
static uint32_t ethernet;

static uint16_t crc_ccitt(const uint16_t *bytes, int count) {
  uint16_t crc = 0xFFFF;
  while (count--) {
    crc ^= *bytes++ << BYTE_BITS;
    for (int bit = 0; bit < BYTE_BITS; bit++)
      crc = crc & 0x8000 ? crc << 1 ^ CCITT_POLYNOMIAL : crc << 1;
  }
  return crc;
}

static void build_modbus_table(void) {
  for (int byte = 0; byte < COUNT(modbus_table); byte++) {
    uint16_t crc = byte;
    for (int bit = 0; bit < BYTE_BITS; bit++)
      crc = crc & 1 ? crc >> 1 ^ MODBUS_POLYNOMIAL : crc >> 1;
    modbus_table[byte] = crc;
  }
}

static uint16_t crc_modbus(const uint16_t *bytes, int count) {
  uint16_t crc = 0xFFFF;
  for (int i = 0; i < count; i++)
    crc = crc >> BYTE_BITS ^ modbus_table[(crc ^ bytes[i]) & 0xFF];
  return crc;
}

static uint32_t crc32(const uint16_t *bytes, int count) {
  uint32_t crc = 0xFFFFFFFF;
  for (int i = 0; i < count; i++) {
    crc ^= bytes[i];
    crc = crc >> 4 ^ crc32_nibbles[crc & 15];
    crc = crc >> 4 ^ crc32_nibbles[crc & 15];
  }
  return ~crc;
}

static uint16_t crc_can(const uint16_t *bytes, int count) {
  uint16_t crc = 0;
  for (int i = 0; i < count; i++)
    for (uint16_t mask = 0x80; mask; mask >>= 1) {
      int differs = !(bytes[i] & mask) != !(crc & 0x4000);
      crc = crc << 1 & 0x7FFF;
      if (differs)
        crc ^= CAN_POLYNOMIAL;
    }
  return crc;
}

void bench_run(void) {
  if (!modbus_table[1])
    build_modbus_table();
  ccitt = crc_ccitt(message, LENGTH);
  modbus = crc_modbus(message, LENGTH);
  ethernet = crc32(message, LENGTH);
  can = crc_can(message, LENGTH / 4);
}

void bench_prepare(void) {
  for (int i = 0; i < LENGTH; i++)
    message[i] = bench_random() & 0xFF;
}

void bench_report(void) {
  bench_digest(ccitt);
  bench_digest(modbus);
  bench_digest_long(ethernet);
  bench_digest(can);
}
