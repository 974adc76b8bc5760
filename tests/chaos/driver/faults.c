#include "faults.h"

#include "brokers.h"
#include "commands.pb-c.h"
#include "database.h"
#include "fleet.h"
#include "network.h"
#include "town.h"
#include "waiting.h"

enum {
    LONGEST_REWIND = 2000, /* records in each partition */
    COMMITS_DROPPED = 10,
    CUTS = 3
};
/* A consumer that is silent for six seconds loses its partitions. */
#define PAST_A_SESSION_S 7.5

struct process *pick_victim(enum service service, GRand *luck)
{
    int copy = service == POSTGRES ? 0
               : service == KAFKA  ? brokers_pick_leader(luck)
                                   : g_rand_int_range(luck, 0, COPIES);
    return fleet_process(service, copy);
}

static void kill_victim(const struct blow *blow)
{
    process_kill(blow->victim);
}

static void kill_a_backend(const struct blow *blow)
{
    process_kill_a_child(blow->victim, blow->luck);
}

static void start_victim(const struct blow *blow)
{
    process_start(blow->victim);
}

static void stop_victim(const struct blow *blow)
{
    process_dismiss(blow->victim);
    process_await_exit(blow->victim);
}

static void freeze_victim(const struct blow *blow)
{
    process_freeze(blow->victim);
}

static void thaw_victim(const struct blow *blow)
{
    process_thaw(blow->victim);
}

static void add_a_worker(const struct blow *blow)
{
    process_start(fleet_process(blow->service, COPIES));
    fleet_await_ready(blow->service);
}

static void remove_that_worker(const struct blow *blow)
{
    stop_victim(&(struct blow){.victim = fleet_process(blow->service, COPIES)});
}

static void cut_connections(const struct blow *blow)
{
    for (int i = 0; i < CUTS; i++) {
        pause_s(i == 0 ? 0 : g_rand_double_range(blow->luck, 0.05, 0.3));
        network_cut(blow->service);
    }
}

static void drop_commits(G_GNUC_UNUSED const struct blow *blow)
{
    network_drop_commits(COMMITS_DROPPED);
}

static void forbid_writes(G_GNUC_UNUSED const struct blow *blow)
{
    database_execute("ALTER SYSTEM SET default_transaction_read_only = on");
    database_execute("SELECT pg_reload_conf()");
    network_cut(POSTGRES); /* so that the reads need new sessions */
    for (int copy = 0; copy < COPIES; copy++)
        town_await_reads(port_at(PORT_API_PROXY, copy));
}

static void allow_writes(G_GNUC_UNUSED const struct blow *blow)
{
    database_execute("ALTER SYSTEM RESET default_transaction_read_only");
    database_execute("SELECT pg_reload_conf()");
}

static void rewind_offsets(const struct blow *blow)
{
    fleet_stop_service(blow->service);
    group_rewind(blow->service, LONGEST_REWIND, blow->luck);
    if (blow->service == PAYMENT)
        group_rewind(NOTICES, LONGEST_REWIND, blow->luck);
}

static void start_service(const struct blow *blow)
{
    fleet_start_service(blow->service);
}

/* Nothing; noise; a sound record of no station; and that record cut short. */
static void spoil_topic_of(enum service group, GRand *luck)
{
    uint8_t bytes[512];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)g_rand_int(luck);
    topic_spoil(group, bytes, 0, luck);
    topic_spoil(group, bytes, sizeof bytes, luck);

    Sanad__Commands record = SANAD__COMMANDS__INIT;
    record.station_id = (ProtobufCBinaryData){16, (uint8_t[16]){0}};
    size_t size = sanad__commands__pack(&record, bytes);
    topic_spoil(group, bytes, size, luck);
    topic_spoil(group, bytes, size / 2, luck);
}

static void feed_broken_records(const struct blow *blow)
{
    spoil_topic_of(blow->service, blow->luck);
    if (blow->service == PAYMENT)
        spoil_topic_of(NOTICES, blow->luck);
}

#define ON(service) (1U << (service))
#define WORKERS (ON(BILLING) | ON(PAYMENT))
#define CONSUMERS (WORKERS | ON(SMS) | ON(GATEWAY))
#define OURS (ON(INGRESS) | ON(WEBHOOK) | CONSUMERS)

const struct fault faults[] = {
    {"kill -9", OURS | ON(KAFKA), kill_victim, start_victim, .outlived = true},
    {"SIGSTOP", OURS | ON(KAFKA), freeze_victim, thaw_victim, .outlived = true, PAST_A_SESSION_S},
    {"kill -9", ON(POSTGRES), .strike = kill_victim, .mend = start_victim},
    {"kill -9 of a backend", ON(POSTGRES), .strike = kill_a_backend},
    {"SIGSTOP for 4 s", ON(POSTGRES), freeze_victim, thaw_victim, .least_s = 4},
    {"read-only for 2 s", ON(POSTGRES), forbid_writes, allow_writes, .least_s = 2},
    {"COMMIT's reply dropped", ON(POSTGRES), .strike = drop_commits},
    {"connections cut", ON(POSTGRES) | ON(KAFKA) | ON(INGRESS), .strike = cut_connections},
    {"graceful restart", OURS, stop_victim, start_victim, .outlived = false},
    {"scaled up", WORKERS, add_a_worker, remove_that_worker, .outlived = true},
    {"scaled down", WORKERS, stop_victim, start_victim, .outlived = true},
    {"offsets rewound", CONSUMERS, rewind_offsets, start_service, .outlived = false},
    {"broken records", CONSUMERS, .strike = feed_broken_records},
};
const size_t fault_count = G_N_ELEMENTS(faults);
