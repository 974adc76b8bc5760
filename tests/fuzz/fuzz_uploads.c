/* Request bodies, as the items of an upload, which may not parse whole. */
#include "commands.h"

#include "api/request.h"
#include "ingress/commands/bad_items.h"
#include "ingress/commands/waves.h"

/* The review queue shows a request so that a person can send it again. */
static void check_rendering_reads_back(struct input *input, const Sanad__Command *command,
                                       json_t *item)
{
    int digits = input->reader.conventions.currency_digits;
    const char *shown = rendered(input->arena, command_body(command), digits);
    if (strstr(shown, "(hidden)") != NULL)
        return;
    json_t *body = json_loads(shown, 0, NULL);
    json_object_del(body, "id"); /* which is in the path */
    json_object_set_new(item, "body", body);
    const Sanad__Command *again = command_of_item(&input->reader, item);
    HOLDS(again != NULL);
    HOLDS(g_str_equal(rendered(input->arena, command_body(again), digits), shown));
}

static void check_waves(struct wave_item *items, size_t count)
{
    g_array_unref(waves_ids_to_look_up(items, count));
    waves_plan(items, count, NULL, 0);
    size_t latest = 0;
    for (size_t i = 0; i < count; i++) {
        HOLDS((items[i].wave == 0) == (items[i].command == NULL));
        HOLDS(items[i].wave <= latest + 1); /* an empty wave would end the upload */
        latest = MAX(latest, items[i].wave);
    }
}

void fuzz(struct input *input)
{
    const struct complaint *unreadable[MOST_OPERATIONS] = {NULL};
    g_autoptr(json_t) upload = request_parse(input->bytes, input->size, input->reader.complaint);
    if (upload == NULL) {
        check_complaint(input->reader.complaint);
        upload = parse_around_bad_items(input->arena, input->bytes, input->size, unreadable);
    }
    const json_t *items = json_object_get(upload, "operations");
    size_t count = MIN(json_array_size(items), MOST_OPERATIONS);
    struct wave_item plan[MOST_OPERATIONS] = {0};
    for (size_t i = 0; i < count; i++) {
        if (unreadable[i] != NULL) {
            check_complaint(unreadable[i]);
            continue;
        }
        Sanad__Command *command = command_of_item(&input->reader, json_array_get(items, i));
        plan[i].command = command;
        if (command != NULL) {
            check_command_travels(input->arena, command);
            check_rendering_reads_back(input, command, json_array_get(items, i));
        }
    }
    check_waves(plan, count);
}
