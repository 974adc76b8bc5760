/* Each station's event log, as records on sanad.events and as the bodies of webhooks. */
#pragma once

#include "relay/relay.h"

extern const struct relay event_relay;

struct event_id {
    char text[ID_TEXT_LENGTH + sizeof ":9223372036854775807"];
};

struct event_id event_id(struct id_text station_id, int64_t number);

struct event_source {
    struct id_text station_id;
    const char *currency;
    int currency_digits;
};

/* Replaces what `out` holds. The row has the columns of events.sql, then an amount. Nothing in it
 * ever changes, so every attempt has the same body. */
void write_event_body(GString *out, const struct event_source *source, const PGresult *rows,
                      int row);
