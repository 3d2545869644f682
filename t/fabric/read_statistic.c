/* Reads a domain's counter from a made-up /sys/class, for devices that the tests cannot have. */
#include "drivers/fabric/device/device.h"

#include <inttypes.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    uint64_t value;
    if (argc != 4) {
        fputs("usage: read_statistic CLASSES DOMAIN COUNTER\n", stderr);
        return 2;
    }
    if (!device_counter(argv[1], argv[2], argv[3], &value))
        return 1;
    printf("%" PRIu64 "\n", value);
    return 0;
}
