/* Whom outgoing HTTPS trusts: the authorities in SANAD_TLS_CA, or else the system's. */
#pragma once

#include <curl/curl.h>

void trust_authorities(CURL *easy);

/* Why a transfer failed. `detail` was its CURLOPT_ERRORBUFFER, and is told only for TLS, where the
 * code alone does not tell a wrong authority from a wrong name; otherwise it may name addresses. */
const char *transfer_failure(CURLcode code, const char *detail);
