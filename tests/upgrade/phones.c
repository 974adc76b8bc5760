#include "phones.h"

#include <sqlite3.h>

struct phone phone_of(const struct member *member, const char *name)
{
    return (struct phone){stack_path(text("run/%s.db", name)), member->token};
}

const struct output *on_phone(const char *build, struct phone phone, const char *words)
{
    return run("env SANAD_TOKEN=%s '%s/bin/sanad-phone' %s --file '%s'", phone.token, build, words,
               phone.file);
}

const char *on_phone_ok(const char *build, struct phone phone, const char *words)
{
    const struct output *output = on_phone(build, phone, words);
    assert_that(output->status == 0, "%s exited with %d: %s%s", words, output->status, output->out,
                output->err);
    return output->out;
}

/* While it is open no other connection checkpoints on closing, and it never does so itself. */
static sqlite3 *look_into(struct phone phone)
{
    sqlite3 *db = NULL;
    assert_int_equal(sqlite3_open(phone.file, &db), SQLITE_OK);
    sqlite3_db_config(db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    assert_int_equal(sqlite3_exec(db, "SELECT * FROM phone", NULL, NULL, NULL), SQLITE_OK);
    return db;
}

void save_without_checkpoint(const char *build, struct phone phone, const char *const *commands)
{
    sqlite3 *db = look_into(phone);
    for (; *commands != NULL; commands++)
        on_phone_ok(build, phone, *commands);
    sqlite3_close(db);
    assert_string_not_equal(file_text(text("%s-wal", phone.file)), "");
}

const char *stored_operations(struct phone phone)
{
    sqlite3 *db = look_into(phone);
    sqlite3_stmt *query = NULL;
    sqlite3_prepare_v2(db,
                       "SELECT group_concat(key || path || body, x'0a')"
                       " FROM (SELECT * FROM operations ORDER BY key)",
                       -1, &query, NULL);
    assert_int_equal(sqlite3_step(query), SQLITE_ROW);
    const char *operations = text("%s", (const char *)sqlite3_column_text(query, 0));
    sqlite3_finalize(query);
    sqlite3_close(db);
    return operations;
}
