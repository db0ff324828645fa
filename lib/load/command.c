/* The command c2xx-load: its options, and the steps of a load. */
#include "c2xx/load.h"

#include "c2xx/command.h"
#include "loader.h"

#include <unistd.h>

#define UNTESTED                                                                                   \
  "c2xx-load has not met a real chip: it was tried only on the simulator's model of the ROM."

static const char summary[] =
    "Loads a program into the RAM of an LF240x through its serial boot ROM, runs it, and then\n"
    "serves as its console until Ctrl-C. It does not write flash. IMAGE is a linked program or a\n"
    "hex file; \"self-test\" means the one that compares a chip with the simulator.\n\n" UNTESTED;

static const char examples[] =
    "Examples:\n"
    "  c2xx-load --port=/dev/ttyUSB0 --baud=115200 motor.out\n"
    "  c2xx-load --port=/dev/ttyUSB0 self-test\n"
    "  c2xx-load --port=/dev/ttyS0 --device=ezdsp2407 --no-console motor.hex\n";

#define SELF_TEST_END "End of self-test\r\n"
enum { DEFAULT_LATENCY_MS = 50, MAX_LATENCY_MS = 10000, DEFAULT_TIMEOUT_S = 10 };

struct options {
  char *port, *device, *until;
  int baud, latency_ms, timeout_s;
  gboolean no_console, quiet;
  struct hex_read_options hex;
};

struct load {
  struct diagnostics diag;
  struct options options;
  struct coff_object *image;
  struct device *device;
  struct stage stage;
  struct plan plan;
  struct port port;
  struct transfer transfer;
};

G_GNUC_PRINTF(2, 3) static void tell(const struct load *load, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!load->options.quiet)
    vfprintf(stderr, format, arguments);
  va_end(arguments);
}

static bool check_options(struct load *load, char **operands) {
  const struct options *options = &load->options;
  if (g_strv_length(operands) != 1)
    diag_error(&load->diag, NOWHERE, "expected one image; see --help");
  else if (!options->port)
    diag_error(&load->diag, NOWHERE, "name the serial port, as in --port=/dev/ttyUSB0");
  else if (!port_knows_baud(options->baud))
    diag_error(&load->diag, NOWHERE, "--baud takes a standard rate from 300 to 1000000; not %d",
               options->baud);
  else if (options->latency_ms < 1 || options->latency_ms > MAX_LATENCY_MS)
    diag_error(&load->diag, NOWHERE, "--latency takes 1 to %d ms", MAX_LATENCY_MS);
  else if (options->timeout_s < 1)
    diag_error(&load->diag, NOWHERE, "--timeout takes at least 1 s");
  else if (options->until && !*options->until)
    diag_error(&load->diag, NOWHERE, "--until needs a text");
  return !load->diag.errors;
}

static bool has_external_vectors(const struct device *device) {
  const struct device_window *window =
      device_window_at(device, SPACE_PROGRAM, 0, device->reset_switches);
  return window && window->memory->kind == MEMORY_EXTERNAL;
}

static char *self_test_path(struct load *load) {
  struct device *device = device_load(&load->diag, load->options.device);
  if (!device)
    return NULL;
  bool is_external = has_external_vectors(device);
  device_free(device);
  if (!load->options.until)
    load->options.until = g_strdup(SELF_TEST_END);
  return command_data_path(is_external ? "board/self-test-external.out" : "board/self-test.out");
}

static bool read_inputs(struct load *load, const char *name) {
  struct diagnostics *diag = &load->diag;
  g_autofree char *path = g_str_equal(name, "self-test") ? self_test_path(load) : g_strdup(name);
  load->image = path ? hex_read_image(diag, path, &load->options.hex) : NULL;
  if (load->image && !load->image->executable)
    diag_error(diag, IN_FILE(path), "this is an object file; link it first");
  if (diag->errors)
    return false;
  const struct coff_blob *stored =
      load->options.device
          ? NULL
          : coff_get_blob(diag, load->image, COFF_BLOB_DEVICE, DEVICE_FORMAT_VERSION);
  load->device = stored ? device_parse(diag, path, stored->data, stored->size_bytes)
                        : device_load(diag, load->options.device);
  if (diag->errors || !stage_read(diag, &load->stage))
    return false;
  load->stage.maps_external_memory = has_external_vectors(load->device);
  return load_plan_make(diag, load->image, load->device, &load->stage, &load->plan);
}

static bool start_stage(struct load *load) {
  uint16_t packet[PACKET_WORDS];
  stage_move(&load->stage, stage_first_address(&load->stage), load->plan.variables_address);
  stage_make_packet(&load->stage, packet);
  tell(load, UNTESTED "\nWaiting for the boot ROM on %s\n", load->port.path);
  if (!rom_greet(&load->port, load->options.timeout_s))
    return false;
  tell(load, "Sending the first stage\n");
  return rom_send_packet(&load->port, packet);
}

static bool write_own_code(struct load *load, enum coff_page page, unsigned address,
                           unsigned size_words, const uint16_t *words) {
  struct hex_block block = {"the loader's own", page, address, size_words, words};
  return transfer_write(&load->transfer, &block) && transfer_verify(&load->transfer, &block);
}

static bool move_stage(struct load *load) {
  const struct coff_section *body = load->stage.body;
  unsigned address = load->plan.stage_address;
  if (address == body->run_address)
    return true;
  bool is_b0 = address == B0_AS_PROGRAM;
  stage_move(&load->stage, address, load->plan.variables_address);
  return write_own_code(load, is_b0 ? COFF_PAGE_DATA : COFF_PAGE_PROGRAM,
                        is_b0 ? B0_AS_DATA : address, body->size_words, body->words) &&
         transfer_run(&load->transfer, address, is_b0);
}

static bool for_each_piece(struct load *load, const char *verb,
                           bool (*transfer)(struct transfer *, const struct hex_block *)) {
  unsigned done_words = 0, total_words = load->plan.total_words;
  bool is_watched = isatty(STDERR_FILENO);
  for (unsigned i = 0; i < load->plan.blocks->len; i++) {
    struct hex_block piece = g_array_index(load->plan.blocks, struct hex_block, i);
    for (unsigned left = piece.size_words; left; left -= piece.size_words) {
      if (is_watched)
        tell(load, "%s %u of %u words\r", verb, done_words, total_words);
      piece.size_words = MIN(left, MAX_TRANSFER_WORDS);
      if (!transfer(&load->transfer, &piece))
        return false;
      piece.address += piece.size_words;
      piece.words += piece.size_words;
      done_words += piece.size_words;
    }
  }
  tell(load, "%s %u of %u words\n", verb, done_words, total_words);
  return true;
}

/* Code in B0 cannot clear CNF from under itself, so that is done from SARAM. */
static bool start_image(struct load *load) {
  enum { CLEAR_CNF = 0xBE44, BRANCH = 0x7980 };
  unsigned entry = load->image->entry_address, exit = load->plan.exit_address;
  const uint16_t exit_code[EXIT_WORDS] = {CLEAR_CNF, BRANCH, entry};
  if ((exit && !write_own_code(load, COFF_PAGE_PROGRAM, exit, EXIT_WORDS, exit_code)) ||
      !transfer_run(&load->transfer, exit ? exit : entry, false))
    return false;
  if (load->transfer.retries)
    diag_warning(&load->diag, NOWHERE, "the line damaged or lost bytes; requests repeated: %u",
                 load->transfer.retries);
  tell(load, "Running from 0x%04X%s\n", entry,
       load->options.no_console ? "" : "; Ctrl-C ends the console");
  return true;
}

static bool serve(struct load *load) {
  const struct options *options = &load->options;
  return options->no_console ||
         ((options->baud == ROM_BAUD || port_set_baud(&load->port, options->baud)) &&
          console_serve(&load->port, options->until));
}

/* All is verified after all is written, which also finds RAM that shows at two addresses. */
static bool run(struct load *load, char **operands) {
  load->port = (struct port){&load->diag, load->options.port, -1, load->options.latency_ms};
  load->transfer.port = &load->port;
  bool succeeded =
      check_options(load, operands) && read_inputs(load, operands[0]) && port_open(&load->port) &&
      start_stage(load) && move_stage(load) && for_each_piece(load, "Loaded", transfer_write) &&
      for_each_piece(load, "Verified", transfer_verify) && start_image(load) && serve(load);
  port_close(&load->port);
  g_clear_pointer(&load->stage.object, coff_object_free);
  g_clear_pointer(&load->image, coff_object_free);
  g_clear_pointer(&load->device, device_free);
  return succeeded;
}

int load_command(char **argv) {
  struct load load = {.options = {.baud = ROM_BAUD,
                                  .latency_ms = DEFAULT_LATENCY_MS,
                                  .timeout_s = DEFAULT_TIMEOUT_S}};
  struct options *options = &load.options;
  const GOptionEntry entries[] = {
      {"port", 'p', 0, G_OPTION_ARG_FILENAME, &options->port, "The serial port", "DEVICE"},
      {"device", 0, 0, G_OPTION_ARG_FILENAME, &options->device,
       "The chip or board, if not the one that the image names", "NAME"},
      {"baud", 0, 0, G_OPTION_ARG_INT, &options->baud,
       "The rate of the program's console (default: 38400)", "N"},
      {"until", 0, 0, G_OPTION_ARG_FILENAME, &options->until,
       "End the console when the program has sent this", "TEXT"},
      {"no-console", 0, 0, G_OPTION_ARG_NONE, &options->no_console, "End once the program runs",
       NULL},
      {"timeout", 0, 0, G_OPTION_ARG_INT, &options->timeout_s,
       "How long to look for the boot ROM (default: 10)", "SECONDS"},
      {"latency", 0, 0, G_OPTION_ARG_INT, &options->latency_ms,
       "The longest that the port takes to answer (default: 50)", "MS"},
      {"quiet", 'q', 0, G_OPTION_ARG_NONE, &options->quiet, "Show no progress", NULL},
      G_OPTION_ENTRY_NULL,
  };
  const struct command_usage usage = {"--port=DEVICE IMAGE", summary, examples, entries,
                                      hex_read_option_group(&options->hex)};
  int status;
  g_auto(GStrv) operands = command_parse(&usage, argv, &status);
  if (operands && !run(&load, operands))
    status = EXIT_BAD_INPUT;
  command_free_values(entries);
  return status;
}
