#include "vitals/survey.h"

#include "base/log.h"
#include "base/times.h"
#include "kafka/observer.h"
#include "vitals.sql.h"
#include "worker/witnesses.h"

#include <math.h>

#define KAFKA_PATIENCE (3 * SECOND)
#define DB_PATIENCE (5 * SECOND)
#define COMPARING_PATIENCE (21 * SECOND)

/* Fewer orders count as this many, so that one resend in a quiet hour is no storm. */
enum {
    FEWEST_ORDERS = 20
};

struct survey {
    struct observer *queues[COMMAND_TOPICS], *gateway, *dead_letters;
    double differences;
    int64_t compare_at;
};

struct survey *survey_new(void)
{
    struct survey *survey = g_new0(struct survey, 1);
    for (enum topic topic = 0; topic < (enum topic)COMMAND_TOPICS; topic++)
        survey->queues[topic] = observer_new(topic, topics[topic].workers, KAFKA_PATIENCE);
    survey->gateway = observer_new(TOPIC_SMS, "sanad-sms-gateway", KAFKA_PATIENCE);
    survey->dead_letters = observer_new(TOPIC_DEAD_LETTERS, NULL, KAFKA_PATIENCE);
    return survey;
}

void survey_free(struct survey *survey)
{
    for (size_t i = 0; i < COMMAND_TOPICS; i++)
        observer_free(survey->queues[i]);
    observer_free(survey->gateway);
    observer_free(survey->dead_letters);
    g_free(survey);
}

static void note_failure(struct vitals *vitals, enum dependency dependency, const char *cause)
{
    g_strlcpy(vitals->failures[dependency], cause, sizeof vitals->failures[dependency]);
}

static bool exchange(struct db *db, struct vitals *vitals)
{
    if (db_exchange(db, DB_PATIENCE))
        return true;
    note_failure(vitals, DEPENDENCY_POSTGRESQL, db_fault(db)->message);
    return false;
}

static double number(const PGresult *row, const char *column)
{
    return (double)db_int(row, 0, PQfnumber(row, column));
}

static void read_books(struct db *db, struct vitals *vitals)
{
    size_t place = db_queue(db, "SELECT * FROM vitals()", NULL, 0);
    if (!exchange(db, vitals))
        return;
    const PGresult *row = db_result(db, place);
    vitals->values[VITAL_RECOVERY_NEEDED] = number(row, "recovery_needed");
    vitals->values[VITAL_FAILED_COMMANDS] = number(row, "failed_commands");
    vitals->values[VITAL_SMS_SECONDS] = number(row, "sms_seconds");
    vitals->values[VITAL_EVENTS_SECONDS] = number(row, "events_seconds");
    vitals->values[VITAL_UNKNOWNS] = number(row, "unknowns");
    vitals->values[VITAL_UNKNOWN_SECONDS] = number(row, "unknown_seconds");
    vitals->values[VITAL_AMPLIFICATION] =
        1 + number(row, "resends") / MAX(number(row, "orders"), FEWEST_ORDERS);
}

/* Comparing grows with the statements, so it gets a hundredth of the time at most. */
static double count_differences(struct survey *survey, struct db *db)
{
    int64_t started = g_get_monotonic_time();
    if (started < survey->compare_at)
        return survey->differences;
    size_t place = db_queue(db, "SELECT reconciliation_differences()", NULL, 0);
    if (db_exchange(db, COMPARING_PATIENCE)) {
        survey->differences = (double)db_int(db_result(db, place), 0, 0);
    } else {
        survey->differences = NAN;
        log_warning("cannot compare the statements", "cause", db_fault(db)->message);
    }
    survey->compare_at = started + 100 * (g_get_monotonic_time() - started);
    return survey->differences;
}

/* When the span's first record was written; the present, if it has none. */
static bool began_at(struct observer *observer, struct span span, int64_t *instant, GError **error)
{
    observer_start(observer, span);
    const struct topic_record *first = observer_next(observer, error);
    *instant = first != NULL ? first->timestamp : g_get_real_time();
    observer_stop(observer);
    return *error == NULL;
}

/* A consumer commits only up to its oldest unfinished record, so that is the first of a span. */
static double age_of(struct observer *queue, const GArray *spans, GError **error)
{
    int64_t now = g_get_real_time();
    int64_t oldest = now;
    for (unsigned i = 0; i < spans->len; i++) {
        int64_t began = 0;
        if (!began_at(queue, g_array_index(spans, struct span, i), &began, error))
            return NAN;
        oldest = MIN(oldest, began);
    }
    int64_t whole_seconds = (now - oldest) / SECOND;
    return (double)whole_seconds;
}

static void read_queue(struct observer *queue, size_t topic, struct vitals *vitals, GError **error)
{
    g_autoptr(GArray) spans = observer_unfinished(queue, NULL, error);
    if (spans == NULL)
        return;
    int64_t records = 0;
    for (unsigned i = 0; i < spans->len; i++)
        records +=
            g_array_index(spans, struct span, i).end - g_array_index(spans, struct span, i).first;
    vitals->values[VITAL_QUEUED + topic] = (double)records;
    vitals->values[VITAL_QUEUED_SECONDS + topic] = age_of(queue, spans, error);
}

/* Where our gateway has never run, the messages are not waiting for it. */
static void read_gateway(struct observer *queue, struct vitals *vitals, GError **error)
{
    bool in_use = false;
    g_autoptr(GArray) spans = observer_unfinished(queue, &in_use, error);
    if (spans != NULL)
        vitals->values[VITAL_GATEWAY_SECONDS] = in_use ? age_of(queue, spans, error) : 0;
}

/* Kafka has the letters, and PostgreSQL which of them were dealt with. */
static void read_dead_letters(struct observer *letters, struct db *db, struct vitals *vitals,
                              GError **error)
{
    g_autoptr(GArray) spans = observer_spans(letters, error);
    if (spans == NULL)
        return;
    int64_t open = 0;
    for (unsigned i = 0; i < spans->len; i++) {
        struct span span = g_array_index(spans, struct span, i);
        if (span.first == span.end)
            continue;
        int64_t began = 0;
        if (!dependency_answered(vitals, DEPENDENCY_POSTGRESQL) ||
            !began_at(letters, span, &began, error))
            return;
        size_t closed = DB_QUEUE(db, SQL_COUNT_CLOSED_LETTERS, db_int_param(span.partition),
                                 db_int_param(span.first), db_time_param(began));
        if (!exchange(db, vitals))
            return;
        open += MAX(span.end - span.first - db_int(db_result(db, closed), 0, 0), 0);
    }
    vitals->values[VITAL_DEAD_LETTERS] = (double)open;
}

/* Takes the error. One topic's fault must not hide the others, but if no broker answers at all,
 * each would only take the whole of the patience. */
static bool worth_going_on(const struct observer *observer, struct vitals *vitals, GError **error)
{
    if (*error != NULL)
        note_failure(vitals, DEPENDENCY_KAFKA, (*error)->message);
    g_clear_error(error);
    return observer_was_answered(observer);
}

static void read_topics(struct survey *survey, struct db *db, struct vitals *vitals)
{
    GError *error = NULL;
    for (size_t topic = 0; topic < COMMAND_TOPICS; topic++) {
        read_queue(survey->queues[topic], topic, vitals, &error);
        if (!worth_going_on(survey->queues[topic], vitals, &error))
            return;
    }
    read_gateway(survey->gateway, vitals, &error);
    if (!worth_going_on(survey->gateway, vitals, &error))
        return;
    read_dead_letters(survey->dead_letters, db, vitals, &error);
    worth_going_on(survey->dead_letters, vitals, &error);
}

/* So that a restore shows before any worker has started and noticed it. */
static void look_for_witnesses(const struct survey *survey, struct db *db, struct vitals *vitals)
{
    g_autoptr(GArray) witnesses = witnesses_new();
    for (size_t topic = 0; topic < COMMAND_TOPICS; topic++)
        witnesses_inherit(witnesses, observer_metadata(survey->queues[topic]));
    size_t lacking = witnesses_queue(db, SQL_LACKS_WITNESS, (const struct witness *)witnesses->data,
                                     witnesses->len);
    if (exchange(db, vitals) && db_bool(db_result(db, lacking), 0, 0))
        vitals->values[VITAL_RECOVERY_NEEDED] = 1;
}

struct vitals survey_take(struct survey *survey, struct db *db)
{
    struct vitals vitals = {0};
    for (enum vital vital = 0; vital < VITAL_COUNT; vital++)
        vitals.values[vital] = NAN;
    read_books(db, &vitals);
    if (dependency_answered(&vitals, DEPENDENCY_POSTGRESQL))
        vitals.values[VITAL_DIFFERENCES] = count_differences(survey, db);
    read_topics(survey, db, &vitals);
    if (dependency_answered(&vitals, DEPENDENCY_POSTGRESQL))
        look_for_witnesses(survey, db, &vitals);
    return vitals;
}
