/* Reads the health. It blocks for a few seconds if PostgreSQL or Kafka is away, and still gives
 * what the other knows. */
#pragma once

#include "db/db.h"
#include "health/figures.h"

#define PROBE_DB_SETTINGS "plan_cache_mode=force_custom_plan jit=off statement_timeout=20s"

struct probe;

struct probe *probe_new(void);
void probe_free(struct probe *probe);

typedef struct probe Probe;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Probe, probe_free)

struct health probe_take(struct probe *probe, struct db *db);
