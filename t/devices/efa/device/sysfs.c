#include "t/devices/efa/device/sysfs.h"

#include "engine/base/alloc.h"
#include "t/devices/efa/interface.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const counter_names[COUNTERS] = {
    [TX_BYTES] = "tx_bytes",
    [RX_BYTES] = "rx_bytes",
    [RX_DROPS] = "rx_drops",
    [SEND_BYTES] = "send_bytes",
    [RECV_BYTES] = "recv_bytes",
    [RDMA_READ_BYTES] = "rdma_read_bytes",
    [RDMA_READ_RESP_BYTES] = "rdma_read_resp_bytes",
    [RDMA_WRITE_BYTES] = "rdma_write_bytes",
    [RDMA_WRITE_RECV_BYTES] = "rdma_write_recv_bytes",
};

static _Atomic uint64_t *counters[DEVICES][COUNTERS];

/* Makes every folder that a slash follows. */
static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(path, 0700) != 0 && errno != EEXIST)
            err(EXIT_FAILURE, "%s", path);
        *slash = '/';
    }
}

/* These two free the path. */
static int make_file(char *path, const void *content, size_t size)
{
    make_folders(path);
    const int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0 || write(fd, content, size) != (ssize_t)size)
        err(EXIT_FAILURE, "%s", path);
    free(path);
    return fd;
}

static void make_link(char *path, char *folder)
{
    make_folders(folder);
    make_folders(path);
    if (symlink(folder, path) != 0)
        err(EXIT_FAILURE, "%s", path);
    free(path);
}

static void create_device(const char *folder, uint32_t device)
{
    const uint32_t index = device % DEVICES_PER_HOST;
    char *host = xasprintf(HOST_PATH, folder, device / DEVICES_PER_HOST);
    char *home = xasprintf("%s/class/infiniband/" DEVICE_NAME, host, index);
    char *slot = xasprintf("%s/devices/0000:%02x:00.0/", host, 0x10 + index);
    char *driver = xasprintf("%s/bus/pci/drivers/efa/", host);
    make_link(xasprintf("%s/device", home), slot);
    make_link(xasprintf("%sdriver", slot), driver);
    for (enum counter counter = 0; counter < COUNTERS; counter++) {
        const uint64_t zero = 0;
        const int fd =
            make_file(xasprintf("%s/ports/1/hw_counters/%s", home, counter_names[counter]), &zero,
                      sizeof(zero));
        void *value = mmap(NULL, sizeof(zero), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
        if (value == MAP_FAILED)
            err(EXIT_FAILURE, "mmap");
        counters[device][counter] = value;
        close(fd);
    }
    free(driver);
    free(slot);
    free(home);
    free(host);
}

void sysfs_create(const char *folder)
{
    close(make_file(xasprintf("%s/class/infiniband_verbs/abi_version", folder), "6\n", 2));
    for (uint32_t device = 0; device < DEVICES; device++)
        create_device(folder, device);
}

void counter_add(uint32_t device, enum counter counter, uint64_t amount)
{
    *counters[device][counter] += amount;
}
