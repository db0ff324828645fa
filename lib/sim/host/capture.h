/* A stream whose output is kept in memory until someone takes it. */
#ifndef SIM_CAPTURE_H
#define SIM_CAPTURE_H

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

struct capture {
  FILE *stream;
  GString *text, *taken;
};

void capture_open(struct capture *capture);
void capture_close(struct capture *capture);
/* What was written since the last call. It lasts until the next. */
const GString *capture_take(struct capture *capture);

#endif
