#include "kernel.h"

const uint16_t table[12] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
