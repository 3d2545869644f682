/* The lines of --doctor. */
#include "drivers/sdk/driver.h"
#include "engine/base/lines.h"

#include <stdlib.h>
#include <unistd.h>

static void print_finding(const char *key, const char *remedy, const char *format,
                          va_list arguments)
{
    json_object *finding = json_object_new_object();
    char *text = xvasprintf(format, arguments);

    json_set_text(finding, key, text);
    if (remedy)
        json_set_text(finding, "remedy", remedy);
    write_json_line(STDOUT_FILENO, finding);
    json_object_put(finding);
    free(text);
}

void doctor_found(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    print_finding("found", NULL, format, arguments);
    va_end(arguments);
}

void doctor_problem(const char *remedy, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    print_finding("problem", remedy, format, arguments);
    va_end(arguments);
}
