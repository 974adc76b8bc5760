#include "cli.sql.h"
#include "cli/operator.h"

int run_member_add(const struct options *options)
{
    struct operator_commands commands = operator_commands_new();
    struct new_member made = operator_add_member(&commands, options->name, options->role);
    json_decref(operator_commands_run(&commands, options));
    print_object(options,
                 json_pack("{ss ss ss}", "member_id", id_text(made.member_id).text, "device_id",
                           id_text(made.device_id).text, "token", made.token.text));
    return 0;
}

static json_t *run_one(const struct options *options, Sanad__Command__BodyCase kind, struct id id,
                       json_t *body)
{
    struct operator_commands commands = operator_commands_new();
    operator_commands_add(&commands, kind, id, body);
    return operator_commands_run(&commands, options);
}

int run_member_edit(const struct options *options)
{
    print_object(options,
                 run_one(options, SANAD__COMMAND__BODY_EDIT_MEMBER,
                         id_option("--member", options->member),
                         json_pack("{ss* ss*}", "name", options->name, "role", options->role)));
    return 0;
}

int run_device_enrol(const struct options *options)
{
    struct token made = token_new();
    const char *token = options->token_sha256 == NULL ? made.text : NULL;
    json_t *device =
        run_one(options, SANAD__COMMAND__BODY_ENROL_DEVICE, NO_ID,
                json_pack("{ss ss* ss* ss*}", "member_id", options->member, "name", options->name,
                          "token", token, "token_sha256", options->token_sha256));
    if (token != NULL)
        json_object_set_new(device, "token", json_string(token));
    print_object(options, device);
    return 0;
}

static int change_device(const struct options *options, Sanad__Command__BodyCase kind)
{
    print_object(options,
                 run_one(options, kind, id_option("--device", options->device), json_object()));
    return 0;
}

int run_device_approve(const struct options *options)
{
    return change_device(options, SANAD__COMMAND__BODY_APPROVE_DEVICE);
}

int run_device_revoke(const struct options *options)
{
    return change_device(options, SANAD__COMMAND__BODY_REVOKE_DEVICE);
}

static int list(const struct options *options, const char *sql)
{
    g_autoptr(Db) db = open_database_read_only("jit=off");
    int64_t station = db_int(find_stations(db, options), 0, 0);
    size_t rows = DB_QUEUE(db, sql, db_int_param(station));
    exchange_or_exit(db);
    print_rows(options, db_result(db, rows));
    return 0;
}

int run_member_list(const struct options *options)
{
    return list(options, SQL_LIST_MEMBERS);
}

int run_device_list(const struct options *options)
{
    return list(options, SQL_LIST_DEVICES);
}
