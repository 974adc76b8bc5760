/* Every route, tried by everyone who might: a manager, a collector, a pending device, a revoked
 * one, and another station's manager. A new route needs one row in routes.c. */
#include "routes.h"

#include "api/operations.h"
#include "api/read_routes.h"
#include "support/actions.h"
#include "support/harness.h"

struct attempt {
    struct request request;
    bool names_the_stations_things;
};

static struct attempt attempt_at(const struct route *route, const struct station *station,
                                 const struct member *as)
{
    struct attempt attempt = {.request.as = as};
    g_autoptr(GString) path = g_string_new(route->path);
    g_autoptr(GString) body = g_string_new(route->body);
    for (const struct maker *maker = makers; maker->name != NULL; maker++) {
        const char *mark = text("<%s>", maker->name);
        bool in_path = g_strcmp0(route->id, maker->name) == 0;
        if (!in_path && strstr(body->str, mark) == NULL)
            continue;
        const char *made = maker->make(station);
        g_string_replace(body, mark, made, 0);
        if (in_path)
            g_string_replace(path, "{id}", made, 1);
        attempt.names_the_stations_things |= maker->of_station;
    }
    attempt.request.path = text("%s", path->str);
    if (route->body != NULL)
        attempt.request = prepare(as, attempt.request.path, "%s", body->str);
    return attempt;
}

static const struct station *working_station(void)
{
    const struct station *station = new_station();
    given_tariff(station, 10);
    return station;
}

static const struct answer *assert_served(const struct route *route, struct request request)
{
    const struct answer *answer = ask(request);
    if (route->stopped_by != NULL)
        return assert_field(answer, "code", route->stopped_by);
    if (answer->status != 200 && answer->status != 201)
        answer_fail(answer, "expected it to be served");
    return answer;
}

static int64_t changes_to(const struct station *station)
{
    return sql_number("SELECT count(*) FROM receipts WHERE station = %d AND code IS NULL",
                      station->number);
}

static void assert_turned_away(const struct station *station, struct request request, int status,
                               const char *code)
{
    int64_t before = changes_to(station);
    const struct answer *answer = assert_status(ask(request), status);
    if (!g_str_has_suffix(field(answer, "code"), code) || changes_to(station) != before)
        answer_fail(answer, "expected %s, and no change to the station", code);
}

static void a_manager_may_use_every_route(void **state G_GNUC_UNUSED)
{
    const struct station *station = working_station();
    for (const struct route *route = routes; route->path != NULL; route++)
        assert_served(route, attempt_at(route, station, station->manager).request);
}

static void a_collector_may_use_only_the_members_routes(void **state G_GNUC_UNUSED)
{
    const struct station *station = working_station();
    for (const struct route *route = routes; route->path != NULL; route++) {
        struct request request = attempt_at(route, station, station->collector).request;
        if (route->audience == MEMBERS)
            assert_served(route, request);
        else
            assert_turned_away(station, request, 403, "FORBIDDEN");
    }
}

static void a_pending_or_revoked_device_may_use_none(void **state G_GNUC_UNUSED)
{
    const struct station *station = working_station();
    const struct member *pending = new_device(station->manager, station->manager->id);
    const struct member *revoked = new_member(station, "manager");
    assert_applied(change_device(station->manager, revoked, "revoke"));
    for (const struct route *route = routes; route->path != NULL; route++) {
        struct request request = attempt_at(route, station, pending).request;
        assert_turned_away(station, request, 401, "DEVICE_PENDING");
        request.as = revoked;
        assert_turned_away(station, request, 401, "DEVICE_REVOKED");
    }
}

/* All that a station makes has the id of one of its receipts. */
static void assert_tells_nothing_of(const struct station *station, const struct answer *answer)
{
    for (char **id = lines_of(sql("SELECT id FROM receipts WHERE station = %d", station->number));
         *id != NULL; id++)
        if (strstr(answer->body, *id) != NULL)
            answer_fail(answer, "it shows another station's %s", *id);
}

static void another_stations_manager_finds_nothing(void **state G_GNUC_UNUSED)
{
    const struct station *station = working_station();
    /* The writer's review queue repeats the ids that it tried, so another does the reading. */
    const struct member *writer = new_station()->manager;
    const struct member *reader = new_station()->manager;
    for (const struct maker *maker = makers; maker->name != NULL; maker++)
        maker->make(station);
    for (const struct route *route = routes; route->path != NULL; route++) {
        struct attempt attempt = attempt_at(route, station, route->body != NULL ? writer : reader);
        if (attempt.names_the_stations_things)
            assert_turned_away(station, attempt.request, 404, "_NOT_FOUND");
        else
            assert_tells_nothing_of(station, assert_served(route, attempt.request));
    }
}

static void assert_listed(const char *path, bool write)
{
    for (const struct route *route = routes; route->path != NULL; route++)
        if (g_str_equal(route->path, path) && (route->body != NULL) == write)
            return;
    story_fail("add %s %s to tests/integration/test_access/routes.c", write ? "POST" : "GET", path);
}

static void the_table_has_every_route(void **state G_GNUC_UNUSED)
{
    for (unsigned kind = 0; kind < OPERATION_KINDS; kind++) {
        const struct operation *operation = operation_of_kind(kind);
        if (operation != NULL && operation->path != NULL)
            assert_listed(operation->path, true);
    }
    for (const struct read_route *read = read_routes(); read->path != NULL; read++)
        assert_listed(read->path, false);
}

STORIES(STORY(the_table_has_every_route), STORY(a_manager_may_use_every_route),
        STORY(a_collector_may_use_only_the_members_routes),
        STORY(a_pending_or_revoked_device_may_use_none),
        STORY(another_stations_manager_finds_nothing))
