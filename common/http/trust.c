#include "http/trust.h"

#include "base/settings.h"

#include <stdbool.h>

void trust_authorities(CURL *easy)
{
    const char *bundle = setting_text(SETTING_TLS_CA);
    if (bundle != NULL)
        curl_easy_setopt(easy, CURLOPT_CAINFO, bundle);
    else
        curl_easy_getinfo(easy, CURLINFO_CAINFO, &bundle);
    /* With a directory as well, libcurl would parse the whole bundle for every connection. */
    if (bundle != NULL)
        curl_easy_setopt(easy, CURLOPT_CAPATH, NULL);
}

const char *transfer_failure(CURLcode code, const char *detail)
{
    bool explains = code == CURLE_PEER_FAILED_VERIFICATION && *detail != '\0';
    return explains ? detail : curl_easy_strerror(code);
}
