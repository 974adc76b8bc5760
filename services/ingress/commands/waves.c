#include "ingress/commands/waves.h"

#include "api/terms.h"
#include "base/arena.h"
#include "base/fields.h"
#include "base/text.h"

enum {
    MOST_USES = 12
};

/* Something that items contend for, with the latest wave of each topic that has used it. As with a
 * lock, those that only share it keep no order among themselves. */
struct resource {
    struct id id;
    size_t used[COMMAND_TOPICS], changed[COMMAND_TOPICS];
};

struct plan {
    struct arena *arena;
    GHashTable *owners;    /* struct owner */
    GHashTable *resources; /* subscribers, keys and unique names */
    struct resource station;
    struct resource names[COMMAND_TOPICS];
};

struct uses {
    struct {
        struct resource *resource;
        bool changes;
    } at[MOST_USES];
    size_t count;
};

static const ProtobufCFieldDescriptor *given(const Sanad__Command *command, const char *name)
{
    const ProtobufCMessage *body = command_body(command);
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(body->descriptor, name);
    return field != NULL && field_is_present(body, field) ? field : NULL;
}

static struct id id_given(const Sanad__Command *command, const char *name)
{
    const ProtobufCFieldDescriptor *field = given(command, name);
    return field == NULL ? NO_ID
                         : id_of(FIELD_VALUE(ProtobufCBinaryData, command_body(command), field));
}

static const struct operation *operation_of(const Sanad__Command *command)
{
    return operation_of_kind(command->body_case);
}

/* What a command acts on, when it does not name the subscriber itself. */
static struct id target_of(const Sanad__Command *command)
{
    if (operation_of(command)->reach == REACH_STATION)
        return NO_ID;
    struct id meter_id = id_given(command, "meter_id");
    return id_is_set(meter_id) ? meter_id : id_given(command, "id");
}

static bool uses_both_topics(const struct wave_item *items, size_t count)
{
    bool used[COMMAND_TOPICS] = {false};
    for (size_t i = 0; i < count; i++)
        if (items[i].command != NULL)
            used[operation_of(items[i].command)->topic] = true;
    return used[TOPIC_BILLING] && used[TOPIC_PAYMENT];
}

GArray *waves_ids_to_look_up(const struct wave_item *items, size_t count)
{
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(struct id));
    bool needed = uses_both_topics(items, count);
    for (size_t i = 0; needed && i < count; i++) {
        struct id target = items[i].command == NULL ? NO_ID : target_of(items[i].command);
        if (id_is_set(target))
            g_array_append_val(ids, target);
    }
    return ids;
}

/* Nil if it cannot be told. What the command creates is noted as that subscriber's too. */
static struct id subscriber_of(struct plan *plan, const Sanad__Command *command)
{
    struct id target = target_of(command);
    const struct owner *known = g_hash_table_lookup(plan->owners, &target);
    struct owner made = {id_of(command->key), id_given(command, "subscriber_id")};
    if (command->body_case == SANAD__COMMAND__BODY_ADD_SUBSCRIBER)
        made.subscriber_id = made.id;
    else if (known != NULL)
        made.subscriber_id = known->subscriber_id;
    if (id_is_set(made.subscriber_id) && !g_hash_table_contains(plan->owners, &made.id))
        g_hash_table_add(plan->owners, arena_copy(plan->arena, &made, sizeof made));
    return made.subscriber_id;
}

static void use(struct uses *uses, struct resource *resource, bool changes)
{
    g_assert(uses->count < MOST_USES);
    uses->at[uses->count].resource = resource;
    uses->at[uses->count++].changes = changes;
}

static void use_id(struct plan *plan, struct uses *uses, struct id id)
{
    if (!id_is_set(id))
        return;
    struct resource *resource = g_hash_table_lookup(plan->resources, &id);
    if (resource == NULL) {
        resource = arena_copy(plan->arena, &(struct resource){.id = id}, sizeof *resource);
        g_hash_table_add(plan->resources, resource);
    }
    use(uses, resource, true);
}

static const char *unique_name_in(const ProtobufCMessage *body,
                                  const ProtobufCFieldDescriptor *field)
{
    if (field->type != PROTOBUF_C_TYPE_STRING || !field_is_present(body, field) ||
        !field_term(field)->unique)
        return NULL;
    return text_or_null(FIELD_VALUE(char *, body, field));
}

/* Two subscribers may want one reference, serial or account number, and the first must get it. */
static void use_names(struct plan *plan, struct uses *uses, const Sanad__Command *command)
{
    const struct operation *operation = operation_of(command);
    const ProtobufCMessage *body = command_body(command);
    bool takes_name = false;
    for (unsigned i = 0; i < body->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &body->descriptor->fields[i];
        const char *name = unique_name_in(body, field);
        if (name != NULL)
            use_id(plan, uses, text_digest(field->name, name));
        takes_name |= name != NULL;
    }
    if (takes_name || operation->reach == REACH_NAMES)
        use(uses, &plan->names[operation->topic], operation->reach == REACH_NAMES);
}

static struct uses uses_of(struct plan *plan, const Sanad__Command *command)
{
    struct uses uses = {0};
    struct id subscriber_id = subscriber_of(plan, command);
    use(&uses, &plan->station,
        operation_of(command)->reach == REACH_STATION || !id_is_set(subscriber_id));
    use_id(plan, &uses, subscriber_id);
    use_id(plan, &uses, id_of(command->key));
    use_id(plan, &uses, id_given(command, "replaces"));
    use_names(plan, &uses, command);
    return uses;
}

/* On its own topic an item may share the wave of those before it, since a record keeps its order.
 */
static size_t place(const struct uses *uses, enum topic topic)
{
    enum topic other = topic == TOPIC_BILLING ? TOPIC_PAYMENT : TOPIC_BILLING;
    size_t wave = 1;
    for (size_t i = 0; i < uses->count; i++) {
        const struct resource *resource = uses->at[i].resource;
        const size_t *before = uses->at[i].changes ? resource->used : resource->changed;
        wave = MAX(wave, MAX(before[topic], before[other] + 1));
    }
    for (size_t i = 0; i < uses->count; i++) {
        struct resource *resource = uses->at[i].resource;
        resource->used[topic] = MAX(resource->used[topic], wave);
        if (uses->at[i].changes)
            resource->changed[topic] = wave;
    }
    return wave;
}

void waves_plan(struct wave_item *items, size_t count, const struct owner *owners,
                size_t owner_count)
{
    for (size_t i = 0; i < count; i++)
        items[i].wave = items[i].command != NULL;
    if (!uses_both_topics(items, count))
        return;

    g_autoptr(Arena) arena = arena_new(count * sizeof(struct resource) * 2);
    g_autoptr(GHashTable) known = g_hash_table_new(id_hash, id_matches);
    g_autoptr(GHashTable) resources = g_hash_table_new(id_hash, id_matches);
    struct plan plan = {.arena = arena, .owners = known, .resources = resources};
    for (size_t i = 0; i < owner_count; i++)
        if (id_is_set(owners[i].subscriber_id))
            g_hash_table_add(known, (void *)&owners[i]);
    for (size_t i = 0; i < count; i++)
        if (items[i].command != NULL) {
            struct uses uses = uses_of(&plan, items[i].command);
            items[i].wave = place(&uses, operation_of(items[i].command)->topic);
        }
}
