/* What all commands share: their name, version and data folder. */
#ifndef C2XX_COMMAND_H
#define C2XX_COMMAND_H

/* Call first in main(). Turns a failed assertion or a crash into EXIT_INTERNAL_ERROR. */
void command_start(const char *name);

const char *command_version(void);

/* The path of `name` in share/c2xx, found from the running executable. The caller frees it. */
char *command_data_path(const char *name);

/* The path of another of our commands, beside the running one. The caller frees it. */
char *command_sibling_path(const char *name);

#endif
