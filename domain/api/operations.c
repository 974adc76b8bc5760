#include "api/operations.h"

#include "api/feature.h"
#include "api/path.h"

static void *index_by_kind(G_GNUC_UNUSED void *unused)
{
    static const struct operation *index[OPERATION_KINDS];
    for (const struct feature *const *feature = features; *feature != NULL; feature++)
        for (const struct operation *each = (*feature)->operations;
             each != NULL && each->name != NULL; each++) {
            g_assert((unsigned)each->kind < OPERATION_KINDS && index[each->kind] == NULL);
            index[each->kind] = each;
        }
    return index;
}

static const struct operation *const *by_kind(void)
{
    static GOnce index = G_ONCE_INIT;
    return g_once(&index, index_by_kind, NULL);
}

const struct operation *operation_of_kind(unsigned kind)
{
    return kind < OPERATION_KINDS ? by_kind()[kind] : NULL;
}

const struct operation *command_operation(const Sanad__Command *command)
{
    static const struct operation unknown = {.name = "unknown"};
    const struct operation *operation = operation_of_kind(command->body_case);
    return operation != NULL ? operation : &unknown;
}

const struct operation *operation_named(const char *name)
{
    const struct operation *const *all = by_kind();
    for (unsigned kind = 0; kind < OPERATION_KINDS; kind++)
        if (all[kind] != NULL && g_strcmp0(all[kind]->name, name) == 0)
            return all[kind];
    return NULL;
}

const struct operation *operation_at(const char *path, struct id *path_id)
{
    const struct operation *const *all = by_kind();
    for (unsigned kind = 0; kind < OPERATION_KINDS; kind++)
        if (all[kind] != NULL && all[kind]->path != NULL &&
            path_match(all[kind]->path, path, path_id))
            return all[kind];
    return NULL;
}

const ProtobufCMessageDescriptor *operation_request(const struct operation *operation)
{
    return protobuf_c_message_descriptor_get_field(&sanad__command__descriptor, operation->kind)
        ->descriptor;
}

/* Every member of the body's union is a pointer to a message, so any of them stands for all. */
ProtobufCMessage *command_body(const Sanad__Command *command)
{
    return (ProtobufCMessage *)command->take_payment;
}

void command_set_body(Sanad__Command *command, const struct operation *operation,
                      ProtobufCMessage *body)
{
    command->body_case = operation->kind;
    command->take_payment = (Sanad__TakePayment *)body;
}
