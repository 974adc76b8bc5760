#include "ingress/commands/cache.h"
#include "unit.h"

static const struct outcome applied = {.status = 201, .stored = true};

static struct identity request(uint8_t key)
{
    return (struct identity){
        .key.bytes = {key}, .member_id.bytes = {1}, .fingerprint.bytes = {2}, .station = 3};
}

static bool remembers(const struct cache *cache, struct identity identity)
{
    return cache_find(cache, &identity) != NULL;
}

static void remember(struct cache *cache, struct identity identity, struct outcome outcome)
{
    cache_keep(cache, &identity, &outcome);
}

static void it_gives_back_its_own_copy_as_a_replay(void **state G_GNUC_UNUSED)
{
    struct cache *cache = cache_new(1);
    struct identity identity = request(1);
    char code[] = "INVOICE_VOID";
    uint8_t answer[] = {8, 42};
    remember(cache, identity, (struct outcome){409, code, {sizeof answer, answer}, .stored = true});
    code[0] = 'x';
    answer[1] = 0;

    const struct outcome *found = cache_find(cache, &identity);

    assert_true(found->status == 409 && found->stored && found->replayed);
    assert_string_equal(found->code, "INVOICE_VOID");
    assert_true(found->answer.len == 2 && found->answer.data[1] == 42);
    cache_free(cache);
}

static void every_part_of_the_identity_must_match(void **state G_GNUC_UNUSED)
{
    struct cache *cache = cache_new(1);
    remember(cache, request(1), applied);
    struct identity others[] = {request(1), request(1), request(1), request(1)};
    others[0].key.bytes[ID_BYTES - 1]++;
    others[1].member_id.bytes[ID_BYTES - 1]++;
    others[2].fingerprint.bytes[DIGEST_BYTES - 1]++;
    others[3].station++;

    assert_true(remembers(cache, request(1)));
    EACH_OF (others, i)
        check(!remembers(cache, others[i]), "part %zu", i);
    cache_free(cache);
}

static void it_forgets_the_oldest_and_a_repeat_takes_no_room(void **state G_GNUC_UNUSED)
{
    for (uint8_t most = 1; most <= 3; most++) {
        struct cache *cache = cache_new(most);
        for (uint8_t newest = 1; newest <= 8; newest++) {
            remember(cache, request(newest), applied);
            remember(cache, request(newest), applied);
            for (uint8_t key = 1; key <= newest; key++)
                assert_int_equal(remembers(cache, request(key)), newest - key < most);
        }
        cache_free(cache);
    }
}

static void large_outcomes_are_bounded_by_their_bytes(void **state G_GNUC_UNUSED)
{
    static uint8_t answer[2 * 1024 * 1024];
    struct cache *cache = cache_new(100); /* which has 1 MiB */
    for (uint8_t key = 1; key <= 50; key++)
        remember(cache, request(key), (struct outcome){201, .answer = {100000, answer}});
    remember(cache, request(51), (struct outcome){201, .answer = {sizeof answer, answer}});

    for (uint8_t key = 1; key <= 51; key++)
        assert_int_equal(remembers(cache, request(key)), key > 40 && key <= 50);
    cache_free(cache);
}

TESTS(RUN(large_outcomes_are_bounded_by_their_bytes), RUN(it_gives_back_its_own_copy_as_a_replay),
      RUN(every_part_of_the_identity_must_match),
      RUN(it_forgets_the_oldest_and_a_repeat_takes_no_room))
