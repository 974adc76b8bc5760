/* Stands in for libFuzzer: runs a target once on each seed of a file. A seed is a line, with \n,
 * \r, \t and \\ for those characters; lines that begin with # are comments. */
#include "fuzz.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    g_autofree char *seeds = NULL;
    HOLDS(argc == 2 && g_file_get_contents(argv[1], &seeds, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(g_strchomp(seeds), "\n", -1);
    HOLDS(lines[0] != NULL);
    for (char **line = lines; *line != NULL; line++) {
        if (**line == '#')
            continue;
        (void)fprintf(stderr, "%.100s\n", *line);
        g_autofree char *seed = g_strcompress(*line);
        g_autofree uint8_t *exact = g_memdup2(seed, strlen(seed));
        LLVMFuzzerTestOneInput(exact, strlen(seed));
    }
    return 0;
}
