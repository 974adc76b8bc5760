#include "world.h"

#include "load.h"

#include <jansson.h>

enum {
    SETUP_CONNECTIONS = 2 * STATIONS
};

static char *text_member(const char *json, const char *name)
{
    json_t *object = json_loads(json, 0, NULL);
    char *text = g_strdup(json_string_value(json_object_get(object, name)));
    json_decref(object);
    if (text == NULL)
        fail("sanad printed no %s", name);
    return text;
}

static void create_station(struct station *station)
{
    g_autofree char *created = run_program(
        (const char *[]){"sanad", "station", "create", "--name", "Benchmark", "--currency", "YER",
                         "--timezone", "Asia/Aden", "--country", "YE", "--json", NULL});
    station->id = text_member(created, "station_id");
    station->manager_token = text_member(created, "token");
    for (unsigned i = 0; i < COLLECTORS; i++) {
        g_autofree char *added = run_program(
            (const char *[]){"sanad", "member", "add", "--station", station->id, "--name",
                             "Collector", "--role", "collector", "--json", NULL});
        station->collector_tokens[i] = text_member(added, "token");
    }
}

static void compose_tariff(struct request *request, guint64 sequence, void *context)
{
    struct world *world = context;
    struct uuid key = random_uuid();
    request_begin(request, world->stations[sequence].manager_token, FALSE);
    request_add(request, "/v1/tariffs", &key, "{\"price_per_kwh\":\"300\",\"fixed_fee\":\"1000\"}",
                NULL);
}

static void compose_subscribers(struct request *request, guint64 sequence, void *context)
{
    struct world *world = context;
    struct station *station = &world->stations[sequence % STATIONS];
    guint64 first = sequence / STATIONS * UPLOAD_SIZE;
    request_begin(request, station->manager_token, TRUE);
    for (guint64 i = first; i < first + UPLOAD_SIZE; i++) {
        struct subscriber *subscriber = &station->subscribers[i];
        *subscriber = (struct subscriber){.id = random_uuid(), .meter_id = random_uuid()};
        request_add(request, "/v1/subscribers", &subscriber->id, "{\"name\":\"محمد عبدالله ",
                    DECIMAL(i), "\",\"phone\":\"+967", DECIMAL(770000000 + i),
                    "\",\"account_number\":\"", DECIMAL(i), "\",\"opening_balance\":\"90000000\"}",
                    NULL);
        request_add(request, "/v1/meters", &subscriber->meter_id, "{\"subscriber_id\":\"",
                    subscriber->id.text, "\",\"serial\":\"M-", DECIMAL(i),
                    "\",\"initial_reading\":\"0\"}", NULL);
    }
}

static void apply_all(struct world *world, compose_fn *compose, guint64 requests)
{
    struct tally tally = load_run(&(struct load){.compose = compose,
                                                 .context = world,
                                                 .connections = SETUP_CONNECTIONS,
                                                 .requests = requests});
    if (tally.failed > 0)
        fail("%" G_GUINT64_FORMAT " operations of the set-up were not applied", tally.failed);
}

static void shuffle(struct subscriber *subscribers, unsigned count)
{
    for (; count > 1; count--) {
        struct subscriber *chosen = &subscribers[random_below(count)];
        struct subscriber last = subscribers[count - 1];
        subscribers[count - 1] = *chosen;
        *chosen = last;
    }
}

struct world *world_create(unsigned subscribers)
{
    struct world *world = g_new0(struct world, 1);
    world->subscribers_per_station = subscribers / STATIONS;
    for (unsigned i = 0; i < STATIONS; i++) {
        create_station(&world->stations[i]);
        world->stations[i].subscribers = g_new0(struct subscriber, world->subscribers_per_station);
    }
    apply_all(world, compose_tariff, STATIONS);
    apply_all(world, compose_subscribers, subscribers / UPLOAD_SIZE);
    for (unsigned i = 0; i < STATIONS; i++)
        shuffle(world->stations[i].subscribers, world->subscribers_per_station);
    return world;
}

void world_free(struct world *world)
{
    for (unsigned i = 0; i < STATIONS; i++) {
        struct station *station = &world->stations[i];
        g_free(station->id);
        g_free(station->manager_token);
        for (unsigned j = 0; j < COLLECTORS; j++)
            g_free(station->collector_tokens[j]);
        g_free(station->subscribers);
    }
    g_free(world);
}
