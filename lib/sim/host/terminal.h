/* The user's side of a run: the serial line, Ctrl-C, and a line of progress. */
#ifndef SIM_TERMINAL_H
#define SIM_TERMINAL_H

#include "peripherals/board.h"

/* serial_line.c */

struct serial_line;

/* Connects the serial port to standard input and output, or to a new pseudo-terminal. Returns NULL
 * after an error. */
struct serial_line *serial_line_open(struct machine *machine, struct board *board,
                                     bool pseudo_terminal);
void serial_line_close(struct serial_line *line);

/* progress.c */

/* Lets Ctrl-C stop the machine, and keeps output flowing; and if `shows`, tells how far a long run
 * is, on a terminal. `max_cycles` may be NEVER. */
void progress_watch(struct arena *arena, struct machine *machine, uint64_t max_cycles, bool shows);

#endif
