/* The registers of the TMS320LF2401A: those of the LF2402A. This chip has fewer pins, and shares
 * them out differently, so take the bits of MCRA and MCRB from its data sheet. */
#ifndef __C2XX_LF2401A_H
#define __C2XX_LF2401A_H

#include <lf2402a.h>

#endif
