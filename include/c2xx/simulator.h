/* The simulator as a library, libc2xx-sim: a chip that a program of yours runs in lock step with
 * a model of what it controls. docs/python.md describes it, with the Python module that is built
 * on it.
 *
 * A function that fails returns false or C2XX_FAILED, and c2xx_sim_take() then has the reason.
 * Simulators are independent of each other, but each is for one thread at a time. */
#ifndef C2XX_SIMULATOR_H
#define C2XX_SIMULATOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct c2xx_sim;

/* What a run waits for. */
enum c2xx_event {
  C2XX_NO_EVENT,
  C2XX_FUNCTION,  /* its first instruction is next: "main" */
  C2XX_INTERRUPT, /* its vector is next: "INT1" to "INT6" */
  C2XX_TIMER,     /* "T1 underflow": of T1 to T4, period, compare, underflow or overflow */
};

enum c2xx_stop {
  C2XX_FAILED, /* by a bad argument, a failed check or another fault of the program */
  C2XX_AT_CYCLE,
  C2XX_AT_EVENT,
  C2XX_EXITED,
  C2XX_ENDED, /* by `stop` in a stimulus, or --max-cycles */
};

enum c2xx_stream {
  C2XX_MESSAGES, /* errors and warnings, as c2xx-sim prints them */
  C2XX_OUTPUT,   /* the program's standard output */
  C2XX_SERIAL,   /* what the serial port has sent, unless --serial leads it elsewhere */
};

struct c2xx_can_frame {
  uint32_t identifier;
  bool extended, remote;
  uint8_t size_bytes, data[8];
};

struct c2xx_sim *c2xx_sim_new(void);
/* Takes the arguments of c2xx-sim, which end in NULL, and stands at the image's entry point. */
bool c2xx_sim_load(struct c2xx_sim *sim, const char *const *arguments);
/* Writes the reports that the arguments asked for. After it, only the streams can be taken. */
bool c2xx_sim_finish(struct c2xx_sim *sim);
void c2xx_sim_free(struct c2xx_sim *sim);

/* Runs to the event, or else to the end of the instruction in which `cycle` falls. */
enum c2xx_stop c2xx_sim_run(struct c2xx_sim *sim, uint64_t cycle, enum c2xx_event event,
                            const char *name);
uint64_t c2xx_sim_cycles(const struct c2xx_sim *sim);
double c2xx_sim_clock_hz(const struct c2xx_sim *sim);
int c2xx_sim_exit_status(const struct c2xx_sim *sim);

/* The debugger's expressions, without local variables. */
bool c2xx_sim_read(struct c2xx_sim *sim, const char *expression, double *value);
bool c2xx_sim_write(struct c2xx_sim *sim, const char *expression, double value);
/* Any value, as JSON that lasts until the next call; or NULL. The expression may assign. */
const char *c2xx_sim_evaluate(struct c2xx_sim *sim, const char *expression);

/* Lines of a stimulus file, whose times count from now. */
bool c2xx_sim_stimulus(struct c2xx_sim *sim, const char *lines);
/* The quick forms of `adc CHANNEL constant` and `encoder`. */
bool c2xx_sim_set_adc(struct c2xx_sim *sim, int channel, double volts);
bool c2xx_sim_turn_encoder(struct c2xx_sim *sim, const char *first_pin, int counts);

bool c2xx_sim_read_pin(struct c2xx_sim *sim, const char *pin, bool *level);
/* The share of the time since c2xx_sim_restart_duty() in which a pin was high. */
bool c2xx_sim_read_duty(struct c2xx_sim *sim, const char *pin, double *duty);
void c2xx_sim_restart_duty(struct c2xx_sim *sim);

/* What a stream has got since it was last taken. It lasts until the next call of this, and a NUL
 * follows it. `size_bytes` may be NULL. */
const char *c2xx_sim_take(struct c2xx_sim *sim, enum c2xx_stream stream, size_t *size_bytes);
/* The oldest frame that the chip has sent and that was not yet taken. False if there is none. */
bool c2xx_sim_take_can(struct c2xx_sim *sim, struct c2xx_can_frame *frame);

#ifdef __cplusplus
}
#endif

#endif
