/* Where a webhook may be sent: by HTTPS to a public address, or by either scheme into a network
 * that the operator trusts. Nothing here resolves a name or connects. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/socket.h>

/* From a list like "10.1.0.0/16, ::1"; NULL if it is not one. Free it with g_array_unref. */
GArray *networks_parse(const char *list);
/* SANAD_WEBHOOK_TRUSTED_NETWORKS. Exits if it is not valid. Safe on any thread. */
const GArray *trusted_networks(void);

bool address_is_allowed(const struct sockaddr *address, bool by_https, const GArray *trusted);

/* Whether it is an http or https URL with a host, and without a user name or a fragment. */
bool url_is_well_formed(const char *url);
bool url_is_https(const char *url);
/* False if no address that a well-formed URL could lead to would be allowed. */
bool url_may_be_allowed(const char *url, const GArray *trusted);
