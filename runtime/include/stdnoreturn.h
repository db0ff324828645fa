/* Functions that do not return (C11 7.23). */
#ifndef __C2XX_STDNORETURN_H
#define __C2XX_STDNORETURN_H

#define noreturn _Noreturn

#endif
