/* Code that the compiler has moved out of the functions that share it. */
#ifndef C2XX_OUTLINED_H
#define C2XX_OUTLINED_H

/* A number follows in the symbol of each piece. */
#define OUTLINED_PREFIX "outlined$"

#endif
