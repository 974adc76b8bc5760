#include "support/status.h"

#include "support/stack.h"

const struct answer *fleet_status(const char *settings)
{
    struct answer *status = keep_new(struct answer, 1);
    status->request = text("env %s sanad status --json", settings);
    const struct output *output = run("%s", status->request);
    status->status = output->status;
    answer_set_body(status, output->out);
    if (status->json == NULL)
        story_fail("%s exited with %d\n%s", status->request, output->status, output->err);
    return status;
}

double fleet_figure(const char *path)
{
    const struct answer *status = fleet_status("");
    const json_t *figure = json_at(status->json, text("figures.%s", path));
    if (!json_is_number(figure))
        answer_fail(status, "it has no figure %s", path);
    return json_number_value(figure);
}

json_t *hold_of(const struct station *station)
{
    const json_t *holds = json_at(fleet_status("")->json, "held_stations");
    for (size_t i = 0; i < json_array_size(holds); i++)
        if (g_str_equal(json_field(json_array_get(holds, i), "station_id"), station->id))
            return json_array_get(holds, i);
    return NULL;
}

json_t *await_hold(const struct station *station)
{
    json_t *hold = NULL;
    eventually((hold = hold_of(station)) != NULL);
    return hold;
}

const char *set_aside(const struct station *station, const char *key)
{
    return run_ok("sanad set-aside %s --station %s", key, station->id);
}
