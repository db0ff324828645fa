/* The options of c2xx-sim, and its help. */
#include "options.h"

#include "number.h"

static const char summary[] =
    "Runs a program for a TMS320C2xx/C24x, counting cycles. PROGRAM is a linked image, a hex file\n"
    "or a raw binary. Its output and exit status become the simulator's; the status is 124 at\n"
    "--max-cycles, and 125 if a check fails or the program cannot go on.";

static const char examples[] =
    "Checks: unwritten, stack, hardware-stack, convention, storm, corners, all.\n"
    "\n"
    "Examples:\n"
    "  c2xx-sim hello.out\n"
    "  c2xx-sim --check=all --max-cycles=1000000 test.out\n"
    "  c2xx-sim --stimulus=mains.stim --stats=run.json --idle=wait_for_tick firmware.out\n"
    "  c2xx-sim --stimulus=keys.stim --vcd=run.vcd --vcd-signals=PWM1,IOPB4,state firmware.out\n"
    "  c2xx-sim --debug firmware.out\n"
    "  c2xx-sim --batch --ex='break main' --ex=run --ex=backtrace firmware.out\n";

struct choice {
  const char *name;
  unsigned value;
};

static const struct choice check_names[] = {
    {"unwritten", CHECK_UNWRITTEN},
    {"stack", CHECK_STACK},
    {"hardware-stack", CHECK_HARDWARE_STACK},
    {"convention", CHECK_CONVENTION},
    {"storm", CHECK_STORM},
    {"corners", CHECK_CORNERS},
    {"all", ~0U},
    {0},
};

static const struct choice watchdog_names[] = {
    {"auto", WATCHDOG_AUTO}, {"reset", WATCHDOG_RESET}, {"off", WATCHDOG_OFF}, {0}};

static bool choose(const char *option, const char *name, const struct choice *choices,
                   unsigned *value, GError **error) {
  g_autoptr(GString) known = g_string_new(NULL);
  for (; choices->name; choices++) {
    *value = choices->value;
    if (g_str_equal(choices->name, name))
      return true;
    g_string_append_printf(known, "%s%s", known->len ? ", " : "", choices->name);
  }
  g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "%s takes one of %s, not '%s'",
              option, known->str, name);
  return false;
}

static bool read_number(const char *option, const char *text, int64_t min, int64_t max,
                        uint64_t *number, GError **error) {
  if (number_parse(text, min, max, (int64_t *)number))
    return true;
  g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
              "%s takes a whole number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT ", not '%s'",
              option, min, max, text);
  return false;
}

static gboolean take_number(const char *option, const char *text, void *data, GError **error) {
  struct options *options = data;
  if (g_str_equal(option, "--max-cycles"))
    return read_number(option, text, 0, INT64_MAX, &options->max_cycles, error);
  if (g_str_equal(option, "--clock"))
    return read_number(option, text, 1000, UINT32_MAX, &options->clock_hz, error);
  uint64_t fill = 0;
  bool valid = read_number(option, text, 0, UINT16_MAX, &fill, error);
  options->fill = fill;
  return valid;
}

static gboolean take_watchdog(const char *option, const char *text, void *data, GError **error) {
  struct options *options = data;
  return choose(option, text, watchdog_names, &options->watchdog, error);
}

static gboolean take_list(const char *option, const char *text, void *data, GError **error) {
  struct options *options = data;
  g_auto(GStrv) items = g_strsplit(text, ",", -1);
  for (char **item = items; *item; item++) {
    unsigned check;
    if (!g_str_equal(option, "--check"))
      g_ptr_array_add(g_str_equal(option, "--idle") ? options->idle_functions
                                                    : options->vcd_signals,
                      arena_strdup(options->arena, g_strstrip(*item)));
    else if (choose(option, *item, check_names, &check, error))
      options->checks |= check;
    else
      return false;
  }
  return true;
}

static gboolean take_debug_input(const char *option, const char *text, void *data, GError **error) {
  struct options *options = data;
  (void)error;
  struct debug_input input = {arena_strdup(options->arena, text), !g_str_equal(option, "--ex")};
  g_array_append_val(options->debug_inputs, input);
  options->debug = true;
  return true;
}

#define PATH(name, member, text, what)                                                             \
  { name, 0, 0, G_OPTION_ARG_FILENAME, &options->member, text, what }
#define CALL(name, letter, function, text, what)                                                   \
  { name, letter, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, function, text, what }
#define FLAG(name, letter, member, text)                                                           \
  { name, letter, 0, G_OPTION_ARG_NONE, &options->member, text, NULL }

static bool parse(struct options *options, int *argc, char ***argv, GError **error) {
  const GOptionEntry entries[] = {
      PATH("device", device, "The chip or board, if not the one that the image names", "NAME"),
      CALL("max-cycles", 0, take_number, "Stop after this many cycles", "N"),
      CALL("check", 0, take_list, "Stop at the first fault of these kinds", "CHECK,..."),
      PATH("files", files, "Let the program use the files below this folder", "FOLDER"),
      PATH("stimulus", stimulus, "Take analog inputs, pins and serial bytes from a file", "FILE"),
      PATH("serial", serial, "The serial port: stdout (default), terminal, pty, none, or a file",
           "WHERE"),
      CALL("watchdog", 0, take_watchdog, "auto (default), reset or off", "POLICY"),
      CALL("clock", 0, take_number, "The CPU clock, if not the device's", "HZ"),
      CALL("fill", 0, take_number, "What RAM holds at power-up (default 0)", "WORD"),
      PATH("entry", entry, "Start at this symbol or address", "PLACE"),
      PATH("stats", stats, "Write cycles, energy, load and stack depths as JSON", "FILE"),
      CALL("idle", 0, take_list, "Count the time in these functions as idle", "FUNCTION,..."),
      PATH("profile", profile, "Write counts for c2xx-cc --profile-use", "FILE"),
      PATH("callgrind", callgrind, "Write a profile by function and line, for KCachegrind", "FILE"),
      PATH("vcd", vcd, "Write the course of pins and variables, for GTKWave", "FILE"),
      CALL("vcd-signals", 0, take_list, "The pins and variables to write (default: all pins)",
           "NAME,..."),
      PATH("trace", trace, "Write each instruction and what it changes", "FILE"),
      PATH("trace-writes", trace_writes, "Write each write to a register or port", "FILE"),
      FLAG("debug", 0, debug, "Start the debugger"),
      CALL("command", 'x', take_debug_input, "Run the debugger commands in a file", "FILE"),
      CALL("ex", 0, take_debug_input, "Run one debugger command", "COMMAND"),
      FLAG("batch", 0, batch, "Leave the debugger after --command and --ex"),
      FLAG("quiet", 'q', quiet, "Show no warnings and no progress"),
      FLAG("version", 0, version, "Print the version"),
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(GOptionContext) context = g_option_context_new("PROGRAM");
  GOptionGroup *group = g_option_group_new(NULL, NULL, NULL, options, NULL);
  g_option_group_add_entries(group, entries);
  g_option_context_set_main_group(context, group);
  // HEX  g_option_context_add_group(context, hex_read_option_group(&options->hex));
  g_option_context_set_summary(context, summary);
  g_option_context_set_description(context, examples);
  bool valid = g_option_context_parse(context, argc, argv, error);
  for (const GOptionEntry *entry = entries; entry->long_name; entry++)
    if (entry->arg == G_OPTION_ARG_FILENAME)
      arena_own(options->arena, *(char **)entry->arg_data, g_free);
  return valid;
}

bool options_parse(struct options *options, struct arena *arena, struct diagnostics *diag, int argc,
                   char **argv) {
  *options = (struct options){
      .arena = arena,
      .max_cycles = NEVER,
      .idle_functions = arena_ptr_array(arena),
      .vcd_signals = arena_ptr_array(arena),
      .debug_inputs = arena_array(arena, sizeof(struct debug_input)),
  };
  g_autoptr(GError) error = NULL;
  if (!parse(options, &argc, &argv, &error))
    diag_error(diag, NOWHERE, "%s", error->message);
  else if (argc != 2 && !options->version)
    diag_error(diag, NOWHERE, "%s; see --help",
               argc < 2 ? "no program to run" : "more than one program");
  else if (options->vcd_signals->len && !options->vcd)
    diag_error(diag, NOWHERE, "--vcd-signals needs --vcd=FILE");
  else if (options->batch && !options->debug_inputs->len)
    diag_error(diag, NOWHERE, "--batch needs --command or --ex");
  options->image = argv[1];
  return diag->errors == 0;
}
