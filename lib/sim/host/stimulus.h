/* Stimulus files: what happens to the chip from outside, and when. */
#ifndef SIM_STIMULUS_H
#define SIM_STIMULUS_H

#include "peripherals/board.h"

enum { STIMULUS_VERSION = 1 };

enum shape {
  SHAPE_CONSTANT,
  SHAPE_NOISE,
  SHAPE_SAMPLES,
  SHAPE_SINE,
  SHAPE_SQUARE,
  SHAPE_TRIANGLE,
  SHAPE_SAWTOOTH
};

/* Numbers from a CSV file. */
struct table {
  const char *path;
  GArray *values; /* of double, row by row; NAN for a field that is no number */
  GArray *lines;  /* of unsigned: where each row is in the file */
  unsigned columns, rows;
  GPtrArray *headings;               /* the fields of each line above the numbers */
  unsigned names;                    /* how many fields the nearest of these has */
  const struct table *as_one_column; /* if each row, such as 1,5, could also be one number */
};

struct wave {
  enum shape shape;
  double hz; /* of the wave, or of the samples */
  double amplitude_volts, offset_volts, phase_turns;
  const struct table *table;
  unsigned column;
  bool repeats;
};

/* A time in seconds, or in cycles. */
struct moment {
  double amount;
  bool in_cycles;
};

enum action_kind {
  ACTION_ADC,
  ACTION_PIN,
  ACTION_CLOCK,
  ACTION_WIRE,
  ACTION_ENCODER,
  ACTION_SERIAL,
  ACTION_SPI,
  ACTION_CAN,
  ACTION_PORT,
  ACTION_SET,
  ACTION_STOP
};

struct action {
  enum action_kind kind;
  struct location where;
  struct moment start, interval; /* an interval of 0: once */
  unsigned target;               /* a channel, pin or port */
  unsigned value;                /* a level, word, or second pin */
  union {
    struct {
      struct wave wave;
      bool adds; /* to what the channel has */
    };
    struct {
      double hz, duty;
    };
    int counts;
    GArray *words; /* of uint16_t */
    struct can_frame frame;
    const char *variable;
  };
};

/* Returns an array of struct action that lives in the arena, or NULL after reporting errors.
 * `path` is NULL for text that is from no file. */
GArray *stimulus_parse(struct arena *arena, struct diagnostics *diag, const char *path,
                       const char *text);

/* A time with its unit. Reports nothing. */
bool stimulus_parse_time(const char *text, double clock_hz, uint64_t *cycles);

const struct table *table_parse(struct arena *arena, struct diagnostics *diag, const char *path,
                                const char *contents);

bool table_find_column(const struct table *table, const char *name, unsigned *column);
/* Reports the first field of a column, counted from 0, that is not a number. */
bool table_check_column(const struct table *table, struct diagnostics *diag, unsigned column);

static inline double table_value(const struct table *table, unsigned row, unsigned column) {
  return g_array_index(table->values, double, row * table->columns + column);
}

struct player;

struct player *stimulus_player_new(struct arena *arena, struct machine *machine,
                                   struct board *board);
/* Has the actions carried out as the machine runs; their times count from now. Returns false after
 * reporting one that cannot be, with this program. */
bool stimulus_play(struct player *player, const GArray *actions);
/* The same for lines of text, and carries out what is due at once. */
bool stimulus_apply(struct player *player, const char *text);

/* The quick forms of `adc CHANNEL constant` and `encoder`. */
void stimulus_set_volts(struct player *player, unsigned channel, double volts);
void stimulus_turn_encoder(struct player *player, enum pin first, int counts);

#endif
