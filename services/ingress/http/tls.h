/* The API's certificate, from SANAD_TLS_CERT and SANAD_TLS_KEY. When the files change, new
 * connections get the new one. Loop thread only. */
#pragma once

#include <openssl/ssl.h>

struct tls;

/* NULL if neither is set. Exits, naming the cause, if they cannot be used. */
struct tls *tls_new(void);
void tls_free(struct tls *tls);

/* The server's side of one connection. The caller frees it. */
SSL *tls_session(const struct tls *tls);
