/* PI controller with conditional integration, through a struct pointer. */
#include "../common.h"

struct pi {
  int16_t kp, ki;
  int32_t integ;
  int16_t out_max, out_min;
};
MEASURED int16_t kernel(struct pi *c, int16_t ref, int16_t fb);
