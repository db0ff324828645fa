#include "kernel.h"

int16_t mask[MASK][MASK], image[PADDED][PADDED], filtered[SIZE][SIZE];

void kernel(void) {
  for (int row = 0; row < SIZE; row++)
    for (int column = 0; column < SIZE; column++) {
      int32_t sum = 0;
      for (int i = 0; i < MASK; i++)
        for (int j = 0; j < MASK; j++)
          sum += (int32_t)mask[i][j] * image[row + i][column + j];
      filtered[row][column] = (int16_t)(sum >> 15);
    }
}
