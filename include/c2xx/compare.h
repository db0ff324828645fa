/* c2xx-compare: one program, built and run at several settings (docs/commands.md). */
#ifndef C2XX_COMPARE_H
#define C2XX_COMPARE_H

/* The key "version" of its JSON. */
enum { COMPARE_JSON_VERSION = 1 };

/* Returns the command's exit status. */
int compare_command(int argc, char **argv);

#endif
