/* The environment of the programs that the guest runner starts on the host. */
#ifndef RDMASPEC_VM_HOST_ENVIRONMENT_H
#define RDMASPEC_VM_HOST_ENVIRONMENT_H

/* LD_PRELOAD is meant for the peers. */
#define WITHOUT_PRELOAD ((const char *const[]){"LD_PRELOAD", NULL})

#endif
