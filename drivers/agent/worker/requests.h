/* The worker's side of the protocol. */
#ifndef RDMASPEC_AGENT_WORKER_REQUESTS_H
#define RDMASPEC_AGENT_WORKER_REQUESTS_H

/* Greets, and answers requests until the channel closes. */
void requests_serve(void);

#endif
