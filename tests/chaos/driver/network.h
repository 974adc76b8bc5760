/* Proxies in front of PostgreSQL, the brokers and the ingresses, which can be told to misbehave. */
#pragma once

#include "layout.h"

void network_start(void);

/* Ends every connection to POSTGRES, KAFKA or INGRESS, losing whatever is on its way. */
void network_cut(enum service service);

/* Ends each connection on which PostgreSQL says that a COMMIT succeeded, in place of passing that
 * on. Returns when it has done so this many times. */
void network_drop_commits(int count);
