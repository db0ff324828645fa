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

/* From now on the signal stops a watched machine, instead of ending the process. */
void progress_catch_signal(int number);
/* Drops one that came while no machine was running. */
void progress_forget_signal(void);

/* Looks for signals and keeps output flowing; and if `shows`, tells how far a long run is, on a
 * terminal. `max_cycles` may be NEVER. */
void progress_watch(struct arena *arena, struct machine *machine, uint64_t max_cycles, bool shows);

#endif
