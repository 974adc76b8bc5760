#include "ingress/sheets/bank_statements.h"

#include "ingress/commands/writes.h"
#include "ingress/sheets/sheet_request.h"
#include "sheets/bank_statement.h"

/* Well within a record, and enough for the most lines with references of 80 characters. */
#define LARGEST_COMMAND 2097152

static const char *const own_parameters[] = {"provider", "from", "until"};

struct bank_statement_request {
    struct sheet_request request;
    struct id key;
    const char *given[G_N_ELEMENTS(own_parameters)];
    struct upload *upload;
    json_t *report;
    struct complaint complaint;
};

static bool take_parameter(void *pointer, const char *name, char *text, struct complaint *complaint)
{
    struct bank_statement_request *statement = pointer;
    for (size_t i = 0; i < G_N_ELEMENTS(own_parameters); i++) {
        if (!g_str_equal(name, own_parameters[i]))
            continue;
        struct value value;
        bool valid = exchange_read_parameter(statement->request.exchange, term_named(name), text,
                                             &value, complaint);
        statement->given[i] = value.text;
        return valid;
    }
    return sheet_request_option(&statement->request, name, text, complaint);
}

static bool read_command(struct bank_statement_request *statement, json_t *body)
{
    struct exchange *exchange = statement->request.exchange;
    struct upload *upload = statement->upload = upload_new(exchange, 1);
    if (!upload_read(upload, 0, statement->key, exchange->route, NO_ID, body,
                     &statement->complaint))
        return false;
    exchange->body_size = sanad__command__get_packed_size(&upload->submissions[0].command);
    return exchange->body_size <= LARGEST_COMMAND ||
           complain(&statement->complaint, BODY_TOO_LARGE, NULL, G_STRINGIFY(LARGEST_COMMAND));
}

static void read_sheet(struct job *job, G_GNUC_UNUSED struct db *db)
{
    struct bank_statement_request *statement = (struct bank_statement_request *)job;
    struct sheet_request *request = &statement->request;
    g_autoptr(json_t) body = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(own_parameters); i++)
        if (statement->given[i] != NULL)
            json_object_set_new(body, own_parameters[i], json_string(statement->given[i]));
    sheet_request_open(request);
    statement->report = bank_statement_read(request->sheet, body);
    sheet_request_close(request);
    json_object_update_new(statement->report,
                           sheet_report(request->sheet, request->exchange->headers.language));
    if (request->sheet->errors.count > 0)
        complain(&statement->complaint, SHEET_HAS_ERRORS, NULL, NULL);
    else
        read_command(statement, body);
}

static void answer(struct upload *upload)
{
    g_autoptr(json_t) report = ((const struct bank_statement_request *)upload->context)->report;
    g_autoptr(GString) body = g_string_new(NULL);
    struct verdict verdict = render_write(upload, body);
    extend_object(body, report);
    exchange_respond(upload->waiter.exchange, verdict, body);
}

static void pass_on(struct job *job)
{
    struct bank_statement_request *statement = (struct bank_statement_request *)job;
    struct exchange *exchange = statement->request.exchange;
    sheet_request_end(&statement->request);
    if (statement->complaint.problem == PROBLEM_NONE) {
        exchange->started = g_get_monotonic_time(); /* the wait is for the outcome alone */
        start_write(statement->upload, answer, statement);
        return;
    }
    g_autoptr(json_t) report = statement->report;
    g_autoptr(GString) body = g_string_new(NULL);
    struct verdict verdict =
        answer_complaint(body, &statement->complaint, exchange->headers.language);
    extend_object(body, report);
    exchange_respond(exchange, verdict, body);
}

void serve_bank_statement_sheet(struct exchange *exchange)
{
    struct bank_statement_request *statement =
        ARENA_ARRAY(exchange->arena, struct bank_statement_request, 1);
    statement->request = (struct sheet_request){
        .job = {read_sheet, pass_on}, .exchange = exchange, .layout = &bank_statement_layout};
    enum problem problem = key_parse(exchange->headers.idempotency_key, &statement->key);
    if (problem != PROBLEM_NONE)
        exchange_refuse(exchange, problem);
    else
        sheet_request_start(&statement->request, take_parameter);
}
