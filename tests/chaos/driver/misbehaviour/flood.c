#include "flood.h"

#include "../layout.h"
#include "../waiting.h"

#include <stdatomic.h>

struct flood {
    struct flood_plan plan;
    const char *authorization;
    int port;
    unsigned path_count;
    GPtrArray *threads;
    atomic_uint started, paths_read; /* the second has a bit for each */
    atomic_int answers;
    atomic_bool stopping;
};

static void *repeat_request(void *pointer)
{
    struct flood *flood = pointer;
    unsigned choice = flood->started++ % flood->path_count;
    const char *path = flood->plan.paths[choice];
    const char *const headers[] = {flood->authorization, flood->plan.header, NULL};
    g_autoptr(Web) web = web_new();
    web_set_patient(web, true);
    for (; !flood->stopping; pause_s(flood->plan.rest_s)) {
        int status = web_ask(web, flood->port, path, headers, flood->plan.body);
        if (status != 0 && status != 200 && status != 429 && status != 503)
            give_up("%s was answered %d: %.300s", path, status, web->body->str);
        flood->answers += status != 0;
        if (status == 200)
            flood->paths_read |= 1U << choice;
    }
    return NULL;
}

struct flood *flood_start(const struct client *client, struct flood_plan plan)
{
    struct flood *flood = g_new(struct flood, 1);
    *flood =
        (struct flood){.plan = plan,
                       .authorization = client->authorization,
                       .port = port_at(PORT_API_PROXY, g_rand_int_range(client->luck, 0, COPIES)),
                       .path_count = g_strv_length((char **)plan.paths),
                       .threads = g_ptr_array_new()};
    for (int i = 0; i < plan.phones; i++)
        g_ptr_array_add(flood->threads, g_thread_new("flood", repeat_request, flood));
    return flood;
}

int flood_port(const struct flood *flood)
{
    return flood->port;
}

void flood_await_answers(const struct flood *flood, int count)
{
    AWAIT(flood->answers >= count, "a flood of %s had %d answers", flood->plan.paths[0], count);
}

void flood_await_successes(const struct flood *flood)
{
    for (unsigned i = 0; i < flood->path_count; i++)
        AWAIT(flood->paths_read & 1U << i, "%s was read", flood->plan.paths[i]);
}

void flood_stop(struct flood *flood)
{
    flood->stopping = true;
    for (unsigned i = 0; i < flood->threads->len; i++)
        g_thread_join(flood->threads->pdata[i]);
    g_ptr_array_unref(flood->threads);
    g_free(flood);
}
