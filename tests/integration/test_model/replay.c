#include "replay.h"

#include "api/render.h"
#include "api/request.h"
#include "base/times.h"
#include "batches.h"

static struct id id_from(const char *uuid)
{
    struct id id = NO_ID;
    assert_true(id_parse(uuid, strlen(uuid), &id));
    return id;
}

static ProtobufCBinaryData field_of(struct arena *arena, int number)
{
    struct id id = id_from(uuid_of(number));
    return number == NONE ? (ProtobufCBinaryData){0} : id_field(arena_copy(arena, &id, sizeof id));
}

static const Sanad__Command *command_of(struct arena *arena, const struct replay *replay,
                                        const struct step *step)
{
    const struct setting *setting = &replay->history->model.setting;
    Sanad__Command *command = ARENA_ARRAY(arena, Sanad__Command, 1);
    sanad__command__init(command);
    command->key = field_of(arena, step->key);
    command->member_id = field_of(arena, step->member);
    command->device_id = field_of(arena, step->device);
    command->arrived_at = step->arrival * SECOND;

    struct complaint complaint;
    struct reader reader = {
        arena, {.currency_digits = setting->digits, .zone = time_zone(setting->zone)}, &complaint};
    if (!request_read(&reader, operation_named(step->operation), id_from(uuid_of(step->target)),
                      on_the_wire(step->body, setting, replay->station->id), command))
        story_fail("SANAD_TEST_SEED=%u: %s: %s", replay->history->seed, step->operation,
                   (char *)keep(complaint_detail(&complaint, LANGUAGE_ENGLISH), g_free));
    return command;
}

const struct replay *replay_in_batches(const struct history *history, int least, int most)
{
    const struct setting *setting = &history->model.setting;
    struct replay *replay = keep_new(struct replay, 1);
    replay->history = history;
    replay->station = new_station_with(text("--currency %s --timezone %s --cycle %s --country YE",
                                            setting->currency, setting->zone, setting->cycle));
    struct run *run = keep_new(struct run, 1);
    *run = (struct run){replay->station->number, id_from(replay->station->id), STALL_NONE};

    struct arena *arena = keep(arena_new(4096), (GDestroyNotify)arena_unref);
    struct task **tasks = keep_new(struct task *, MOST_STEPS);
    for (int i = 1; i <= history->last; i++) {
        const struct step *step = &history->steps[i];
        replay->tasks[i] = (struct task){command_of(arena, replay, step),
                                         .by_operator = step->member == NONE, .run = run};
        tasks[i - 1] = &replay->tasks[i];
    }
    apply_in_batches(tasks, (struct batching){history->seed, least, most}, arena);
    return replay;
}

json_t *answer_to(const struct replay *replay, int step)
{
    const struct task *task = &replay->tasks[step];
    g_autoptr(Arena) arena = arena_new(1024);
    g_autoptr(GString) rendered = g_string_new("{");
    render_fields(rendered,
                  arena_unpack(arena, operation_of_kind(task->command->body_case)->answer,
                               task->outcome.answer),
                  (struct style){replay->history->model.setting.digits, ABSENT_AS_NULL});
    struct answer answer = {0};
    answer_set_body(&answer, text("%s}", rendered->str));
    return answer.json;
}
