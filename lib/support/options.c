/* Command lines in the GNU style, by GLib's parser. */
#include "c2xx/command.h"
#include "c2xx/diag.h"

#include <stdlib.h>

static void print_version(void) {
  printf("%s %s\n", g_get_prgname(), command_version());
}

bool command_answers(char **argv, const char *help) {
  if (g_strv_contains((const char *const *)argv, "--help"))
    fputs(help, stdout);
  else if (g_strv_contains((const char *const *)argv, "--version"))
    print_version();
  else
    return false;
  return true;
}

static bool takes_value(const GOptionEntry *entries, char short_name) {
  for (; entries && entries->long_name; entries++)
    if (entries->short_name == short_name)
      return entries->arg != G_OPTION_ARG_NONE;
  return false;
}

/* GLib would read -Idir as four options. */
static char **detach_values(const GOptionEntry *entries, char **argv) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  for (; *argv && !g_str_equal(*argv, "--"); argv++) {
    const char *word = *argv;
    if (word[0] == '-' && word[1] && word[2] && takes_value(entries, word[1]))
      g_strv_builder_add_many(words, (char[]){'-', word[1], '\0'}, word + 2, NULL);
    else
      g_strv_builder_add(words, word);
  }
  g_strv_builder_addv(words, (const char **)argv);
  return g_strv_builder_end(words);
}

char **command_parse(const struct command_usage *usage, char **argv, int *status) {
  gboolean wants_help = false, wants_version = false;
  g_auto(GStrv) operands = NULL;
  const GOptionEntry common[] = {
      {"help", 0, 0, G_OPTION_ARG_NONE, &wants_help, "Show this help", NULL},
      {"version", 0, 0, G_OPTION_ARG_NONE, &wants_version, "Show the version", NULL},
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, NULL, usage->operands},
      {0},
  };
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  g_option_context_set_help_enabled(context, false); /* GLib's own would exit, and leak */
  g_option_context_set_summary(context, usage->summary);
  g_option_context_set_description(context, usage->examples);
  if (usage->entries)
    g_option_context_add_main_entries(context, usage->entries, NULL);
  g_option_context_add_main_entries(context, common, NULL);
  if (usage->more_entries)
    g_option_context_add_group(context, usage->more_entries);

  g_auto(GStrv) words = detach_values(usage->entries, argv);
  g_autoptr(GError) error = NULL;
  *status = EXIT_SUCCESS;
  if (!g_option_context_parse_strv(context, &words, &error)) {
    diag_error(&(struct diagnostics){0}, NOWHERE, "%s; see --help", error->message);
    *status = EXIT_BAD_INPUT;
  } else if (wants_help) {
    g_autofree char *help = g_option_context_get_help(context, false, NULL);
    g_auto(GStrv) pieces = g_strsplit(help, "\u2026", -1); /* in ASCII, for any terminal */
    g_autofree char *plain = g_strjoinv("...", pieces);
    fputs(plain, stdout);
  } else if (wants_version) {
    print_version();
  } else {
    return operands ? g_steal_pointer(&operands) : g_new0(char *, 1);
  }
  return NULL;
}

void command_free_values(const GOptionEntry *entries) {
  for (; entries->long_name; entries++) {
    if (entries->arg == G_OPTION_ARG_STRING || entries->arg == G_OPTION_ARG_FILENAME)
      g_clear_pointer((char **)entries->arg_data, g_free);
    if (entries->arg == G_OPTION_ARG_STRING_ARRAY || entries->arg == G_OPTION_ARG_FILENAME_ARRAY)
      g_clear_pointer((char ***)entries->arg_data, g_strfreev);
  }
}
