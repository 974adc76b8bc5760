#include "operator.h"

#include "../campaign.h"
#include "../database.h"
#include "../waiting.h"

#include <signal.h>
#include <sys/prctl.h>

#define BETWEEN_TRIES_S 0.5

struct printed {
    char *out, *err;
};

static void printed_clear(struct printed *printed)
{
    g_clear_pointer(&printed->out, g_free);
    g_clear_pointer(&printed->err, g_free);
}

static void die_with_parent(G_GNUC_UNUSED void *unused)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static bool succeeds(const char *const *arguments, struct printed *printed)
{
    g_autoptr(GError) error = NULL;
    int status = 0;
    pause_s(BETWEEN_TRIES_S);
    printed_clear(printed);
    if (!g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_SEARCH_PATH, die_with_parent, NULL,
                      &printed->out, &printed->err, &status, &error))
        give_up("cannot run %s: %s", arguments[0], error->message);
    return status == 0;
}

static bool shows_hold(const char *json, const char *station_id, struct uuid key, const char *cause)
{
    json_auto_t *status = json_loads(json, 0, NULL);
    const json_t *holds = json_object_get(status, "held_stations");
    for (size_t i = 0; i < json_array_size(holds); i++) {
        const json_t *hold = json_array_get(holds, i);
        if (g_str_equal(member_text(hold, "station_id"), station_id) &&
            g_str_equal(member_text(hold, "key"), key.text) &&
            g_str_equal(member_text(hold, "cause"), cause))
            return true;
    }
    return false;
}

void operator_await_hold(const char *station_id, struct uuid key, const char *cause)
{
    const char *const arguments[] = {"sanad", "status", "--json", NULL};
    struct printed printed = {0};
    AWAIT_BETWEEN_FAULTS(
        !succeeds(arguments, &printed) && shows_hold(printed.out, station_id, key, cause),
        "sanad status showed %s held by \"%s\":\n%s%s", key.text, cause, printed.out, printed.err);
    printed_clear(&printed);
}

/* A try whose COMMIT had no answer may have worked, and the next then finds no such command. */
static bool has_outcome(struct uuid key)
{
    return database_number("SELECT count(*) FROM receipts WHERE id = '%s'", key.text) > 0;
}

void operator_set_aside(const char *station_id, struct uuid key)
{
    const char *const arguments[] = {"sanad", "set-aside", key.text, "--station", station_id, NULL};
    struct printed printed = {0};
    AWAIT(succeeds(arguments, &printed) || has_outcome(key), "%s was set aside: %s", key.text,
          printed.err);
    printed_clear(&printed);
}
