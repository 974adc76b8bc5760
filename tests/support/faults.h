/* Faults planted in PostgreSQL for one station and one story. The product has no test hooks. */
#pragma once

#include "support/station.h"

/* Runs PL/pgSQL before each payment of the station, or of any if it is NULL; NEW is the row. In it,
 * nextval('fault.attempts') counts attempts, since a rollback does not undo a sequence. */
void before_each_payment(const struct station *station, const char *statements);
void remove_payment_fault(void);

/* Whoever reads these rows, but their owner, meets what a corrupt page gives. The table must have
 * row-level security. */
void corrupt_rows(const char *table, const char *condition);
void mend_rows(void);

/* Until `let_go`, the payment worker stops in the middle of writing this station's batch. */
PGconn *hold_payment_writes(const struct station *station);

/* Has Kafka take the request, and does not wait for its outcome. */
void enqueue(struct request request);
/* The stored status and code, such as "201|" or "409|INVOICE_VOID", once there is a receipt. */
const char *await_outcome(const struct station *station, const char *key);
