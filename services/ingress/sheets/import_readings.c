/* A meter is read once on a day. Each invoice names the reading before it, so of two that race,
 * the worker refuses the second. */
#include "base/times.h"
#include "ingress.sql.h"
#include "ingress/sheets/imports.h"
#include "metering/readings.h"
#include "sheets/readings.h"

struct plan {
    struct arena *arena;
    GArray *readings;
    struct id *meter_ids;
    GHashTable *rows_by_meter;
    __int128 consumption; /* of the steps */
};

static struct listed_reading *reading_at(const struct plan *plan, size_t place)
{
    return &g_array_index(plan->readings, struct listed_reading, place);
}

static void *read_plan(struct import *import)
{
    struct plan *plan = g_new0(struct plan, 1);
    plan->arena = arena_new(4096);
    plan->readings = readings_read(import->request.sheet, import->date,
                                   import->request.exchange->arrived_at, plan->arena);
    plan->meter_ids = ARENA_ARRAY(plan->arena, struct id, plan->readings->len);
    plan->rows_by_meter = g_hash_table_new(id_hash, id_matches);
    return plan;
}

static void free_plan(void *pointer)
{
    struct plan *plan = pointer;
    g_hash_table_unref(plan->rows_by_meter);
    g_array_unref(plan->readings);
    arena_unref(plan->arena);
    g_free(plan);
}

static struct time_text date_of(const struct sheet *sheet, int64_t instant)
{
    return day_text(day_of(instant, sheet->conventions.zone));
}

/* What the books say of a row's meter. */
struct meter_state {
    struct id key, id;
    bool imported; /* this very reading, on this day */
    bool one_of_several, of_another, archived, priced;
    int64_t reading, multiplier;
    int64_t digits;  /* 0 if unknown */
    int64_t read_at; /* of its last invoice, or 0 */
    bool voided;     /* what was imported */
};

static struct meter_state state_at(const PGresult *found, int at)
{
    return (struct meter_state){
        db_id(found, at, 0),   db_id(found, at, 1),    db_bool(found, at, 2),
        db_bool(found, at, 3), db_bool(found, at, 4),  db_bool(found, at, 5),
        db_bool(found, at, 6), db_int(found, at, 7),   db_int(found, at, 8),
        db_int(found, at, 9),  db_time(found, at, 10), db_bool(found, at, 11)};
}

static bool refuse_meter(struct sheet *sheet, const struct listed_reading *listed,
                         enum problem problem, const char *limit)
{
    return sheet_refuse(sheet, listed->row,
                        id_is_set(listed->serial_digest) ? READINGS_SERIAL
                                                         : READINGS_ACCOUNT_NUMBER,
                        listed->meter, problem, limit);
}

static bool refuse_reading(struct sheet *sheet, const struct listed_reading *listed,
                           enum problem problem, const char *limit)
{
    return sheet_refuse(sheet, listed->row, READINGS_READING,
                        decimal_trimmed(listed->reading, READING_SCALE).text, problem, limit);
}

static bool names_one_meter(struct import *import, unsigned place, const struct meter_state *meter)
{
    struct plan *plan = import->plan;
    struct sheet *sheet = import->request.sheet;
    const struct listed_reading *listed = reading_at(plan, place);
    if (!id_is_set(meter->id))
        return meter->imported || refuse_meter(sheet, listed, SHEET_METER_UNKNOWN, NULL);
    if (meter->of_another || (meter->one_of_several && !meter->imported))
        return refuse_meter(sheet, listed,
                            meter->of_another ? SHEET_METER_OF_ANOTHER : SHEET_METER_UNCLEAR, NULL);
    plan->meter_ids[place] = meter->id;
    int earlier = GPOINTER_TO_INT(g_hash_table_lookup(plan->rows_by_meter, &meter->id));
    if (earlier != 0)
        return refuse_meter(sheet, listed, SHEET_METER_REPEATED, decimal_fixed(earlier, 0).text);
    g_hash_table_insert(plan->rows_by_meter, &plan->meter_ids[place], GINT_TO_POINTER(listed->row));
    return true;
}

static enum reading_fault advance_to(const struct listed_reading *listed,
                                     const struct meter_state *meter, int64_t *advance)
{
    return dial_advance(meter->digits == 0 ? NONE : meter->digits, meter->reading, listed->reading,
                        listed->rollover, advance);
}

/* Foresees the worker's refusals, so that a file with one imports nothing. */
static bool can_be_billed(struct sheet *sheet, const struct listed_reading *listed,
                          const struct meter_state *meter)
{
    struct decimal_text last = decimal_trimmed(meter->reading, READING_SCALE);
    if (meter->archived || !meter->priced)
        return refuse_meter(sheet, listed, meter->archived ? SUBSCRIBER_ARCHIVED : PRICE_MISSING,
                            NULL);
    if (listed->previous_reading >= 0 && listed->previous_reading != meter->reading)
        return sheet_refuse(sheet, listed->row, READINGS_PREVIOUS_READING,
                            decimal_trimmed(listed->previous_reading, READING_SCALE).text,
                            SHEET_PREVIOUS_DIFFERS, last.text);
    int64_t advance = 0;
    enum problem problem = reading_problem(advance_to(listed, meter, &advance));
    return problem == PROBLEM_NONE || refuse_reading(sheet, listed, problem, NULL);
}

static void add_step(struct import *import, unsigned place, const struct meter_state *meter)
{
    struct plan *plan = import->plan;
    struct listed_reading *listed = reading_at(plan, place);
    int64_t advance = 0;
    advance_to(listed, meter, &advance);
    plan->consumption += (__int128)advance * meter->multiplier;
    listed->previous_reading = meter->reading;
    struct step step = {meter->key, SANAD__COMMAND__BODY_ISSUE_INVOICE, place, listed->row};
    g_array_append_val(import->steps, step);
}

static void place_reading(struct import *import, unsigned place, struct meter_state meter)
{
    struct sheet *sheet = import->request.sheet;
    const struct listed_reading *listed = reading_at(import->plan, place);
    if (!names_one_meter(import, place, &meter))
        return;
    struct time_text last_day = date_of(sheet, meter.read_at);
    int order = strcmp(date_of(sheet, listed->read_at).text, last_day.text);
    if (meter.voided && order > 0)
        refuse_reading(sheet, listed, SHEET_READING_VOID, NULL);
    else if (meter.imported || (order <= 0 && listed->reading == meter.reading))
        import->present++;
    else if (order < 0)
        refuse_reading(sheet, listed, SHEET_READING_OUTDATED, last_day.text);
    else if (order == 0)
        refuse_reading(sheet, listed, SHEET_ROW_CHANGED,
                       decimal_trimmed(meter.reading, READING_SCALE).text);
    else if (can_be_billed(sheet, listed, &meter))
        add_step(import, place, &meter);
}

static struct id key_of(const struct import *import, const struct listed_reading *listed)
{
    bool by_serial = id_is_set(listed->serial_digest);
    g_autofree char *detail = g_strjoin(" ", by_serial ? "meter" : "account",
                                        date_of(import->request.sheet, listed->read_at).text,
                                        decimal_trimmed(listed->reading, READING_SCALE).text, NULL);
    return import_key(import, by_serial ? listed->serial_digest : listed->account_digest, detail);
}

static bool check_readings(struct import *import, struct db *db, unsigned first, unsigned end)
{
    LOCAL_ARRAY(keys, DB_UUID);
    LOCAL_ARRAY(serials, DB_UUID);
    LOCAL_ARRAY(accounts, DB_UUID);
    for (unsigned place = first; place < end; place++) {
        const struct listed_reading *listed = reading_at(import->plan, place);
        add_id(&keys, key_of(import, listed));
        add_id(&serials, listed->serial_digest);
        add_id(&accounts, listed->account_digest);
    }
    const PGresult *found = IMPORT_QUERY(import, db, SQL_IMPORT_READINGS, keys, serials, accounts);
    for (int at = 0; at < PQntuples(found); at++)
        place_reading(import, first + (unsigned)at, state_at(found, at));
    return found != NULL;
}

static bool check(struct import *import, struct db *db)
{
    const struct plan *plan = import->plan;
    return import_check_all(import, db, plan->readings->len, check_readings);
}

static json_t *body_of(const struct import *import, const struct step *step)
{
    const struct plan *plan = import->plan;
    const struct listed_reading *listed = reading_at(plan, step->place);
    return json_pack("{ss ss ss ss sb}", "meter_id", id_text(plan->meter_ids[step->place]).text,
                     "reading", decimal_fixed(listed->reading, READING_SCALE).text,
                     "previous_reading",
                     decimal_fixed(listed->previous_reading, READING_SCALE).text, "read_at",
                     time_text(listed->read_at).text, "rollover", listed->rollover);
}

static json_t *totals_of(const struct import *import)
{
    const struct plan *plan = import->plan;
    int64_t consumption = (int64_t)MIN(plan->consumption, INT64_MAX);
    return json_pack("{si ss}", "readings", plan->readings->len, "consumption",
                     decimal_trimmed(consumption, CONSUMPTION_SCALE).text);
}

const struct import_kind readings_import = {&readings_layout, read_plan, check,
                                            body_of,          totals_of, free_plan};
