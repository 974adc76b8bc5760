#include "ingress/http/occupancy.h"

void occupancy_leave(struct occupancy *occupancy, struct occupant *occupant)
{
    if (occupant->link.data == NULL)
        return;
    g_queue_unlink(&occupancy->occupants[occupant->phase], &occupant->link);
    occupancy->bytes[occupant->phase] -= occupant->bytes;
    occupant->link.data = NULL;
}

void occupancy_enter(struct occupancy *occupancy, struct occupant *occupant, enum phase phase,
                     int64_t now)
{
    occupancy_leave(occupancy, occupant);
    *occupant = (struct occupant){phase, now, occupant->bytes, {.data = occupant}};
    g_queue_push_tail_link(&occupancy->occupants[phase], &occupant->link);
    occupancy->bytes[phase] += occupant->bytes;
}

void occupancy_set_bytes(struct occupancy *occupancy, struct occupant *occupant, size_t bytes)
{
    occupancy->bytes[occupant->phase] = occupancy->bytes[occupant->phase] - occupant->bytes + bytes;
    occupant->bytes = bytes;
}

size_t occupancy_bytes(const struct occupancy *occupancy, unsigned phases)
{
    size_t bytes = 0;
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++)
        bytes += phases & 1U << phase ? occupancy->bytes[phase] : 0;
    return bytes;
}

static struct occupant *oldest_of(const struct occupancy *occupancy, unsigned phases,
                                  size_t least_bytes, const struct occupant *spared)
{
    struct occupant *oldest = NULL;
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
        const GList *first = phases & 1U << phase ? occupancy->occupants[phase].head : NULL;
        while (first != NULL &&
               (first->data == spared || ((struct occupant *)first->data)->bytes < least_bytes))
            first = first->next;
        struct occupant *occupant = first == NULL ? NULL : first->data;
        if (occupant != NULL && (oldest == NULL || occupant->since < oldest->since))
            oldest = occupant;
    }
    return oldest;
}

struct occupant *occupancy_oldest(const struct occupancy *occupancy, unsigned phases,
                                  const struct occupant *spared)
{
    return oldest_of(occupancy, phases, 0, spared);
}

struct occupant *occupancy_oldest_large(const struct occupancy *occupancy, unsigned phases,
                                        size_t budget, const struct occupant *spared)
{
    size_t count = 0;
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++)
        count += phases & 1U << phase ? occupancy->occupants[phase].length : 0;
    return oldest_of(occupancy, phases, budget / MAX(count, 1), spared);
}
