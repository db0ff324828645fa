// Of an 8-bit type only the low half of the word counts.
// RUN: c2xx-cc -g -O0 -w %s -o %t.out
// RUN: c2xx-sim --batch --ex='break 21' --ex=run --ex='print frame' --ex='print *cursor' \
// RUN:   --ex='set frame.level = 200' --ex='x &frame.level' --ex='whatis cursor' %t.out | FileCheck %s
// CHECK: $1 = {data = {52, 255}, level = -1}
// CHECK: $2 = 52
// CHECK: 0xffc8
// CHECK: type = uint8_t *
#include <stdint.h>
#include <string.h>

struct {
  uint8_t data[2];
  int8_t level;
} frame;
uint8_t *cursor = frame.data;

int main(void) {
  static const unsigned words[] = {0x1234, 0xFFFF, 0x00FF};
  memcpy(&frame, words, sizeof words);
  return *cursor;
}
