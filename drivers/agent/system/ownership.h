/* Whose a scratch folder is. Its supervisor holds a lock on a file in it for as long as it lives.
 */
#ifndef RDMASPEC_AGENT_SYSTEM_OWNERSHIP_H
#define RDMASPEC_AGENT_SYSTEM_OWNERSHIP_H

#include <stdbool.h>

/* Gives a descriptor to keep until the folder is removed. With -1, nobody will take it over. */
int ownership_claim(const char *scratch);

struct abandoned {
    int lock_fd;
    bool before_boot;  /* so only the folder is left */
    bool same_network; /* namespace */
    char *folder;      /* in which its supervisor worked */
};

/* True only if it is this user's, and its supervisor has certainly ended. */
bool ownership_take_over(const char *scratch, struct abandoned *abandoned);
void ownership_give_up(struct abandoned *abandoned);

#endif
