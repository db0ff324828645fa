/* Boolean type and values (C11 7.18). */
#ifndef __C2XX_STDBOOL_H
#define __C2XX_STDBOOL_H

#define bool _Bool
#define true 1
#define false 0
#define __bool_true_false_are_defined 1

#endif
