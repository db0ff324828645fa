/* The registers of the TMS320LF2407A: those of the LF2406A, with the external bus. */
#ifndef __C2XX_LF2407A_H
#define __C2XX_LF2407A_H

#include <lf2406a.h>

/* Wait states of the external bus, in I/O space */
ioport unsigned portFFFF;
#define WSGR portFFFF
#define WSGR_WAITS(program, data, io) ((program) | (data) << 3 | (io) << 6)

#endif
