/* Alignment (C11 7.15). Every type is aligned to one word. */
#ifndef __C2XX_STDALIGN_H
#define __C2XX_STDALIGN_H

#define alignas _Alignas
#define alignof _Alignof
#define __alignas_is_defined 1
#define __alignof_is_defined 1

#endif
