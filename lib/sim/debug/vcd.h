/* The course of pins and variables, as a value change dump (IEEE 1364). */
#ifndef SIM_VCD_H
#define SIM_VCD_H

#include "peripherals/board.h"

struct vcd;

/* `names` are pins, and expressions for objects at fixed addresses; none means every pin. Returns
 * NULL after reporting one that is neither. */
struct vcd *vcd_new(struct arena *arena, struct machine *machine, struct board *board,
                    const GPtrArray *names);
void vcd_start(struct vcd *vcd, FILE *stream);
void vcd_finish(struct vcd *vcd);

#endif
