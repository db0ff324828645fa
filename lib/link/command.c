/* The command line of c2xx-ld and dsplnk. Our long options are taken here; all else goes to the
 * linker as TI's arguments, exactly as if it stood in a command file. */
#include "c2xx/command.h"
#include "c2xx/files.h"
#include "c2xx/place.h"
#include "model.h"

#include <stdlib.h>
#include <string.h>

static const char options_help[] =
    "Links COFF objects and libraries into an image. FILES are objects, libraries and command\n"
    "files, in any order. Without a MEMORY directive, the device's default link is used.\n"
    "\n"
    "  -o FILE             the image (default: a.out)\n"
    "  -m FILE, --map=FILE the map\n"
    "  --device=NAME       a chip or board, or a device file (default: $C2XX_DEVICE, else\n"
    "                      " DEVICE_DEFAULT_NAME "; dsplnk goes by the MEMORY directive)\n"
    "  --list-devices      list the chips and boards\n"
    "  -l NAME             a library; rts2xx.lib means ours, and is always searched last\n"
    "  -i DIR, -L DIR      look for libraries and other files there too\n"
    "  -c, -cr             a C program: start-up, or the loader, initializes the variables\n"
    "  -e SYMBOL           the entry point\n"
    "  -u SYMBOL           link and keep the definition of SYMBOL\n"
    "  -stack WORDS, --stack=WORDS, -heap WORDS, --heap=WORDS\n"
    "  -f VALUE            fill the holes in sections with VALUE (default: 0)\n"
    "  -r                  write an object that can be linked again\n"
    "  -s                  leave out the symbols\n"
    "  -h, -g SYMBOL       make global symbols static; but for SYMBOL\n"
    "  -w                  warn of sections that SECTIONS does not list\n"
    "  --keep-unused       keep functions and variables that nothing refers to\n"
    "  --allow-shared-ram  let program and data space claim the same SARAM or B0\n"
    "  --no-runtime        do not search rts2xx.lib unless it is named\n"
    "  --no-warnings       print no warnings\n"
    "  -v0, -v1, -v2       write COFF0, COFF1 or COFF2 (default)\n"
    "  -a, -b, -q, -x      are accepted, and change nothing\n";

struct command {
  bool is_ti; /* dsplnk, whose -o and -L are as in a command file */
  struct diagnostics diag;
  struct arena *arena;
  struct link_request request;
  struct place_options placement;
  const char *device_name;
  GArray *inputs;
  GPtrArray *search_folders;
};

static void print_help(void) {
  const char *name = g_get_prgname();
  printf("Usage: %s [options] FILES\n%s%s\nExamples:\n", name, options_help, place_options_help);
  printf("  %s main.obj filter.obj -o app.out -m app.map\n", name);
  printf("  %s --device=ezdsp2407 -c -stack 200h *.obj board.cmd -l rts2xx.lib -o app.out\n", name);
}

static void print_devices(struct diagnostics *diag) {
  g_auto(GStrv) names = device_names();
  for (char **name = names; *name; name++) {
    struct device *device = device_load(diag, *name);
    if (device)
      printf("%-10s %s\n", *name, device->description);
    device_free(device);
  }
}

/* Returns whether the argument asks for information, and nothing else is to be done. */
static bool answer_question(struct command *command, const char *argument) {
  if (!strcmp(argument, "--help"))
    print_help();
  else if (!strcmp(argument, "--version"))
    printf("%s %s\n", g_get_prgname(), command_version());
  else if (!strcmp(argument, "--list-devices"))
    print_devices(&command->diag);
  else
    return false;
  return true;
}

static void pass_on(struct command *command, const char *argument) {
  g_array_append_vals(command->inputs, &(struct link_input){LINK_ARGUMENT, .name = argument}, 1);
}

/* The value of "NAME=VALUE" or "NAME VALUE", or NULL if the argument is neither. A short name needs
 * no "=". */
static const char *value_of(struct command *command, char ***argument, const char *name) {
  if (!g_str_has_prefix(**argument, name))
    return NULL;
  const char *rest = **argument + strlen(name);
  if (*rest)
    return !g_str_has_prefix(name, "--") ? rest : *rest == '=' ? rest + 1 : NULL;
  if ((*argument)[1])
    return *++*argument;
  diag_error(&command->diag, NOWHERE, "%s needs a value", name);
  return "";
}

static bool take_synonym(struct command *command, char ***argument) {
  static const char *const synonyms[][2] = {
      {"--stack", "-stack"}, {"--heap", "-heap"}, {"--entry", "-e"}, {"-L", "-i"}};
  size_t count = G_N_ELEMENTS(synonyms) - command->is_ti;
  for (size_t i = 0; i < count; i++) {
    const char *value = value_of(command, argument, synonyms[i][0]);
    if (value) {
      pass_on(command, synonyms[i][1]);
      pass_on(command, value);
      return true;
    }
  }
  return false;
}

static void take_argument(struct command *command, char ***argument) {
  const char *value;
  if ((value = value_of(command, argument, "--device")))
    command->device_name = value;
  else if ((value = value_of(command, argument, "--map")))
    command->request.map_path = value;
  else if (!command->is_ti && (value = value_of(command, argument, "-o")))
    command->request.output_path = value;
  else if (!strcmp(**argument, "--no-runtime"))
    command->request.no_runtime = true;
  else if (!strcmp(**argument, "--no-warnings"))
    command->diag.no_warnings = true;
  else if (!take_synonym(command, argument) &&
           !place_options_parse(&command->placement, &command->diag, **argument))
    pass_on(command, **argument + (g_str_has_prefix(**argument, "-@") ? 2 : 0));
}

static void add_folders_from(struct command *command, const char *variable) {
  g_auto(GStrv) folders = file_folders_in_variable(variable);
  for (char **folder = folders; *folder; folder++)
    g_ptr_array_add(command->search_folders, arena_strdup(command->arena, *folder));
}

static void run(struct command *command, char **arguments) {
  for (char **argument = arguments; *argument; argument++) {
    if (answer_question(command, *argument))
      return;
    take_argument(command, &argument);
  }
  if (command->diag.errors)
    return;
  if (command->is_ti) {
    add_folders_from(command, "C_DIR");
    add_folders_from(command, "A_DIR");
  }
  g_ptr_array_add(command->search_folders, NULL);
  struct device *device = device_load(&command->diag, command->device_name);
  struct link_request *request = &command->request;
  request->device = device;
  request->infers_device = command->is_ti && !device_named(command->device_name);
  request->inputs = (const struct link_input *)command->inputs->data;
  request->input_count = command->inputs->len;
  request->search_folders = (const char *const *)command->search_folders->pdata;
  request->placement = &command->placement;
  if (!command->diag.errors)
    link_run(request, &command->diag, NULL);
  device_free(device);
}

static int obey(bool is_ti, char **argv) {
  struct command command = {.is_ti = is_ti, .arena = arena_new()};
  command.inputs = arena_array(command.arena, sizeof(struct link_input));
  command.search_folders = arena_ptr_array(command.arena);
  run(&command, argv + 1);
  place_options_clear(&command.placement);
  arena_free(command.arena);
  return command.diag.errors ? EXIT_BAD_INPUT : EXIT_SUCCESS;
}

int link_command(char **argv) {
  return obey(false, argv);
}

int link_ti_command(char **argv) {
  return obey(true, argv);
}
