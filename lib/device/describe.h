/* Between finding a device file and understanding it. */
#ifndef C2XX_DEVICE_DESCRIBE_H
#define C2XX_DEVICE_DESCRIBE_H

#include "c2xx/device.h"

#include <jansson.h>

/* By enum space, and NULL-terminated. */
extern const char *const device_space_names[];

/* The device that `root` describes, which extends no other, or NULL after an error. */
struct device *device_describe(struct diagnostics *diag, const char *file_name, json_t *root);

#endif
