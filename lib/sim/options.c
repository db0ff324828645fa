/* The options of c2xx-sim, and its help. */
#include "options.h"

#include "peripherals/boot_rom.h"

#include "c2xx/command.h"
#include "c2xx/files.h"
#include "c2xx/number.h"

#include <string.h>

static const char summary[] =
    "Runs a program for a TMS320C2xx/C24x, counting cycles. PROGRAM is a linked image, a hex file\n"
    "or a raw binary. Its output and exit status become the simulator's; the status is 124 at\n"
    "--max-cycles, and 125 if a check fails or the program cannot go on.";

static const char examples[] =
    "Checks: unwritten, stack, hardware-stack, convention, storm, corners, loop-bounds, all.\n"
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
    {"loop-bounds", CHECK_LOOP_BOUNDS},
    {"all", ~0U},
    {0},
};

static const struct choice boot_rom_names[] = {{"sci", BOOT_ROM_SCI},
                                               {"low-first", BOOT_ROM_LOW_FIRST},
                                               {"plus-one", BOOT_ROM_PLUS_ONE},
                                               {"no-40mhz", BOOT_ROM_NO_40MHZ},
                                               {"other-ack", BOOT_ROM_OTHER_ACK},
                                               {"dirty", BOOT_ROM_DIRTY},
                                               {0}};

static const struct choice watchdog_names[] = {
    {"auto", WATCHDOG_AUTO}, {"reset", WATCHDOG_RESET}, {"off", WATCHDOG_OFF}, {0}};

/* The options as they were typed, before they are understood. */
struct texts {
  char *max_cycles, *clock, *fill, *watchdog;
  char **checks, **boot_rom, **idle, **unwritten_readers, **vcd_signals, **scripts, **commands;
};

static unsigned choose(struct diagnostics *diag, const char *option, const char *name,
                       const struct choice *choices) {
  g_autoptr(GString) known = g_string_new(NULL);
  for (; choices->name; choices++) {
    if (g_str_equal(choices->name, name))
      return choices->value;
    g_string_append_printf(known, "%s%s", known->len ? ", " : "", choices->name);
  }
  diag_error(diag, NOWHERE, "%s takes one of %s; not '%s'", option, known->str, name);
  return 0;
}

static int64_t read_number(struct diagnostics *diag, const char *option, const char *text,
                           int64_t min, int64_t max) {
  int64_t number = 0;
  if (text && !number_parse(text, min, max, &number))
    diag_error(diag, NOWHERE,
               "%s takes a whole number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT
               "; not '%s'",
               option, min, max, text);
  return number;
}

/* The values of a repeated option; with a separator, the items in all of them. */
static GPtrArray *gather(struct arena *arena, char **values, const char *separator) {
  GPtrArray *items = arena_ptr_array(arena);
  for (; values && *values; values++)
    for (char *rest = *values; rest;)
      g_ptr_array_add(items, g_strstrip(strsep(&rest, separator)));
  return items;
}

static void understand(struct options *options, struct diagnostics *diag,
                       const struct texts *texts) {
  enum { MIN_CLOCK_HZ = 1000 };
  struct arena *arena = options->arena;
  options->max_cycles = texts->max_cycles ? (uint64_t)read_number(diag, "--max-cycles",
                                                                  texts->max_cycles, 0, INT64_MAX)
                                          : NEVER;
  options->clock_hz = read_number(diag, "--clock", texts->clock, MIN_CLOCK_HZ, UINT32_MAX);
  options->fill = read_number(diag, "--fill", texts->fill, 0, UINT16_MAX);
  const GPtrArray *switches = gather(arena, texts->boot_rom, ",");
  FOR_EACH (const char, name, switches) {
    options->boot_rom |= choose(diag, "--boot-rom", name, boot_rom_names);
  }
  if (texts->watchdog)
    options->watchdog = choose(diag, "--watchdog", texts->watchdog, watchdog_names);
  const GPtrArray *checks = gather(arena, texts->checks, ",");
  for (unsigned i = 0; i < checks->len; i++)
    options->checks |= choose(diag, "--check", checks->pdata[i], check_names);
  options->idle_functions = gather(arena, texts->idle, ",");
  options->unwritten_readers = gather(arena, texts->unwritten_readers, ",");
  options->vcd_signals = gather(arena, texts->vcd_signals, ",");
  options->scripts = gather(arena, texts->scripts, "");
  options->commands = gather(arena, texts->commands, "");
  options->debug |= texts->scripts || texts->commands || options->dap;
  if (texts->vcd_signals && !options->vcd)
    diag_error(diag, NOWHERE, "--vcd-signals needs --vcd=FILE");
  if (options->batch && !texts->scripts && !texts->commands)
    diag_error(diag, NOWHERE, "--batch needs --command or --ex");
}

static void protect_input(struct diagnostics *diag, const char *output, const char *input) {
  if (input && file_is_same(output, input))
    diag_error(diag, NOWHERE, "'%s' is an input, and cannot also be an output", input);
}

static bool is_same_output(const char *a, const char *b) {
  g_autofree char *path_a = g_canonicalize_filename(a, NULL);
  g_autofree char *path_b = g_canonicalize_filename(b, NULL);
  return g_str_equal(path_a, path_b) && !g_str_equal(a, "-") && !g_str_has_prefix(path_a, "/dev/");
}

static void check_outputs(const struct options *options, struct diagnostics *diag) {
  const char *outputs[] = {options->stats,  options->profile, options->callgrind,
                           options->vcd,    options->trace,   options->trace_writes,
                           options->serial, options->coverage};
  for (unsigned i = 0; i < G_N_ELEMENTS(outputs); i++) {
    if (!outputs[i])
      continue;
    protect_input(diag, outputs[i], options->image);
    protect_input(diag, outputs[i], options->stimulus);
    protect_input(diag, outputs[i], options->device);
    for (unsigned j = 0; j < options->scripts->len; j++)
      protect_input(diag, outputs[i], options->scripts->pdata[j]);
    for (unsigned j = 0; j < i; j++)
      if (outputs[j] && is_same_output(outputs[i], outputs[j]))
        diag_error(diag, NOWHERE, "'%s' is named for two outputs", outputs[i]);
  }
}

/* Reports are written at the end, and a long run should not be lost to a misspelled folder. */
static void check_report_folders(const struct options *options, struct diagnostics *diag) {
  const char *reports[] = {options->stats, options->profile, options->callgrind, options->coverage};
  for (unsigned i = 0; i < G_N_ELEMENTS(reports); i++) {
    g_autofree char *folder = reports[i] ? g_path_get_dirname(reports[i]) : NULL;
    if (folder && !g_file_test(folder, G_FILE_TEST_IS_DIR))
      diag_error(diag, NOWHERE, "cannot write '%s': there is no folder '%s'", reports[i], folder);
  }
}

#define ONE(name, variable, text, what)                                                            \
  { name, 0, 0, G_OPTION_ARG_FILENAME, &(variable), text, what }
#define MANY(name, letter, variable, text, what)                                                   \
  { name, letter, 0, G_OPTION_ARG_FILENAME_ARRAY, &(variable), text, what }
#define FLAG(name, letter, variable, text)                                                         \
  { name, letter, 0, G_OPTION_ARG_NONE, &(variable), text, NULL }

static char **parse(struct options *options, struct texts *texts, char **argv, int *status) {
  const GOptionEntry entries[] = {
      ONE("device", options->device, "The chip or board, if not the one that the image names",
          "NAME"),
      ONE("max-cycles", texts->max_cycles, "Stop after this many cycles", "N"),
      MANY("check", 0, texts->checks, "Stop at the first fault of these kinds", "CHECK,..."),
      MANY("reads-unwritten", 0, texts->unwritten_readers,
           "Exempt these functions from --check=unwritten", "FUNCTION,..."),
      ONE("files", options->files, "Let the program use the files below this folder", "FOLDER"),
      ONE("stimulus", options->stimulus, "Take analog inputs, pins and serial bytes from a file",
          "FILE"),
      ONE("serial", options->serial,
          "The serial port: stdout (default), terminal, pty, none, or a file", "WHERE"),
      MANY("boot-rom", 0, texts->boot_rom, "In place of a PROGRAM, start in the serial boot ROM",
           "sci[,SWITCH...]"),
      ONE("watchdog", texts->watchdog, "auto (default), reset or off", "POLICY"),
      ONE("clock", texts->clock, "The CPU clock, if not the device's", "HZ"),
      ONE("fill", texts->fill, "What RAM holds at power-up (default 0)", "WORD"),
      ONE("entry", options->entry, "Start at this symbol or address", "PLACE"),
      ONE("stats", options->stats, "Write cycles, energy, load and stack depths as JSON", "FILE"),
      MANY("idle", 0, texts->idle, "Count the time in these functions as idle", "FUNCTION,..."),
      ONE("profile", options->profile, "Write counts for c2xx-cc --profile-use", "FILE"),
      ONE("callgrind", options->callgrind, "Write a profile by function and line, for KCachegrind",
          "FILE"),
      ONE("coverage", options->coverage,
          "Write the lines, functions and branches that ran, for LCOV", "FILE"),
      ONE("vcd", options->vcd, "Write the course of pins and variables, for GTKWave", "FILE"),
      MANY("vcd-signals", 0, texts->vcd_signals,
           "The pins and variables to write (default: all pins)", "NAME,..."),
      ONE("trace", options->trace, "Write each instruction and what it changes", "FILE"),
      ONE("trace-writes", options->trace_writes, "Write each write to a register or port", "FILE"),
      FLAG("debug", 0, options->debug, "Start the debugger"),
      FLAG("dap", 0, options->dap, "Serve an editor's debugger, on standard input and output"),
      MANY("command", 'x', texts->scripts, "Run the debugger commands in a file", "FILE"),
      MANY("ex", 0, texts->commands, "Then run this debugger command", "COMMAND"),
      FLAG("batch", 0, options->batch, "Leave the debugger after --command and --ex"),
      FLAG("quiet", 'q', options->quiet, "Show no warnings and no progress"),
      G_OPTION_ENTRY_NULL,
  };
  struct command_usage usage = {"PROGRAM", summary, examples, entries,
                                hex_read_option_group(&options->hex)};
  char **operands = command_parse(&usage, argv, status);
  for (const GOptionEntry *entry = entries; entry->long_name; entry++)
    if (entry->arg != G_OPTION_ARG_NONE)
      arena_own(options->arena, *(void **)entry->arg_data,
                entry->arg == G_OPTION_ARG_FILENAME ? g_free : (GDestroyNotify)g_strfreev);
  return arena_own(options->arena, operands, (GDestroyNotify)g_strfreev);
}

bool options_parse(struct options *options, struct arena *arena, struct diagnostics *diag,
                   char **argv, int *status) {
  struct texts texts = {0};
  *options = (struct options){.arena = arena};
  char **operands = parse(options, &texts, argv, status);
  if (!operands)
    return false;
  options->image = operands[0];
  if (operands[0] && texts.boot_rom)
    diag_error(diag, NOWHERE, "with --boot-rom the program comes from c2xx-load; name none here");
  else if (operands[0] ? operands[1] != NULL : !options->dap && !texts.boot_rom)
    diag_error(diag, NOWHERE, "%s; see --help",
               operands[0] ? "more than one program" : "no program to run");
  understand(options, diag, &texts);
  check_outputs(options, diag);
  check_report_folders(options, diag);
  *status = EXIT_BAD_INPUT;
  return diag->errors == 0;
}
