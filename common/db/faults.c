#include "db/faults.h"

enum db_fault_kind db_fault_kind(const char *sqlstate)
{
    static const struct {
        const char *prefix;
        enum db_fault_kind kind;
    } kinds[] = {
        {"55P03", DB_LOCKED},  {"22", DB_BAD_DATA},   {"23", DB_BAD_DATA},
        {"54", DB_BAD_DATA},   {"P0", DB_BAD_DATA},   {"42", DB_DEPLOYMENT},
        {"28", DB_DEPLOYMENT}, {"0A", DB_DEPLOYMENT}, {"3D", DB_DEPLOYMENT},
        {"XX", DB_DAMAGED},    {"58", DB_DAMAGED},    {"57014", DB_TIMED_OUT},
    };
    for (size_t i = 0; sqlstate != NULL && i < G_N_ELEMENTS(kinds); i++)
        if (g_str_has_prefix(sqlstate, kinds[i].prefix))
            return kinds[i].kind;
    /* Whatever we do not know to be the command's fault must never become a refusal. */
    return DB_PASSING;
}

struct db_fault db_fault_saying(enum db_fault_kind kind, const char *message)
{
    struct db_fault fault = {.kind = kind};
    g_strlcpy(fault.message, message, sizeof fault.message);
    fault.message[strcspn(fault.message, "\n")] = '\0';
    return fault;
}

struct db_fault db_fault_of(const PGresult *result)
{
    const char *sqlstate = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *constraint = PQresultErrorField(result, PG_DIAG_CONSTRAINT_NAME);
    const char *primary = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    struct db_fault fault = db_fault_saying(
        db_fault_kind(sqlstate), primary != NULL ? primary : PQresultErrorMessage(result));
    g_strlcpy(fault.sqlstate, sqlstate != NULL ? sqlstate : "", sizeof fault.sqlstate);
    g_strlcpy(fault.constraint, constraint != NULL ? constraint : "", sizeof fault.constraint);
    return fault;
}

bool db_fault_is_in_rows(const struct db_fault *fault)
{
    return fault->kind == DB_DAMAGED || fault->kind == DB_BAD_DATA;
}
