/* What members do at a station, one request each, so that a story about the rules reads as prose.
 * Amounts and readings are whole units. `more` is further fields of the body, or NULL. */
#pragma once

#include "support/station.h"

/* Each returns the new id. */
const char *given_tariff_of(const struct station *station, const char *fields);
const char *given_meter_at(const struct station *station, const char *subscriber, int reading,
                           const char *more);
const char *id_made_by(const struct answer *answer);

/* As the collector. */
const struct answer *read_meter(const struct station *station, const char *meter, int reading,
                                const char *more);
const struct answer *swap_meter(const struct station *station, const char *meter, int final_reading,
                                int initial_reading);
const struct answer *take_cash(const struct station *station, const char *subscriber, int amount,
                               const char *more);
const struct answer *take_transfer(const struct station *station, const char *subscriber,
                                   int amount, const char *provider, const char *reference);

/* As the manager. */
const struct answer *void_bill(const struct station *station, const char *invoice);
const struct answer *correct_bill(const struct station *station, const char *invoice, int reading);
const struct answer *adjust_account(const struct station *station, const char *subscriber,
                                    const char *kind, int amount);
/* `collection` is "payments", "adjustments" or "handovers". */
const struct answer *reverse_one_of(const struct station *station, const char *collection,
                                    const char *id);
const struct answer *resolve_item(const struct station *station, const char *key,
                                  const char *decision);
const struct answer *close_until(const struct station *station, const char *until);

/* A pending device, which `as` enrols for that member. */
const struct member *new_device(const struct member *as, const char *member_id);
/* `change` is "approve" or "revoke". */
const struct answer *change_device(const struct member *as, const struct member *phone,
                                   const char *change);

/* A 200 or 201 with these fields, given as "path=value path=value". Returns the answer's key. */
const char *assert_shows(const struct answer *answer, const char *fields);
#define assert_shows(...) HERE(assert_shows(__VA_ARGS__))
#define id_made_by(...) HERE(id_made_by(__VA_ARGS__))
