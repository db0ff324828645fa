/* Field-oriented speed control of a permanent-magnet motor.
 *
 * The encoder is incremental, so a fixed voltage first pulls the rotor to electrical angle 0. Then
 * two PI loops hold the currents in each PWM period, and a third the speed in each millisecond. */
#include "board.h"

enum { SPEED_HZ = 1000, ALIGN_PERIODS = PWM_HZ / 5 };
enum { ANGLE_A_COUNT = 65536L * POLE_PAIRS / ENCODER_COUNTS };

/* The speed, in Q15, of one count in each step of the speed loop. */
#define SPEED_A_COUNT Q15(60.0 * SPEED_HZ / ENCODER_COUNTS / FULL_RPM)
#define MAX_CURRENT (4.0 / FULL_AMPERES)

/* The current loops close at 4,000 rad/s and cancel the winding's pole; the speed loop at 130. */
static struct q15_foc foc = {.d = Q15_PI(3.5, 0.087, -0.5, 0.5),
                             .q = Q15_PI(3.5, 0.087, -0.85, 0.85)};
static struct q15_pi speed_loop = Q15_PI(6.0, 0.2, -MAX_CURRENT, MAX_CURRENT);

static unsigned align_periods_left = ALIGN_PERIODS, zero_position, last_position;
static unsigned periods_to_speed_step = 1;

static void align(unsigned position) {
  static const struct q15_alpha_beta pull = {Q15(0.14), 0};
  board_set_duty(q15_svm(pull));
  zero_position = last_position = position;
  if (--align_periods_left == 0)
    board_show_running();
}

static void control_speed(q15_t wanted, unsigned position) {
  q15_t speed = __sat16((long)(int)(position - last_position) * SPEED_A_COUNT);
  last_position = position;
  foc.reference.q = q15_pi_step(&speed_loop, wanted, speed);
}

void control_step(const struct inputs *inputs) {
  if (align_periods_left) {
    align(inputs->position);
    return;
  }
  q15_t angle = (q15_t)((inputs->position - zero_position) * ANGLE_A_COUNT);
  q15_foc_step(&foc, inputs->current_a, inputs->current_b, angle);
  board_set_duty(foc.duty);
  if (--periods_to_speed_step == 0) {
    periods_to_speed_step = PWM_HZ / SPEED_HZ;
    control_speed(inputs->knob, inputs->position);
  }
}

int main(void) {
  board_start();
  for (;;)
    __idle();
}
