/* A subscriber is known by their account number or, without one, by their meter; a meter, by its
 * serial. What the books have is left out if the row agrees with them, and is an error if not. */
#include "base/text.h"
#include "base/times.h"
#include "commands.pb-c.h"
#include "core/decimal.h"
#include "ingress.sql.h"
#include "ingress/sheets/imports.h"
#include "sheets/subscribers.h"

struct plan {
    struct subscriber_list list;
    struct id *ids; /* each subscriber's, in the books or once added */
};

static const struct listed_subscriber *subscriber_at(const struct plan *plan, size_t place)
{
    return &g_array_index(plan->list.subscribers, struct listed_subscriber, place);
}

static const struct listed_meter *meter_at(const struct plan *plan, size_t place)
{
    return &g_array_index(plan->list.meters, struct listed_meter, place);
}

static struct decimal_text money(const struct import *import, int64_t amount)
{
    return decimal_fixed(amount, import->request.sheet->conventions.currency_digits);
}

static void *read_plan(struct import *import)
{
    struct plan *plan = g_new(struct plan, 1);
    plan->list = subscriber_list_read(import->request.sheet);
    plan->ids = g_new0(struct id, plan->list.subscribers->len);
    return plan;
}

static void free_plan(void *pointer)
{
    struct plan *plan = pointer;
    subscriber_list_clear(&plan->list);
    g_free(plan->ids);
    g_free(plan);
}

enum subscriber_column {
    SUBSCRIBER_KEY,
    SUBSCRIBER_ID,
    SUBSCRIBER_NAME,
    SUBSCRIBER_PHONE,
    SUBSCRIBER_OPENING_BALANCE,
    SUBSCRIBER_ANSWER,
};

/* A row may say what the books say now or, if they have since been edited, what it said before. */
static bool agrees(struct sheet *sheet, int row, size_t column, const char *listed, const char *now,
                   const char *imported)
{
    return listed == NULL || same_words(listed, now) || same_words(listed, imported) ||
           sheet_refuse(sheet, row, column, listed, SHEET_ROW_CHANGED, now);
}

static bool is_unchanged(const struct import *import, const struct listed_subscriber *listed,
                         const PGresult *found, int at)
{
    struct sheet *sheet = import->request.sheet;
    g_autoptr(Arena) arena = arena_new(512);
    const Sanad__SubscriberAnswer *imported = arena_unpack(
        arena, &sanad__subscriber_answer__descriptor, db_bytes(found, at, SUBSCRIBER_ANSWER));
    bool same = agrees(sheet, listed->row, SUBSCRIBERS_NAME, listed->name,
                       db_text(found, at, SUBSCRIBER_NAME), imported ? imported->name : NULL);
    same &= agrees(sheet, listed->row, SUBSCRIBERS_PHONE, listed->phone,
                   db_text(found, at, SUBSCRIBER_PHONE), imported ? imported->phone : NULL);
    if (((const struct plan *)import->plan)->list.has_balances)
        same &= agrees(sheet, listed->row, SUBSCRIBERS_OPENING_BALANCE,
                       money(import, listed->opening_balance).text,
                       money(import, db_int(found, at, SUBSCRIBER_OPENING_BALANCE)).text, NULL);
    return same;
}

static void place_subscriber(struct import *import, unsigned place, const PGresult *found, int at)
{
    const struct plan *plan = import->plan;
    const struct listed_subscriber *listed = subscriber_at(plan, place);
    plan->ids[place] = db_id(found, at, SUBSCRIBER_ID);
    if (id_is_set(plan->ids[place])) {
        import->present += is_unchanged(import, listed, found, at);
        return;
    }
    plan->ids[place] = db_id(found, at, SUBSCRIBER_KEY);
    struct step step = {plan->ids[place], SANAD__COMMAND__BODY_ADD_SUBSCRIBER, place, listed->row};
    g_array_append_val(import->steps, step);
}

static bool check_subscribers(struct import *import, struct db *db, unsigned first, unsigned end)
{
    LOCAL_ARRAY(keys, DB_UUID);
    LOCAL_ARRAY(accounts, DB_UUID);
    LOCAL_ARRAY(serials, DB_UUID);
    for (unsigned place = first; place < end; place++) {
        const struct listed_subscriber *listed = subscriber_at(import->plan, place);
        bool numbered = listed->account_number != NULL;
        add_id(&keys, import_key(import, listed->digest, numbered ? "account" : "owner"));
        add_id(&accounts, numbered ? listed->digest : NO_ID);
        add_id(&serials, numbered ? NO_ID : listed->digest);
    }
    const PGresult *found =
        IMPORT_QUERY(import, db, SQL_IMPORT_SUBSCRIBERS, keys, accounts, serials);
    for (int at = 0; at < PQntuples(found); at++)
        place_subscriber(import, first + (unsigned)at, found, at);
    return found != NULL;
}

static void add_text(struct db_array *array, const char *text)
{
    db_array_add(array, text, text == NULL ? 0 : strlen(text));
}

/* A row whose very number has changed, as when a spreadsheet makes 42 of 0042, would be a second
 * subscriber with a second balance. So far the steps are the new subscribers. */
static bool check_lookalikes(struct import *import, struct db *db)
{
    const struct plan *plan = import->plan;
    const struct step *steps = (struct step *)import->steps->data;
    LOCAL_ARRAY(listed_ids, DB_UUID);
    LOCAL_ARRAY(names, DB_TEXT);
    LOCAL_ARRAY(phones, DB_TEXT);
    LOCAL_ARRAY(balances, DB_INT8);
    for (unsigned place = 0; place < plan->list.subscribers->len; place++)
        add_id(&listed_ids, plan->ids[place]);
    for (unsigned i = 0; i < import->steps->len; i++) {
        const struct listed_subscriber *listed = subscriber_at(plan, steps[i].place);
        add_text(&names, listed->name);
        add_text(&phones, listed->phone);
        db_array_add_int(&balances, listed->opening_balance);
    }
    const PGresult *found =
        IMPORT_QUERY(import, db, SQL_IMPORT_LOOKALIKES, listed_ids, names, phones, balances);
    for (int at = 0; at < PQntuples(found); at++) {
        const struct listed_subscriber *listed =
            subscriber_at(plan, steps[db_int(found, at, 0)].place);
        sheet_refuse(import->request.sheet, listed->row, SUBSCRIBERS_NAME, listed->name,
                     SHEET_LOOKALIKE, db_text(found, at, 1));
    }
    return found != NULL;
}

enum meter_column {
    METER_KEY,
    METER_OWNER,
    METER_INITIAL_READING,
    METER_READING,
    METER_DIGITS,
    METER_MULTIPLIER,
    METER_OWNER_IS_ARCHIVED,
};

static bool number_agrees(struct sheet *sheet, int row, size_t column, int64_t listed, int64_t now,
                          int scale)
{
    return listed == now || sheet_refuse(sheet, row, column, decimal_trimmed(listed, scale).text,
                                         SHEET_ROW_CHANGED, decimal_trimmed(now, scale).text);
}

static bool is_same_meter(struct sheet *sheet, const struct listed_meter *listed,
                          const PGresult *found, int at)
{
    bool same = listed->reading == db_int(found, at, METER_INITIAL_READING) ||
                number_agrees(sheet, listed->row, SUBSCRIBERS_LAST_READING, listed->reading,
                              db_int(found, at, METER_READING), READING_SCALE);
    same &=
        listed->digits == 0 || number_agrees(sheet, listed->row, SUBSCRIBERS_DIGITS, listed->digits,
                                             db_int(found, at, METER_DIGITS), 0);
    same &= listed->multiplier == 0 ||
            number_agrees(sheet, listed->row, SUBSCRIBERS_MULTIPLIER, listed->multiplier,
                          db_int(found, at, METER_MULTIPLIER), READING_SCALE);
    return same;
}

static void place_meter(struct import *import, unsigned place, const PGresult *found, int at)
{
    const struct plan *plan = import->plan;
    struct sheet *sheet = import->request.sheet;
    const struct listed_meter *listed = meter_at(plan, place);
    struct id owner = db_id(found, at, METER_OWNER);
    struct step step = {db_id(found, at, METER_KEY), SANAD__COMMAND__BODY_ADD_METER, place,
                        listed->row};
    if (id_equal(owner, plan->ids[listed->subscriber]))
        import->present += is_same_meter(sheet, listed, found, at);
    else if (id_is_set(owner) || db_bool(found, at, METER_OWNER_IS_ARCHIVED))
        sheet_refuse(sheet, listed->row, SUBSCRIBERS_SERIAL, listed->serial,
                     id_is_set(owner) ? SHEET_METER_OF_ANOTHER : SUBSCRIBER_ARCHIVED, NULL);
    else
        g_array_append_val(import->steps, step);
}

static bool check_meters(struct import *import, struct db *db, unsigned first, unsigned end)
{
    const struct plan *plan = import->plan;
    LOCAL_ARRAY(keys, DB_UUID);
    LOCAL_ARRAY(serials, DB_UUID);
    LOCAL_ARRAY(owners, DB_UUID);
    for (unsigned place = first; place < end; place++) {
        const struct listed_meter *listed = meter_at(plan, place);
        struct id owner = plan->ids[listed->subscriber];
        add_id(&keys, import_key(import, listed->digest, id_text(owner).text));
        add_id(&serials, listed->digest);
        add_id(&owners, owner);
    }
    const PGresult *found = IMPORT_QUERY(import, db, SQL_IMPORT_METERS, keys, serials, owners);
    for (int at = 0; at < PQntuples(found); at++)
        place_meter(import, first + (unsigned)at, found, at);
    return found != NULL;
}

static bool check(struct import *import, struct db *db)
{
    const struct subscriber_list *list = &((const struct plan *)import->plan)->list;
    return import_check_all(import, db, list->subscribers->len, check_subscribers) &&
           (import->allow_lookalikes || import->steps->len == 0 || check_lookalikes(import, db)) &&
           import_check_all(import, db, list->meters->len, check_meters);
}

static json_t *body_of(const struct import *import, const struct step *step)
{
    const struct plan *plan = import->plan;
    if (step->kind == SANAD__COMMAND__BODY_ADD_SUBSCRIBER) {
        const struct listed_subscriber *listed = subscriber_at(plan, step->place);
        return json_pack("{ss ss* ss* ss ss*}", "name", listed->name, "phone", listed->phone,
                         "account_number", listed->account_number, "opening_balance",
                         money(import, listed->opening_balance).text, "occurred_at",
                         import->date == 0 ? NULL : time_text(import->date).text);
    }
    const struct listed_meter *listed = meter_at(plan, step->place);
    return json_pack("{ss ss ss so* so*}", "subscriber_id",
                     id_text(plan->ids[listed->subscriber]).text, "serial", listed->serial,
                     "initial_reading", decimal_fixed(listed->reading, READING_SCALE).text,
                     "digits", listed->digits == 0 ? NULL : json_integer(listed->digits),
                     "multiplier",
                     listed->multiplier == 0
                         ? NULL
                         : json_string(decimal_fixed(listed->multiplier, READING_SCALE).text));
}

static json_t *totals_of(const struct import *import)
{
    return subscriber_list_totals(&((const struct plan *)import->plan)->list,
                                  import->request.sheet->conventions.currency_digits);
}

const struct import_kind subscribers_import = {&subscribers_layout, read_plan, check, body_of,
                                               totals_of,           free_plan};
