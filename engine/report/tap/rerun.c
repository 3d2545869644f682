#include "engine/report/tap/rerun.h"

#include "engine/base/escape.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The length of the character that starts the text; 0 if it cannot stand in the command. */
static size_t safe_length(const char *text)
{
    return strchr("'\"\\$`!", *text) ? 0 : printable_length(text);
}

static bool is_safe(const char *word)
{
    for (size_t length; (length = safe_length(word));)
        word += length;
    return !*word;
}

static const char *encoded(const char *word, struct arena *arena)
{
    struct buffer out = {0};

    while (*word) {
        const size_t length = *word == '%' ? 0 : safe_length(word);

        if (length)
            buffer_add(&out, word, length);
        else
            buffer_printf(&out, "%%%02X", (unsigned char)*word);
        word += length ? length : 1;
    }
    return buffer_move(&out, arena);
}

const char *rerun_decode(const char *word, struct arena *arena)
{
    struct buffer out = {0};

    while (*word) {
        const bool is_code =
            *word == '%' && isxdigit((unsigned char)word[1]) && isxdigit((unsigned char)word[2]);

        buffer_putc(&out, is_code ? (char)strtol((const char[]){word[1], word[2], '\0'}, NULL, 16)
                                  : *word);
        word += is_code ? 3 : 1;
    }
    return buffer_move(&out, arena);
}

void rerun_write(struct buffer *command, const char *program, struct words options,
                 const struct test_case *test_case)
{
    const char *path = test_case->entry->spec->path;
    struct arena arena = {0};
    struct words words = {0};
    bool all_safe = true;

    if (test_case->entry->test) {
        words_add(&arena, &words, "--case");
        words_add(&arena, &words, test_case->name);
    }
    for (size_t i = 0; i < options.count; i++)
        words_add(&arena, &words, options.items[i]);
    if (*path == '-')
        words_add(&arena, &words, "--");
    words_add(&arena, &words, path);
    for (size_t i = 0; i < words.count; i++)
        all_safe &= is_safe(words.items[i]);
    buffer_shell_word(command, program);
    buffer_puts(command, all_safe ? " run" : " run --percent-encoded");
    for (size_t i = 0; i < words.count; i++) {
        buffer_putc(command, ' ');
        buffer_shell_word(command, all_safe ? words.items[i] : encoded(words.items[i], &arena));
    }
    arena_free(&arena);
}
