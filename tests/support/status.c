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
