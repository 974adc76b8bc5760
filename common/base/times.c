#include "base/times.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

struct time_text time_text(int64_t instant)
{
    int64_t fraction = (instant % SECOND + SECOND) % SECOND;
    time_t seconds = (instant - fraction) / SECOND;
    struct tm utc;
    gmtime_r(&seconds, &utc);

    struct time_text out;
    size_t used = strftime(out.text, sizeof out.text, "%4Y-%m-%dT%TZ", &utc);
    if (fraction != 0)
        (void)snprintf(out.text + used - 1, sizeof out.text - used, ".%06dZ", (int)fraction);
    return out;
}

bool time_is_date(const char *text)
{
    return strlen(text) == strlen("2026-10-18");
}

bool time_parse(const char *text, GTimeZone *zone, int64_t *instant)
{
    /* GLib also reads ISO 8601's week dates and short forms, which are too easily a slip. */
    if (strlen(text) < strlen("2026-10-18") || text[4] != '-' || text[7] != '-')
        return false;
    bool date = time_is_date(text);
    g_autofree char *full = date ? g_strconcat(text, "T00:00:00", NULL) : g_ascii_strup(text, -1);
    g_autoptr(GDateTime) local = g_date_time_new_from_iso8601(full, date ? zone : NULL);
    if (local == NULL)
        return false;
    *instant = g_date_time_to_unix(local) * SECOND + g_date_time_get_microsecond(local);
    *instant = CLAMP(*instant, FIRST_INSTANT, LAST_INSTANT); /* an offset can overstep them */
    return true;
}

GTimeZone *time_zone(const char *name)
{
    static GMutex lock;
    static GHashTable *zones;

    g_mutex_lock(&lock);
    if (zones == NULL)
        zones = g_hash_table_new(g_str_hash, g_str_equal);
    GTimeZone *zone = g_hash_table_lookup(zones, name);
    if (zone == NULL) {
        zone = g_time_zone_new_identifier(name);
        if (zone != NULL)
            g_hash_table_insert(zones, g_strdup(name), zone);
    }
    g_mutex_unlock(&lock);
    return zone;
}

struct day day_of(int64_t instant, GTimeZone *zone)
{
    int64_t utc = instant / SECOND;
    int interval = g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, utc);
    time_t local = utc + g_time_zone_get_offset(zone, interval);
    struct tm fields;
    gmtime_r(&local, &fields);
    return (struct day){fields.tm_year + 1900, fields.tm_mon + 1, fields.tm_mday};
}
