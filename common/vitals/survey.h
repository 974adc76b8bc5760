/* Reads the vitals. It blocks for a few seconds if PostgreSQL or Kafka is away, and still gives
 * what the other knows. */
#pragma once

#include "db/db.h"
#include "vitals/vitals.h"

#define SURVEY_DB_SETTINGS "plan_cache_mode=force_custom_plan jit=off statement_timeout=20s"

struct survey;

struct survey *survey_new(void);
void survey_free(struct survey *survey);

typedef struct survey Survey;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

struct vitals survey_take(struct survey *survey, struct db *db);
