/* Loading an image into an LF240x through its serial boot ROM; see docs/loading.md. */
#ifndef C2XX_LOAD_H
#define C2XX_LOAD_H

/* The command c2xx-load. Returns its exit status. */
int load_command(char **argv);

#endif
