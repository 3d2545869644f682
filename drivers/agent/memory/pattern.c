/*
 * Word i of a pattern is a scramble of origin + i * STEP, in little-endian order. STEP is odd, so
 * that counter never repeats, and the number picks the origin. It takes no multiplication for
 * each word, which AVX2 lacks at this width, so filling runs at the speed of the cache.
 */
#include "drivers/agent/memory/pattern.h"

#include <endian.h>
#include <string.h>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#define STEP UINT64_C(0x9e3779b97f4a7c15)
#define LOW_SEVEN_BITS UINT64_C(0x7f7f7f7f7f7f7f7f)

enum {
    WORD = sizeof(uint64_t),
    FOLD = 29,
};

/* One way to handle whole words. */
struct kernel {
    void (*fill)(unsigned char *bytes, size_t words, uint64_t counter);
    bool (*matches)(const unsigned char *bytes, size_t words, uint64_t counter);
};

/* A bijection, so no two numbers share an origin. */
static uint64_t origin_of(uint64_t number)
{
    uint64_t mixed = (number + 1) * UINT64_C(0xd6e8feb86659fd93);
    mixed = (mixed ^ mixed >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return mixed ^ mixed >> 32;
}

static uint64_t counter_at(uint64_t number, uint64_t start)
{
    return origin_of(number) + start / WORD * STEP;
}

/* The counter's low bytes have short periods, so its high bits are folded in. 0 becomes 1. */
static uint64_t word_of(uint64_t counter)
{
    const uint64_t word = counter ^ counter >> FOLD;
    const uint64_t zero_bytes =
        ~(((word & LOW_SEVEN_BITS) + LOW_SEVEN_BITS) | word | LOW_SEVEN_BITS);
    return htole64(word | zero_bytes >> 7);
}

static void fill_words(unsigned char *bytes, size_t words, uint64_t counter)
{
    for (size_t i = 0; i < words; i++, counter += STEP) {
        const uint64_t word = word_of(counter);
        memcpy(bytes + i * WORD, &word, WORD);
    }
}

static bool words_match(const unsigned char *bytes, size_t words, uint64_t counter)
{
    uint64_t differences = 0;
    for (size_t i = 0; i < words; i++, counter += STEP) {
        uint64_t word;
        memcpy(&word, bytes + i * WORD, WORD);
        differences |= word ^ word_of(counter);
    }
    return differences == 0;
}

static const struct kernel portable = {fill_words, words_match};

#if defined(__x86_64__)

/* A vector that is built lane by lane goes through the stack, which stalls a short message. */
static const uint64_t lane_steps[] = {0,        STEP,     2 * STEP, 3 * STEP,
                                      4 * STEP, 5 * STEP, 6 * STEP, 7 * STEP};

/* A kernel for vectors of so many bits. `least_byte` raises each zero byte to 1. */
#define VECTOR_KERNEL(name, features, bits, least_byte)                                            \
    typedef uint64_t name##_words __attribute__((vector_size((bits) / 8), aligned(1), may_alias)); \
    enum {                                                                                         \
        name##_lanes = (bits) / 64                                                                 \
    };                                                                                             \
                                                                                                   \
    __attribute__((target(features))) static name##_words name##_counters(uint64_t counter)        \
    {                                                                                              \
        return *(const name##_words *)lane_steps + counter;                                        \
    }                                                                                              \
                                                                                                   \
    __attribute__((target(features))) static inline name##_words name##_of(name##_words counters)  \
    {                                                                                              \
        return (name##_words)least_byte((__m##bits##i)(counters ^ counters >> FOLD));              \
    }                                                                                              \
                                                                                                   \
    __attribute__((target(features))) static void name##_fill(unsigned char *bytes, size_t words,  \
                                                              uint64_t counter)                    \
    {                                                                                              \
        const size_t whole = words - words % name##_lanes;                                         \
        name##_words counters = name##_counters(counter);                                          \
        _Pragma("GCC unroll 4") for (size_t i = 0; i < whole; i += name##_lanes)                   \
        {                                                                                          \
            *(name##_words *)(bytes + i * WORD) = name##_of(counters);                             \
            counters += name##_lanes * STEP;                                                       \
        }                                                                                          \
        fill_words(bytes + whole * WORD, words - whole, counter + whole * STEP);                   \
    }                                                                                              \
                                                                                                   \
    __attribute__((target(features))) static bool name##_match(const unsigned char *bytes,         \
                                                               size_t words, uint64_t counter)     \
    {                                                                                              \
        const size_t whole = words - words % name##_lanes;                                         \
        name##_words counters = name##_counters(counter), differences = {0};                       \
        uint64_t any = 0;                                                                          \
        _Pragma("GCC unroll 4") for (size_t i = 0; i < whole; i += name##_lanes)                   \
        {                                                                                          \
            differences |= *(const name##_words *)(bytes + i * WORD) ^ name##_of(counters);        \
            counters += name##_lanes * STEP;                                                       \
        }                                                                                          \
        for (int lane = 0; lane < name##_lanes; lane++)                                            \
            any |= differences[lane];                                                              \
        return !any && words_match(bytes + whole * WORD, words - whole, counter + whole * STEP);   \
    }                                                                                              \
                                                                                                   \
    static const struct kernel name = {name##_fill, name##_match}

#define AVX2_LEAST_BYTE(words) _mm256_max_epu8(words, _mm256_set1_epi8(1))
#define AVX512_LEAST_BYTE(words) _mm512_max_epu8(words, _mm512_set1_epi8(1))

VECTOR_KERNEL(avx2, "avx2", 256, AVX2_LEAST_BYTE);
VECTOR_KERNEL(avx512, "avx512bw", 512, AVX512_LEAST_BYTE);

static const struct kernel *fastest(void)
{
    return __builtin_cpu_supports("avx512bw") ? &avx512
           : __builtin_cpu_supports("avx2")   ? &avx2
                                              : &portable;
}

#else

static const struct kernel *fastest(void)
{
    return &portable;
}

#endif

/* A range of a pattern: the end of one word, whole words, and the beginning of another. */
struct span {
    size_t head;
    size_t words;
    size_t tail;
    uint64_t counter; /* of the first whole word */
    unsigned char head_bytes[WORD];
    unsigned char tail_bytes[WORD];
};

static struct span span_of(size_t length, uint64_t number, uint64_t start)
{
    struct span span = {.counter = counter_at(number, start)};
    const size_t skipped = start % WORD;
    if (skipped) {
        unsigned char word[WORD];
        fill_words(word, 1, span.counter);
        span.head = length < WORD - skipped ? length : WORD - skipped;
        memcpy(span.head_bytes, word + skipped, span.head);
        span.counter += STEP;
    }
    span.words = (length - span.head) / WORD;
    span.tail = (length - span.head) % WORD;
    fill_words(span.tail_bytes, 1, span.counter + span.words * STEP);
    return span;
}

static void fill_with(const struct kernel *kernel, unsigned char *bytes, size_t length,
                      uint64_t number, uint64_t start)
{
    if ((start | length) % WORD == 0) {
        kernel->fill(bytes, length / WORD, counter_at(number, start));
        return;
    }
    const struct span span = span_of(length, number, start);
    memcpy(bytes, span.head_bytes, span.head);
    kernel->fill(bytes + span.head, span.words, span.counter);
    memcpy(bytes + length - span.tail, span.tail_bytes, span.tail);
}

static bool matches_with(const struct kernel *kernel, const unsigned char *bytes, size_t length,
                         uint64_t number, uint64_t start)
{
    if ((start | length) % WORD == 0)
        return kernel->matches(bytes, length / WORD, counter_at(number, start));
    const struct span span = span_of(length, number, start);
    return memcmp(bytes, span.head_bytes, span.head) == 0 &&
           memcmp(bytes + length - span.tail, span.tail_bytes, span.tail) == 0 &&
           kernel->matches(bytes + span.head, span.words, span.counter);
}

void pattern_fill(void *bytes, size_t length, uint64_t number, uint64_t start)
{
    fill_with(fastest(), bytes, length, number, start);
}

bool pattern_matches(const void *bytes, size_t length, uint64_t number, uint64_t start)
{
    return matches_with(fastest(), bytes, length, number, start);
}

void pattern_fill_portable(void *bytes, size_t length, uint64_t number, uint64_t start)
{
    fill_with(&portable, bytes, length, number, start);
}

bool pattern_matches_portable(const void *bytes, size_t length, uint64_t number, uint64_t start)
{
    return matches_with(&portable, bytes, length, number, start);
}

bool pattern_is_vectorised(void)
{
    return fastest() != &portable;
}
