#include "cli/upgrade.h"

#include "base/log.h"
#include "cli.sql.h"
#include "cli/admin.h"
#include "cli/replay.h"

#include <inttypes.h>

struct lost {
    int64_t commands;
    bool any_of_a_later_release;
};

/* A new Kafka cluster has none, and so nothing to recover from. */
static bool topics_exist(void)
{
    struct admin admin = admin_open(RD_KAFKA_ADMIN_OP_ANY);
    bool exist = admin_partitions(&admin, TOPIC_REPLIES) > 0;
    for (enum topic topic = 0; topic < (enum topic)COMMAND_TOPICS; topic++)
        exist = exist && admin_partitions(&admin, topic) > 0;
    admin_close(&admin);
    return exist;
}

/* Counts what `sanad recover` would replay. No release can do anything about the rest. */
static struct lost count_lost(struct db *db, size_t version)
{
    struct lost lost = {0};
    struct lost_commands losses = lost_commands_find(db);
    g_autoptr(GPtrArray) replays = replays_plan(db, &losses);
    for (unsigned i = 0; i < replays->len; i++) {
        const struct replay *replay = replays->pdata[i];
        lost.commands += replay->tally.commands;
        for (unsigned j = 0; j < replay->losses->len; j++) {
            const Sanad__Reply *reply =
                ((const struct lost_command *)replay->losses->pdata[j])->reply;
            lost.any_of_a_later_release |= reply != NULL && reply->schema > (int32_t)version;
        }
    }
    lost_commands_clear(&losses);
    return lost;
}

static G_GNUC_NORETURN void refuse(struct lost lost, size_t version)
{
    log_error("nothing was migrated: the database has lost commands that Kafka still holds");
    (void)fprintf(
        stderr,
        "Lost commands: %" PRId64 ". This release's rules could end them differently, so:\n"
        "  1. With the release that you are upgrading from (schema %zu), run `sanad recover`.\n"
        "  2. With that release, run `sanad verify`.\n"
        "  3. With this release, run `sanad migrate` again.\n"
        "If that release cannot recover them, run `sanad migrate --recover-afterwards` and then\n"
        "`sanad recover` with this one. Each difference goes to review as RECOVERED_DIFFERENTLY.\n",
        lost.commands, version);
    log_exit();
}

bool check_for_losses(struct db *db, size_t version, bool recover_afterwards)
{
    if (!topics_exist() || !commands_seem_lost(db))
        return false;
    struct lost lost = count_lost(db, version);
    if (lost.commands == 0)
        return false;
    /* The earlier release could not replay a later one's commands. */
    if (!lost.any_of_a_later_release && !recover_afterwards)
        refuse(lost, version);
    db_queue(db, SQL_BEGIN_RECOVERY, NULL, 0);
    exchange_or_exit(db);
    return true;
}
