/* One web page that needs no other file. Its verdict is plain HTML; scripts draw the rest. */
#ifndef RDMASPEC_REPORT_HTML_HTML_H
#define RDMASPEC_REPORT_HTML_HTML_H

#include "engine/report/results/results.h"

#include <stdio.h>

void html_write(const struct run_results *results, FILE *out);

#endif
