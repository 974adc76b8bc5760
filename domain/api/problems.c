#include "api/problems.h"

static const struct problem_info catalogue[PROBLEM_COUNT] = {
    [PROBLEM_NONE] = {NULL, 201, {"", ""}},
#define PROBLEM(code, status, english, arabic) [code] = {#code, status, {english, arabic}},
#include "all_problems.def"
#undef PROBLEM
};

const struct problem_info *problem_info(enum problem problem)
{
    return &catalogue[problem];
}

enum problem problem_named(const char *code)
{
    for (enum problem problem = 1; code != NULL && problem < PROBLEM_COUNT; problem++)
        if (g_str_equal(catalogue[problem].code, code))
            return problem;
    return PROBLEM_NONE;
}

const char *problem_action(int status, enum problem problem)
{
    if (status == 401)
        return "wait";
    bool passing = status == 408 || status == 429 || (status >= 500 && status != 501);
    return passing || problem == OPERATION_IN_PROGRESS ? "retry" : "stop";
}

/* Cuts between characters, since the text may be a client's. */
static void copy_cut(char *out, size_t size, const char *text)
{
    const char *end = NULL;
    g_strlcpy(out, text == NULL ? "" : text, size);
    g_utf8_validate(out, -1, &end);
    out[end - out] = '\0';
}

bool complain(struct complaint *complaint, enum problem problem, const char *field,
              const char *limit)
{
    complaint->problem = problem;
    copy_cut(complaint->field, sizeof complaint->field, field);
    copy_cut(complaint->limit, sizeof complaint->limit, limit);
    return false;
}

char *complaint_detail(const struct complaint *complaint, enum language language)
{
    GString *detail = g_string_new(catalogue[complaint->problem].detail[language]);
    g_string_replace(detail, "{limit}", complaint->limit, 1);
    g_string_replace(detail, "{field}", complaint->field, 1);
    return g_string_free(detail, FALSE);
}

bool exactly_one(bool has_first, const char *first, bool has_second, const char *second,
                 struct complaint *complaint)
{
    if (has_first && has_second)
        return complain(complaint, FIELD_EXCLUDES_ANOTHER, first, second);
    return has_first || has_second || complain(complaint, FIELD_MISSING, first, NULL);
}
