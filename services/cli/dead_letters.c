#include "api/operations.h"
#include "api/values.h"
#include "base/log.h"
#include "base/times.h"
#include "cli/cli.h"
#include "cli/dead_letter_reader.h"
#include "kafka/client.h"

#define LIST_LINE "%-9s %-27s %-9s %-30s %s"

static struct id station_of(const struct dead_letter *letter)
{
    return letter->commands == NULL ? NO_ID : id_of(letter->commands->station_id);
}

static json_t *id_json(struct id id)
{
    return id_is_set(id) ? json_string(id_text(id).text) : json_null();
}

static json_t *summary_of(const struct dead_letter *letter)
{
    const Sanad__DeadLetter *contents = letter->contents;
    return json_pack("{ss ss ss ss? so so si sI so}", "letter", letter->id, "died_at",
                     time_text(letter->record->timestamp).text, "state",
                     dead_letter_state_names[letter->state], "note", letter->note, "reason",
                     json_of_any_text(contents->reason), "topic", json_of_any_text(contents->topic),
                     "partition", contents->partition, "offset", (json_int_t)contents->offset,
                     "station_id", id_json(station_of(letter)));
}

static void print_listed(const struct dead_letter *letter, bool is_first)
{
    if (is_first)
        print_line(LIST_LINE, "letter", "died_at", "state", "topic", "reason");
    print_line(LIST_LINE, letter->id, time_text(letter->record->timestamp).text,
               dead_letter_state_names[letter->state], letter->contents->topic,
               letter->contents->reason);
}

int run_dead_letters_list(const struct options *options)
{
    g_autoptr(DeadLetterReader) reader = dead_letter_reader_open("all", DB_READ_ONLY);
    g_autoptr(json_t) items = json_array();
    size_t count = 0;
    for (const struct dead_letter *letter; (letter = dead_letter_reader_next(reader)) != NULL;) {
        if (letter->state != DEAD_LETTER_OPEN && !options->all)
            continue;
        if (options->json)
            json_array_append_new(items, summary_of(letter));
        else
            print_listed(letter, count++ == 0);
    }
    if (options->json)
        print_json(json_pack("{sO}", "items", items));
    else if (count == 0)
        puts(options->all ? "There are no dead letters." : "No dead letter is open.");
    return 0;
}

static json_t *commands_in(const struct dead_letter *letter)
{
    json_t *list = json_array();
    for (size_t i = 0; letter->commands != NULL && i < letter->commands->n_commands; i++) {
        const Sanad__Command *command = letter->commands->commands[i];
        const struct operation *operation = operation_of_kind(command->body_case);
        json_array_append_new(list, json_pack("{so ss?}", "key", id_json(id_of(command->key)),
                                              "operation", operation ? operation->name : NULL));
    }
    return list;
}

int run_dead_letters_show(const struct options *options)
{
    g_autoptr(DeadLetterReader) reader = dead_letter_reader_open(options->operand, DB_READ_ONLY);
    for (const struct dead_letter *letter; (letter = dead_letter_reader_next(reader)) != NULL;) {
        g_autofree char *value =
            g_base64_encode(letter->contents->value.data, letter->contents->value.len);
        json_t *whole = summary_of(letter);
        json_object_set_new(whole, "commands", commands_in(letter));
        json_object_set_new(whole, "value_base64", json_string(value));
        print_tree(options, whole);
    }
    return 0;
}

static void on_report(G_GNUC_UNUSED void *unused, G_GNUC_UNUSED void *token,
                      rd_kafka_resp_err_t error)
{
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR)
        log_fatal("Kafka did not acknowledge a letter, which stays open", "cause",
                  rd_kafka_err2str(error));
}

/* Commands go to their station's current partition; anything else, to the partition that it came
 * from. */
static void send_back(struct producer *producer, const struct dead_letter *letter)
{
    if (producer->topics[letter->source] == NULL)
        producer_use(producer, letter->source);
    const Sanad__DeadLetter *contents = letter->contents;
    bool keyed = id_is_set(station_of(letter));
    struct id_text key = id_text(station_of(letter));
    if (rd_kafka_produce(producer->topics[letter->source],
                         keyed ? RD_KAFKA_PARTITION_UA : contents->partition, RD_KAFKA_MSG_F_COPY,
                         contents->value.data, contents->value.len, keyed ? key.text : NULL,
                         keyed ? ID_TEXT_LENGTH : 0, NULL) != 0)
        on_report(NULL, NULL, rd_kafka_last_error());
    rd_kafka_flush(producer->kafka, -1); /* the record has its own timeout */
}

/* "all" means those that are open. One that is named may also go from dismissed to replayed. */
static bool is_due(const struct options *options, const struct dead_letter *letter,
                   enum dead_letter_state to)
{
    bool named = !g_str_equal(options->operand, "all");
    if (letter->state == DEAD_LETTER_OPEN ||
        (named && letter->state != to && to == DEAD_LETTER_REPLAYED))
        return true;
    if (named)
        printf("Letter %s was already %s.\n", letter->id, dead_letter_state_names[letter->state]);
    return false;
}

static void print_total(size_t count, enum dead_letter_state state)
{
    printf("%zu letter%s %s.\n", count, count == 1 ? "" : "s", dead_letter_state_names[state]);
}

/* A letter is closed only once Kafka has it. If that is cut short it is sent twice, which receipts
 * and the messages' ids absorb. */
int run_dead_letters_replay(const struct options *options)
{
    g_autoptr(DeadLetterReader) reader = dead_letter_reader_open(options->operand, DB_READ_WRITE);
    struct producer *producer = producer_new("0", on_report, NULL);
    size_t count = 0;
    bool any_stray = false;
    for (const struct dead_letter *letter; (letter = dead_letter_reader_next(reader)) != NULL;) {
        if (!is_due(options, letter, DEAD_LETTER_REPLAYED))
            continue;
        if (letter->source == TOPIC_COUNT) {
            log_error("a letter comes from no topic that Sanad reads, and can only be dismissed",
                      "letter", letter->id);
            any_stray = true;
            continue;
        }
        send_back(producer, letter);
        dead_letter_close(reader, DEAD_LETTER_REPLAYED, NULL);
        count++;
    }
    producer_free(producer);
    print_total(count, DEAD_LETTER_REPLAYED);
    return any_stray;
}

int run_dead_letters_dismiss(const struct options *options)
{
    g_autoptr(DeadLetterReader) reader = dead_letter_reader_open(options->operand, DB_READ_WRITE);
    size_t count = 0;
    for (const struct dead_letter *letter; (letter = dead_letter_reader_next(reader)) != NULL;)
        if (is_due(options, letter, DEAD_LETTER_DISMISSED)) {
            dead_letter_close(reader, DEAD_LETTER_DISMISSED, options->note);
            count++;
        }
    print_total(count, DEAD_LETTER_DISMISSED);
    return 0;
}
