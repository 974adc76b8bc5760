#include "ingress/http/headers.h"
#include "unit.h"

#include <event2/http.h>
#include <sys/queue.h>

struct read_headers {
    enum problem problem;
    struct headers headers; /* without its borrowed texts */
    char token[32];
};

/* `lines` is "Name: value\nName: value". */
static struct read_headers read_lines(const char *lines)
{
    struct evkeyvalq list = TAILQ_HEAD_INITIALIZER(list);
    g_auto(GStrv) split = g_strsplit(lines, "\n", -1);
    for (char **line = split; *line != NULL; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, ": ", 2);
        assert_int_equal(evhttp_add_header(&list, parts[0], parts[1]), 0);
    }
    struct read_headers read = {0};
    read.problem = headers_read(&list, &read.headers);
    g_strlcpy(read.token, read.headers.token != NULL ? read.headers.token : "(none)",
              sizeof read.token);
    read.headers.token = read.headers.idempotency_key = NULL;
    evhttp_clear_headers(&list);
    return read;
}

static void doubtful_framing_and_encodings_are_refused(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *lines;
        enum problem problem;
    } cases[] = {
        {"", PROBLEM_NONE},
        {"Content-Length: 14\nAccept: a\nAccept: b", PROBLEM_NONE},
        {"transfer-encoding: Chunked", PROBLEM_NONE},
        {"Content-Encoding: identity", PROBLEM_NONE},
        {"Content-Encoding: gzip", ENCODING_UNSUPPORTED},
        {"Content-Length: +14", HTTP_MALFORMED},
        {"Content-Length: 14\ncontent-length: 14", HTTP_MALFORMED},
        {"Content-Length: 14\nTransfer-Encoding: chunked", HTTP_MALFORMED},
        {"Transfer-Encoding: gzip, chunked", HTTP_MALFORMED},
        {"Content-Length : 14", HTTP_MALFORMED},
        {"Authorization: Bearer a\nAuthorization: Bearer b", HTTP_MALFORMED},
        {"Idempotency-Key: a\nIdempotency-Key: b", HTTP_MALFORMED},
        {"Host: a\nHost: b", HTTP_MALFORMED},
    };
    EACH_OF (cases, i)
        check(read_lines(cases[i].lines).problem == cases[i].problem, "%s", cases[i].lines);
}

static void only_a_bearer_token_counts(void **state G_GNUC_UNUSED)
{
    assert_string_equal(read_lines("Authorization: Bearer aBc").token, "aBc");
    assert_string_equal(read_lines("authorization: BEARER   aBc").token, "aBc");
    assert_string_equal(read_lines("Authorization: Basic aBc").token, "(none)");
    assert_string_equal(read_lines("Authorization: Bearer").token, "(none)");
    assert_string_equal(read_lines("").token, "(none)");
}

static void the_language_is_the_one_rated_higher_or_named_first(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *lines;
        enum language language;
    } cases[] = {
        {"", LANGUAGE_ENGLISH},
        {"Accept-Language: ar", LANGUAGE_ARABIC},
        {"Accept-Language: AR-ye, en", LANGUAGE_ARABIC},
        {"Accept-Language: en, ar", LANGUAGE_ENGLISH},
        {"Accept-Language: fr, en;q=0.5, ar;q=0.501", LANGUAGE_ARABIC},
        {"Accept-Language: ar;q=0", LANGUAGE_ENGLISH},
        {"Accept-Language: arn", LANGUAGE_ENGLISH},
        {"Accept-Language: *,,a", LANGUAGE_ENGLISH},
    };
    EACH_OF (cases, i)
        check(read_lines(cases[i].lines).headers.language == cases[i].language, "%s",
              cases[i].lines);
}

static void preferences_that_are_not_understood_are_ignored(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *lines;
        bool respond_async;
        int wait_s;
    } cases[] = {
        {"", false, -1},
        {"Prefer: Respond-Async", true, -1},
        {"Prefer: wait=0", false, 0},
        {"Prefer: return=minimal, wait = \"5\";x=y, respond-async", true, 5},
        {"Prefer: wait=3\nPrefer: respond-async, wait=9", true, 3},
        {"Prefer: wait=2147483648", false, INT32_MAX},
        {"Prefer: wait=-1,wait=soon,wait,,", false, -1},
    };
    EACH_OF (cases, i) {
        struct headers headers = read_lines(cases[i].lines).headers;
        check(headers.respond_async == cases[i].respond_async && headers.wait_s == cases[i].wait_s,
              "%s", cases[i].lines);
    }
}

#define KEY "0189f7a2-5b1c-7def-8abc-0123456789ab"

static void a_key_is_a_uuid_in_any_case_bare_or_quoted(void **state G_GNUC_UNUSED)
{
    static const char *const spellings[] = {KEY, ("\"" KEY "\""),
                                            "0189F7A2-5B1C-7DEF-8ABC-0123456789AB"};
    static const char *const wrong[] = {
        "",
        "\"",
        "\"\"",
        ("\"" KEY),
        (KEY "0"),
        ("{" KEY "}"),
        "0189f7a2-5b1c-7def-8abc-0123456789a",
        "0189f7a2-5b1c-7def-8abc-0123456789ag",
        "0189f7a25b1c7def8abc0123456789ab",
        "00000000-0000-0000-0000-000000000000",
    };
    struct id key;
    EACH_OF (spellings, i) {
        assert_int_equal(key_parse(spellings[i], &key), PROBLEM_NONE);
        assert_string_equal(id_text(key).text, KEY);
    }
    EACH_OF (wrong, i)
        check(key_parse(wrong[i], &key) == IDEMPOTENCY_KEY_INVALID, "%s", wrong[i]);
    assert_int_equal(key_parse(NULL, &key), IDEMPOTENCY_KEY_MISSING);
}

TESTS(RUN(doubtful_framing_and_encodings_are_refused), RUN(only_a_bearer_token_counts),
      RUN(the_language_is_the_one_rated_higher_or_named_first),
      RUN(preferences_that_are_not_understood_are_ignored),
      RUN(a_key_is_a_uuid_in_any_case_bare_or_quoted))
