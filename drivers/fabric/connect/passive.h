/* Connections one call at a time: listen, fi_connect, accept, reject and shutdown. */
#ifndef RDMASPEC_FABRIC_CONNECT_PASSIVE_H
#define RDMASPEC_FABRIC_CONNECT_PASSIVE_H

#include "drivers/fabric/endpoint/endpoint.h"

extern const struct module passive_module;

DECLARE_SIGNATURE(fi_passive_ep);
DECLARE_SIGNATURE(fi_pep_bind);
DECLARE_SIGNATURE(fi_listen);

/* Keeps a request that eq_read took, for `accept` or `reject`. Takes ownership of it. */
bool passive_hold(struct call *call, struct handle *listener, struct fi_info *request);

/*
 * Both reopen the endpoint, since a provider may need the destination or the request in order to
 * open one. Accepting takes ownership of the request.
 */
bool connection_request(struct call *call, struct endpoint *endpoint, const struct address *to,
                        const char *param);
bool connection_accept(struct call *call, struct endpoint *endpoint, struct fi_info *request,
                       const char *param);

#endif
