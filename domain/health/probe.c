#include "health/probe.h"

#include "base/log.h"
#include "base/times.h"
#include "health.sql.h"
#include "kafka/observer.h"
#include "worker/witnesses.h"

#include <math.h>

#define KAFKA_PATIENCE (3 * SECOND)
#define DB_PATIENCE (5 * SECOND)
#define COMPARING_PATIENCE (21 * SECOND)

/* Fewer orders count as this many, so that one resend in a quiet hour is no storm. */
enum {
    FEWEST_ORDERS = 20
};

struct probe {
    struct observer *queues[COMMAND_TOPICS], *gateway, *dead_letters;
    double differences;
    int64_t compare_at;
};

struct probe *probe_new(void)
{
    struct probe *probe = g_new0(struct probe, 1);
    for (enum topic topic = 0; topic < (enum topic)COMMAND_TOPICS; topic++)
        probe->queues[topic] = observer_new(topic, topics[topic].workers, KAFKA_PATIENCE);
    probe->gateway = observer_new(TOPIC_SMS, "sanad-sms-gateway", KAFKA_PATIENCE);
    probe->dead_letters = observer_new(TOPIC_DEAD_LETTERS, NULL, KAFKA_PATIENCE);
    return probe;
}

void probe_free(struct probe *probe)
{
    for (size_t i = 0; i < COMMAND_TOPICS; i++)
        observer_free(probe->queues[i]);
    observer_free(probe->gateway);
    observer_free(probe->dead_letters);
    g_free(probe);
}

static void note_failure(struct health *health, enum dependency dependency, const char *cause)
{
    g_strlcpy(health->failures[dependency], cause, sizeof health->failures[dependency]);
}

static bool exchange(struct db *db, struct health *health)
{
    if (db_exchange(db, DB_PATIENCE))
        return true;
    note_failure(health, DEPENDENCY_POSTGRESQL, db_fault(db)->message);
    return false;
}

static double number(const PGresult *row, const char *column)
{
    return (double)db_int(row, 0, PQfnumber(row, column));
}

static void read_books(struct db *db, struct health *health)
{
    size_t place = db_queue(db, "SELECT * FROM vitals()", NULL, 0);
    if (!exchange(db, health))
        return;
    const PGresult *row = db_result(db, place);
    health->values[FIGURE_RECOVERY_NEEDED] = number(row, "recovery_needed");
    health->values[FIGURE_FAILED_COMMANDS] = number(row, "failed_commands");
    health->values[FIGURE_SMS_SECONDS] = number(row, "sms_seconds");
    health->values[FIGURE_EVENTS_SECONDS] = number(row, "events_seconds");
    health->values[FIGURE_UNKNOWNS] = number(row, "unknowns");
    health->values[FIGURE_UNKNOWN_SECONDS] = number(row, "unknown_seconds");
    health->values[FIGURE_AMPLIFICATION] =
        1 + number(row, "resends") / MAX(number(row, "orders"), FEWEST_ORDERS);
}

/* Comparing grows with the statements, so it gets a hundredth of the time at most. */
static double count_differences(struct probe *probe, struct db *db)
{
    int64_t started = g_get_monotonic_time();
    if (started < probe->compare_at)
        return probe->differences;
    size_t place = db_queue(db, "SELECT reconciliation_differences()", NULL, 0);
    if (db_exchange(db, COMPARING_PATIENCE)) {
        probe->differences = (double)db_int(db_result(db, place), 0, 0);
    } else {
        probe->differences = NAN;
        log_warning("cannot compare the statements", "cause", db_fault(db)->message);
    }
    probe->compare_at = started + 100 * (g_get_monotonic_time() - started);
    return probe->differences;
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

static void read_queue(struct observer *queue, size_t topic, struct health *health, GError **error)
{
    g_autoptr(GArray) spans = observer_unfinished(queue, NULL, error);
    if (spans == NULL)
        return;
    int64_t records = 0;
    for (unsigned i = 0; i < spans->len; i++)
        records +=
            g_array_index(spans, struct span, i).end - g_array_index(spans, struct span, i).first;
    health->values[FIGURE_QUEUED + topic] = (double)records;
    health->values[FIGURE_QUEUED_SECONDS + topic] = age_of(queue, spans, error);
}

/* Where our gateway has never run, the messages are not waiting for it. */
static void read_gateway(struct observer *queue, struct health *health, GError **error)
{
    bool in_use = false;
    g_autoptr(GArray) spans = observer_unfinished(queue, &in_use, error);
    if (spans != NULL)
        health->values[FIGURE_GATEWAY_SECONDS] = in_use ? age_of(queue, spans, error) : 0;
}

/* Kafka has the letters, and PostgreSQL which of them were dealt with. */
static void read_dead_letters(struct observer *letters, struct db *db, struct health *health,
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
        if (!dependency_answered(health, DEPENDENCY_POSTGRESQL) ||
            !began_at(letters, span, &began, error))
            return;
        size_t closed = DB_QUEUE(db, SQL_COUNT_CLOSED_LETTERS, db_int_param(span.partition),
                                 db_int_param(span.first), db_time_param(began));
        if (!exchange(db, health))
            return;
        open += MAX(span.end - span.first - db_int(db_result(db, closed), 0, 0), 0);
    }
    health->values[FIGURE_DEAD_LETTERS] = (double)open;
}

/* Takes the error. One topic's fault must not hide the others, but if no broker answers at all,
 * each would only take the whole of the patience. */
static bool worth_going_on(const struct observer *observer, struct health *health, GError **error)
{
    if (*error != NULL)
        note_failure(health, DEPENDENCY_KAFKA, (*error)->message);
    g_clear_error(error);
    return observer_was_answered(observer);
}

static void read_topics(struct probe *probe, struct db *db, struct health *health)
{
    GError *error = NULL;
    for (size_t topic = 0; topic < COMMAND_TOPICS; topic++) {
        read_queue(probe->queues[topic], topic, health, &error);
        if (!worth_going_on(probe->queues[topic], health, &error))
            return;
    }
    read_gateway(probe->gateway, health, &error);
    if (!worth_going_on(probe->gateway, health, &error))
        return;
    read_dead_letters(probe->dead_letters, db, health, &error);
    worth_going_on(probe->dead_letters, health, &error);
}

/* So that a restore shows before any worker has started and noticed it. */
static void look_for_witnesses(const struct probe *probe, struct db *db, struct health *health)
{
    g_autoptr(GArray) witnesses = witnesses_new();
    for (size_t topic = 0; topic < COMMAND_TOPICS; topic++)
        witnesses_inherit(witnesses, observer_metadata(probe->queues[topic]));
    size_t lacking = witnesses_queue(db, SQL_LACKS_WITNESS, (const struct witness *)witnesses->data,
                                     witnesses->len);
    if (exchange(db, health) && db_bool(db_result(db, lacking), 0, 0))
        health->values[FIGURE_RECOVERY_NEEDED] = 1;
}

struct health probe_take(struct probe *probe, struct db *db)
{
    struct health health = {0};
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        health.values[figure] = NAN;
    read_books(db, &health);
    if (dependency_answered(&health, DEPENDENCY_POSTGRESQL))
        health.values[FIGURE_DIFFERENCES] = count_differences(probe, db);
    read_topics(probe, db, &health);
    if (dependency_answered(&health, DEPENDENCY_POSTGRESQL))
        look_for_witnesses(probe, db, &health);
    return health;
}
