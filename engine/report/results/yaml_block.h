/* The YAML block that follows a case in TAP. */
#ifndef RDMASPEC_REPORT_RESULTS_YAML_BLOCK_H
#define RDMASPEC_REPORT_RESULTS_YAML_BLOCK_H

#include "engine/base/buffer.h"
#include "engine/report/results/results.h"

void yaml_block_add_line(struct buffer *block, const char *line);

/* Gives the result its details and measurements. False unless the block is a YAML mapping. */
bool yaml_block_read(const struct buffer *block, struct case_result *result, struct arena *arena);

#endif
