/* What all commands share: their name, version and data folder. */
#ifndef C2XX_COMMAND_H
#define C2XX_COMMAND_H

#include <glib.h>
#include <stdbool.h>

/* Call first in main(). Turns a failed assertion or a crash into EXIT_INTERNAL_ERROR. */
void command_start(const char *name);

const char *command_version(void);

/* The path of `name` in share/c2xx, found from the running executable. The caller frees it. */
char *command_data_path(const char *name);

/* For a shared library, whose host is some other executable: paths count from this folder. */
void command_set_folder(const char *folder);

/* The path of another of our commands, beside the running one. The caller frees it. */
char *command_sibling_path(const char *name);

/* For a command that parses its own options: answers --help or --version, if either is there. */
bool command_answers(char **argv, const char *help);

/* What --help says. */
struct command_usage {
  const char *operands, *summary, *examples;
  const GOptionEntry *entries;
  GOptionGroup *more_entries; /* or NULL; it is taken over */
};

/* Parses the options, adding --help and --version; a short one's value may be attached, as in
 * -Idir. Returns the other arguments, for the caller to free. Returns NULL if the command is to end
 * at once with `*status`. */
char **command_parse(const struct command_usage *usage, char **argv, int *status);

/* Frees the strings and lists that parsing has stored through `entries`. */
void command_free_values(const GOptionEntry *entries);

#endif
