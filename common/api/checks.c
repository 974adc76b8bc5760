#include "api/checks.h"

static bool exactly_one(bool has_first, const char *first, bool has_second, const char *second,
                        struct complaint *complaint)
{
    if (has_first && has_second)
        return complain(complaint, FIELD_EXCLUDES_ANOTHER, first, second);
    return has_first || has_second || complain(complaint, FIELD_MISSING, first, NULL);
}

static bool blocks_climb(const Sanad__SaveTariff *tariff)
{
    int64_t floor = 0;
    for (size_t i = 0; i < tariff->n_blocks; i++) {
        const Sanad__Block *block = tariff->blocks[i];
        bool last = i + 1 == tariff->n_blocks;
        if (last ? block->has_up_to : block->up_to <= floor)
            return false;
        floor = block->up_to;
    }
    return true;
}

bool check_tariff(const Sanad__Command *command, struct complaint *complaint)
{
    const Sanad__SaveTariff *tariff = command->save_tariff;
    if (!exactly_one(tariff->has_price_per_kwh, "price_per_kwh", tariff->n_blocks > 0, "blocks",
                     complaint))
        return false;
    if (!blocks_climb(tariff))
        return complain(complaint, BLOCKS_INVALID, "blocks", NULL);
    if (tariff->has_effective_from && tariff->has_effective_until &&
        tariff->effective_until <= tariff->effective_from)
        return complain(complaint, FIELD_OUT_OF_ORDER, "effective_until", "effective_from");
    return true;
}

bool check_device(const Sanad__Command *command, struct complaint *complaint)
{
    const Sanad__EnrolDevice *device = command->enrol_device;
    return exactly_one(device->has_token, "token", device->has_token_sha256, "token_sha256",
                       complaint);
}
