/* The command c2xx-objdump. */
#ifndef C2XX_OBJDUMP_H
#define C2XX_OBJDUMP_H

/* Returns the exit status. */
int objdump_command(char **argv);

#endif
