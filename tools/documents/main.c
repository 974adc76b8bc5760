/* Rewrites the committed files that follow from the code's declarations. Run it with
 * `cmake --build build --target documents`. */
#include "documents/documents.h"

static bool rewrite(const char *root, const struct document *document)
{
    g_autoptr(GString) faults = g_string_new(NULL);
    g_autofree char *text = document->make(root, faults);
    if (text == NULL) {
        g_printerr("%s was not rewritten:\n%s", document->path, faults->str);
        return false;
    }
    g_autofree char *path = g_build_filename(root, document->path, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents(path, text, -1, &error))
        g_printerr("%s\n", error->message);
    return error == NULL;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        g_printerr("Usage: write-documents SOURCE_DIRECTORY\n");
        return 2;
    }
    bool all_written = true;
    for (const struct document *document = documents; document->path != NULL; document++)
        all_written &= rewrite(argv[1], document);
    return all_written ? 0 : 1;
}
