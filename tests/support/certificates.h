/* The certificates that tests/tls/certify makes, once for each stack. */
#pragma once

/* The paths of one's chain and of its key, by a name such as "authority" or "server". */
const char *certificate(const char *name);
const char *private_key(const char *name);

/* The settings of an ingress that serves TLS with this one. */
const char *serving_tls_as(const char *name);
/* Such as "https://127.0.0.1:8410". */
const char *https_url(const char *host, int port);
