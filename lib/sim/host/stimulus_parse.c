/* The syntax of stimulus files: one action a line, `[at TIME] [every TIME] COMMAND ...`.
 *
 * Every quantity carries its unit, so that none can be misread. A line with an error is reported
 * and skipped. */
#include "host/stimulus.h"

#include "c2xx/files.h"
#include "c2xx/number.h"
#include "c2xx/sim.h"

#include <math.h>
#include <string.h>

struct parser {
  struct arena *arena;
  struct diagnostics *diag;
  GArray *actions;
  GHashTable *tables;    /* by path */
  struct location where; /* of the token */
  char *token;           /* "" at the end of the line; a string keeps its quotes */
  const char *rest;
  bool failed; /* in this line */
};

struct unit {
  const char *name;
  double scale;
};

/* The first unit of each is also the one that messages suggest. */
static const struct unit time_units[] = {{"ms", 1e-3}, {"s", 1},      {"us", 1e-6},
                                         {"ns", 1e-9}, {"cycles", 1}, {0}};
static const struct unit hertz[] = {{"Hz", 1}, {"kHz", 1e3}, {"MHz", 1e6}, {0}};
static const struct unit volts[] = {{"V", 1}, {"mV", 1e-3}, {0}};
static const struct unit turns[] = {{"deg", 1 / 360.0}, {0}};
static const struct unit fraction[] = {{"%", 0.01}, {0}};

/* Tokens */

G_GNUC_PRINTF(2, 3) static void fail(struct parser *p, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!p->failed && p->diag)
    diag_report(p->diag, SEVERITY_ERROR, p->where, format, arguments);
  va_end(arguments);
  p->failed = true;
}

static size_t string_length(struct parser *p, const char *start) {
  const char *end = start + 1;
  while (*end && *end != '\n' && *end != '"')
    end += end[0] == '\\' && end[1] && end[1] != '\n' ? 2 : 1;
  if (*end != '"')
    fail(p, "the string has no closing quote");
  return end - start + (*end == '"');
}

static void advance(struct parser *p) {
  const char *start = p->rest + strspn(p->rest, " \t\r");
  p->where.column = start - p->where.line_text + 1;
  size_t length = *start == '"' ? string_length(p, start) : strcspn(start, " \t\r\n#\"");
  g_free(p->token);
  p->token = g_strndup(start, length);
  p->rest = start + length;
}

static bool has_more(const struct parser *p) {
  return *p->token && !p->failed;
}

static bool accept(struct parser *p, const char *word) {
  bool found = !p->failed && g_ascii_strcasecmp(p->token, word) == 0;
  if (found)
    advance(p);
  return found;
}

/* A word, or a string without its quotes. */
static char *take_text(struct parser *p, const char *what) {
  bool quoted = *p->token == '"' && !p->failed;
  char *text = arena_strndup(p->arena, p->token + quoted, strlen(p->token) - 2 * quoted);
  if (!*p->token)
    fail(p, "expected %s", what);
  advance(p);
  return text;
}

static int64_t take_integer(struct parser *p, const char *what, int64_t min, int64_t max) {
  int64_t number = min;
  if (!number_parse(p->token, min, max, &number))
    fail(p, "expected %s, from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT, what, min, max);
  advance(p);
  return p->failed ? min : number;
}

static uint16_t take_word(struct parser *p) {
  return take_integer(p, "a word", INT16_MIN, UINT16_MAX);
}

/* The unit may stand apart from its number. `unit` receives its row. */
static double take_quantity(struct parser *p, const char *what, const struct unit *units,
                            double min, double max, const struct unit **unit) {
  struct location where = p->where;
  char *end;
  double number = g_ascii_strtod(p->token, &end);
  bool is_number = end != p->token;
  if (is_number && !*end) {
    advance(p);
    end = p->token;
  }
  const struct unit *found = units;
  while (found->name && strcmp(found->name, end) != 0 &&
         (found->scale != 1 || g_ascii_strcasecmp(found->name, end) != 0))
    found++;
  advance(p);
  struct location next = p->where;
  p->where = where;
  if (!is_number || !found->name)
    fail(p, "expected %s with its unit, as in 10%s", what, units->name);
  else if (!(number * found->scale >= min && number * found->scale <= max))
    fail(p, "this is out of range for %s", what);
  p->where = next;
  if (unit)
    *unit = found;
  return p->failed ? min : number * found->scale;
}

static double take_volts(struct parser *p) {
  return take_quantity(p, "a voltage", volts, -1e3, 1e3, NULL);
}

static double take_frequency(struct parser *p) {
  return take_quantity(p, "a frequency", hertz, 1e-6, 1e9, NULL);
}

static struct moment take_moment(struct parser *p, double min) {
  const struct unit *unit;
  double amount = take_quantity(p, "a time", time_units, min, 1e15, &unit);
  return (struct moment){amount, g_strcmp0(unit->name, "cycles") == 0};
}

static enum pin take_pin(struct parser *p) {
  enum pin pin;
  if (!pin_find(p->token, &pin))
    fail(p, "expected a pin, such as IOPA3, CAP1 or XINT1");
  advance(p);
  return pin;
}

/* Commands. Each fills in its action, which is then added. */

static const struct table *load_table(struct parser *p) {
  struct location where = p->where;
  const char *name = take_text(p, "the name of a CSV file");
  if (p->failed)
    return NULL;
  g_autofree char *folder = g_path_get_dirname(p->where.file ? p->where.file : "");
  g_autofree char *path = file_find(folder, name);
  const struct table *table = path ? g_hash_table_lookup(p->tables, path) : NULL;
  if (table)
    return table;
  g_autofree char *text = file_read_text(p->diag, where, path ? path : name);
  table = text ? table_parse(p->arena, p->diag, path ? path : name, text) : NULL;
  if (table)
    g_hash_table_insert(p->tables, (char *)table->path, (void *)table);
  p->failed = !table;
  return table;
}

static unsigned take_column(struct parser *p, const struct table *table) {
  if (g_ascii_isdigit(*p->token))
    return take_integer(p, "a column", 1, table->columns) - 1;
  struct location where = p->where;
  const char *name = take_text(p, "a column");
  unsigned column;
  if (table_find_column(table, name, &column))
    return column;
  p->where = where;
  fail(p, "%s has no column of this name", table->path);
  return 0;
}

/* A single name above the rows says that they have a single column. */
static void choose_decimal_commas(struct parser *p, struct wave *wave) {
  if (wave->table->names == 1)
    wave->table = wave->table->as_one_column;
  else
    fail(p,
         "each row of %s could be two whole numbers, or one with a decimal comma; put a line above "
         "them that names the columns",
         wave->table->path);
}

static void parse_samples(struct parser *p, struct wave *wave, unsigned channels) {
  wave->table = load_table(p);
  wave->hz = take_frequency(p);
  if (p->failed)
    return;
  bool names_column = accept(p, "column");
  if (names_column)
    wave->column = take_column(p, wave->table);
  if (wave->table->as_one_column && wave->column + channels == 1)
    choose_decimal_commas(p, wave);
  if (!names_column && wave->table->columns > channels)
    fail(p, "%s has %u columns: say which with `column`", wave->table->path, wave->table->columns);
  if (wave->column + channels > wave->table->columns)
    fail(p, "the first row of numbers in %s has too few columns", wave->table->path);
  wave->repeats = accept(p, "repeat");
  for (unsigned i = 0; i < channels && !p->failed; i++)
    p->failed = !table_check_column(wave->table, p->diag, wave->column + i);
}

static void parse_periodic(struct parser *p, struct wave *wave) {
  wave->hz = take_frequency(p);
  wave->amplitude_volts = take_volts(p);
  while (has_more(p))
    if (accept(p, "offset"))
      wave->offset_volts = take_volts(p);
    else if (accept(p, "phase"))
      wave->phase_turns = take_quantity(p, "an angle", turns, -1e6, 1e6, NULL);
    else
      fail(p, "expected `offset` or `phase`");
}

static void parse_wave(struct parser *p, struct wave *wave, unsigned channels) {
  static const char *const shapes[] = {
      [SHAPE_CONSTANT] = "constant", [SHAPE_NOISE] = "noise",   [SHAPE_SAMPLES] = "csv",
      [SHAPE_SINE] = "sine",         [SHAPE_SQUARE] = "square", [SHAPE_TRIANGLE] = "triangle",
      [SHAPE_SAWTOOTH] = "sawtooth"};
  while (wave->shape < G_N_ELEMENTS(shapes) && !accept(p, shapes[wave->shape]))
    wave->shape++;
  if (wave->shape == G_N_ELEMENTS(shapes))
    fail(p, "expected constant, sine, square, triangle, sawtooth, noise or csv");
  else if (wave->shape == SHAPE_CONSTANT)
    wave->offset_volts = take_volts(p);
  else if (wave->shape == SHAPE_NOISE)
    wave->amplitude_volts = take_volts(p);
  else if (wave->shape == SHAPE_SAMPLES)
    parse_samples(p, wave, channels);
  else
    parse_periodic(p, wave);
}

/* A range of channels becomes one action for each. */
static void parse_adc(struct parser *p, struct action *action) {
  g_auto(GStrv) bounds = g_strsplit(p->token, "-", 2);
  int64_t first = 0, last = 0;
  if (!bounds[0] || !number_parse(bounds[0], 0, ADC_CHANNELS - 1, &first) ||
      !number_parse(bounds[bounds[1] != NULL], first, ADC_CHANNELS - 1, &last))
    fail(p, "expected a channel from 0 to %d, or a range such as 0-7", ADC_CHANNELS - 1);
  advance(p);
  action->adds = accept(p, "add");
  if (action->adds && action->interval.amount > 0)
    fail(p, "a wave can be added only once");
  parse_wave(p, &action->wave, last - first + 1);
  for (action->target = first; action->target < last; action->target++, action->wave.column++)
    g_array_append_val(p->actions, *action);
}

static void parse_pin(struct parser *p, struct action *action) {
  action->target = take_pin(p);
  if (!accept(p, "clock")) {
    action->value = take_integer(p, "`clock` or a level", 0, 1);
    return;
  }
  action->kind = ACTION_CLOCK;
  action->hz = take_frequency(p);
  action->duty =
      accept(p, "duty") ? take_quantity(p, "a duty cycle", fraction, 1e-6, 1 - 1e-6, NULL) : 0.5;
}

static void parse_wire(struct parser *p, struct action *action) {
  action->target = take_pin(p);
  action->value = take_pin(p);
}

static void parse_encoder(struct parser *p, struct action *action) {
  struct location where = p->where, next;
  action->target = take_pin(p);
  next = p->where;
  p->where = where;
  if (action->target != PIN_CAP1 && action->target != PIN_CAP4)
    fail(p, "expected the first pin of an encoder: QEP1 or QEP3");
  p->where = next;
  action->counts = (int)take_integer(p, "a number of counts", INT16_MIN, INT16_MAX);
}

static void add_word(struct action *action, uint16_t word) {
  g_array_append_val(action->words, word);
}

static void add_string(struct parser *p, struct action *action) {
  static const char letters[] = "nrt\\\"", meanings[] = "\n\r\t\\\"";
  for (const char *c = p->token + 1; c[1]; c++) {
    if (*c != '\\')
      add_word(action, (uint8_t)*c);
    else if (strchr(letters, *++c))
      add_word(action, meanings[strchr(letters, *c) - letters]);
    else
      fail(p, "a string knows only \\n, \\r, \\t, \\\\ and \\\"; write other bytes as numbers");
  }
  advance(p);
}

static void parse_serial(struct parser *p, struct action *action) {
  action->words = arena_array(p->arena, sizeof(uint16_t));
  do {
    unsigned error = accept(p, "bad-parity")  ? SERIAL_PARITY
                     : accept(p, "bad-frame") ? SERIAL_FRAMING
                                              : 0;
    if (!error && accept(p, "break"))
      add_word(action, SERIAL_BREAK);
    else if (!error && *p->token == '"' && !p->failed)
      add_string(p, action);
    else
      add_word(action, error | take_integer(p, "a byte", 0, UINT8_MAX));
  } while (has_more(p));
}

static void parse_spi(struct parser *p, struct action *action) {
  action->words = arena_array(p->arena, sizeof(uint16_t));
  do
    add_word(action, take_word(p));
  while (has_more(p));
}

static void parse_can(struct parser *p, struct action *action) {
  enum { STANDARD_BITS = 11, EXTENDED_BITS = 29 };
  struct can_frame *frame = &action->frame;
  frame->extended = accept(p, "extended");
  frame->identifier = take_integer(p, "an identifier", 0,
                                   (1 << (frame->extended ? EXTENDED_BITS : STANDARD_BITS)) - 1);
  frame->remote = accept(p, "remote");
  while (has_more(p) && !frame->remote && frame->size_bytes < CAN_MAX_BYTES)
    frame->data[frame->size_bytes++] = take_integer(p, "a byte", 0, UINT8_MAX);
}

static void parse_port(struct parser *p, struct action *action) {
  action->target = take_integer(p, "a port", 0, UINT16_MAX);
  action->value = take_word(p);
}

static void parse_set(struct parser *p, struct action *action) {
  action->variable = take_text(p, "the name of a variable");
  action->value = take_word(p);
}

static const struct {
  const char *name;
  enum action_kind kind;
  void (*parse)(struct parser *p, struct action *action);
} commands[] = {
    {"adc", ACTION_ADC, parse_adc},
    {"pin", ACTION_PIN, parse_pin},
    {"wire", ACTION_WIRE, parse_wire},
    {"serial", ACTION_SERIAL, parse_serial},
    {"spi", ACTION_SPI, parse_spi},
    {"can", ACTION_CAN, parse_can},
    {"port", ACTION_PORT, parse_port},
    {"set", ACTION_SET, parse_set},
    {"encoder", ACTION_ENCODER, parse_encoder},
    {"stop", ACTION_STOP, NULL},
};

static void parse_action(struct parser *p) {
  struct action action;
  memset(&action, 0, sizeof action); /* all members of its union */
  action.where = (struct location){.file = p->where.file, .line = p->where.line};
  if (accept(p, "at"))
    action.start = take_moment(p, 0);
  if (accept(p, "every"))
    action.interval = take_moment(p, 1e-9);
  for (unsigned i = 0; i < G_N_ELEMENTS(commands); i++)
    if (accept(p, commands[i].name)) {
      action.kind = commands[i].kind;
      if (commands[i].parse)
        commands[i].parse(p, &action);
      g_array_append_val(p->actions, action);
      return;
    }
  fail(p, "expected adc, pin, wire, encoder, serial, spi, can, port, set or stop");
}

/* Returns false if the rest of the file cannot be understood. */
static bool parse_line(struct parser *p) {
  advance(p);
  if (accept(p, "version")) {
    if (take_integer(p, "a version", 1, INT32_MAX) > STIMULUS_VERSION) {
      p->where.column = 0;
      fail(p, "this file is newer than version %d, which this simulator reads", STIMULUS_VERSION);
      return false;
    }
  } else if (has_more(p)) {
    parse_action(p);
  }
  if (has_more(p))
    fail(p, "expected the end of the line");
  return p->diag->errors < DIAG_MAX_ERRORS;
}

GArray *stimulus_parse(struct arena *arena, struct diagnostics *diag, const char *path,
                       const char *text) {
  struct parser p = {
      .arena = arena, .diag = diag, .where.file = path ? arena_strdup(arena, path) : NULL};
  p.actions = arena_array(arena, sizeof(struct action));
  p.tables = arena_table(arena, g_str_hash, g_str_equal);
  unsigned errors = diag->errors;
  for (const char *line = text; *line; line += *line == '\n') {
    p.where.line += path != NULL;
    p.where.line_text = p.rest = line;
    p.failed = false;
    if (!parse_line(&p))
      break;
    line += strcspn(line, "\n");
  }
  g_free(p.token);
  return diag->errors == errors ? p.actions : NULL;
}

bool stimulus_parse_time(const char *text, double clock_hz, uint64_t *cycles) {
  struct parser p = {.where.line_text = text, .rest = text};
  advance(&p);
  struct moment moment = take_moment(&p, 0);
  bool valid = !p.failed && !*p.token;
  g_free(p.token);
  if (valid)
    *cycles = (uint64_t)llround(MIN(moment.amount * (moment.in_cycles ? 1 : clock_hz), 1e18));
  return valid;
}

bool sim_check_stimulus(struct diagnostics *diag, const char *path, const char *text) {
  struct arena *arena = arena_new();
  bool valid = stimulus_parse(arena, diag, path, text) != NULL;
  arena_free(arena);
  return valid;
}
