#include "support/bulk.h"

#include "support/database.h"

enum {
    LARGEST_UPLOAD = 500,
    METERS_OF_AN_ACCOUNT = 2000
};

void upload_all(const struct member *as, const struct request *requests, size_t count)
{
    for (size_t sent = 0; sent < count; sent += LARGEST_UPLOAD) {
        size_t size = MIN(count - sent, LARGEST_UPLOAD);
        const struct answer *upload = assert_status(
            ask(with_header(upload_of(as, requests + sent, size), "Prefer: wait=60")), 200);
        for (size_t i = 0; i < size; i++)
            assert_status(result_of(upload, i), 201);
    }
}

static struct request under_new_key(struct request request)
{
    request.key = new_key();
    GString *body = g_string_new(request.body);
    g_string_replace(body, "#", request.key, 0);
    request.body = keep(g_string_free(body, FALSE), g_free);
    return request;
}

const struct request *given_many(struct request request, size_t count)
{
    struct request *requests = keep_new(struct request, count);
    for (size_t i = 0; i < count; i++)
        requests[i] = under_new_key(request);
    upload_all(request.as, requests, count);
    return requests;
}

const struct request *given_meters(const struct station *station, const char *subscriber,
                                   size_t count)
{
    struct request *meters = keep_new(struct request, count);
    for (size_t made = 0; made < count; made += METERS_OF_AN_ACCOUNT) {
        size_t size = MIN(count - made, METERS_OF_AN_ACCOUNT);
        const char *owner = made == 0 ? subscriber : given_subscriber(station, 0);
        struct request meter =
            prepare(station->collector, "/v1/meters",
                    "{'subscriber_id':'%s','serial':'#','initial_reading':0}", owner);
        memcpy(meters + made, given_many(meter, size), size * sizeof *meters);
        if (made > 0)
            sql("UPDATE meters SET subscriber_id = '%s' WHERE station = %d AND subscriber_id = "
                "'%s'",
                subscriber, station->number, owner);
    }
    return meters;
}

void given_readings(const struct station *station, const struct request *meters, size_t count,
                    int reading)
{
    struct request *readings = keep_new(struct request, count);
    for (size_t i = 0; i < count; i++)
        readings[i] = reading_of(station, meters[i].key, reading);
    upload_all(station->collector, readings, count);
}
