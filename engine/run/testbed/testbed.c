#include "engine/run/testbed/testbed.h"

#include "engine/catalog/options.h"
#include "engine/vm/host/guest.h"

#include <stdlib.h>
#include <string.h>

static bool is_for(const struct peer_option *peer_option, const char *option, const char *peer)
{
    return strcmp(peer_option->option, option) == 0 &&
           (peer_option->peer && peer ? strcmp(peer_option->peer, peer) == 0
                                      : peer_option->peer == peer);
}

bool peer_has_own_option(const struct testbed *testbed, const char *option, const char *peer)
{
    for (size_t i = 0; peer && i < testbed->options->peer_option_count; i++)
        if (is_for(&testbed->options->peer_options[i], option, peer))
            return true;
    return false;
}

struct words peer_option_values(const struct testbed *testbed, const char *option, const char *peer,
                                struct arena *arena)
{
    const char *owner = peer_has_own_option(testbed, option, peer) ? peer : NULL;
    struct words values = {0};

    for (size_t i = 0; i < testbed->options->peer_option_count; i++)
        if (is_for(&testbed->options->peer_options[i], option, owner))
            ARENA_APPEND(arena, values.items, values.count,
                         testbed->options->peer_options[i].value);
    return values;
}

json_object *peer_driver_options(const struct testbed *testbed, const struct catalog *driver,
                                 const char *peer)
{
    json_object *options = json_object_new_object();
    struct arena arena = {0};

    for (size_t i = 0; i < driver->options.member_count; i++) {
        const struct field_def *option = &driver->options.members[i];
        const struct words texts = peer_option_values(testbed, option->name, peer, &arena);

        if (!texts.count)
            continue;
        json_object *value = option->list ? json_object_new_array()
                                          : option_value(option, texts.items[texts.count - 1]);

        for (size_t j = 0; option->list && j < texts.count; j++)
            json_object_array_add(value, option_value(option, texts.items[j]));
        json_object_object_add(options, option->name, value);
    }
    arena_free(&arena);
    return options;
}

struct host *testbed_host(struct testbed *testbed, const char *peer)
{
    for (size_t i = 1; peer && i < testbed->host_count; i++)
        if (strcmp(testbed->hosts[i].peer, peer) == 0)
            return &testbed->hosts[i];
    return &testbed->hosts[0];
}

unsigned int testbed_host_count(struct testbed *testbed, const struct test *test)
{
    unsigned int launched = 0;

    for (size_t i = 0; i < test_peer_count(test); i++)
        launched += testbed_host(testbed, test_peer_name(test, i))->launcher != NULL;
    return launched + (launched < test_peer_count(test));
}

int64_t scaled_time(const struct testbed *testbed, int64_t nanoseconds)
{
    const double scaled = (double)nanoseconds * testbed->options->time_scale;

    return scaled < (double)(INT64_MAX / 4) ? (int64_t)scaled : INT64_MAX / 4;
}

static void add_launcher(struct testbed *testbed, const struct peer_option *peer_option)
{
    const struct words programs =
        peer_option_values(testbed, "remote-program", peer_option->peer, &testbed->arena);
    struct host *host = testbed_host(testbed, peer_option->peer);

    if (!host->peer)
        host = &testbed->hosts[testbed->host_count++];
    host->peer = peer_option->peer;
    host->launcher = peer_option->value;
    host->program = programs.count ? programs.items[programs.count - 1] : NULL;
}

static struct guest *open_guest(const struct run_options *options, char **problem)
{
    struct guest_settings settings = {
        .kernel = options->kernel, .setup = options->guest_setup, .artifacts = options->artifacts};

    for (size_t i = 0; i < options->peer_option_count; i++)
        guest_note_option(&settings, options->peer_options[i].option,
                          options->peer_options[i].value);
    return guest_open(&settings, problem);
}

char *testbed_open(struct testbed *testbed, const struct run_options *options)
{
    char *problem = NULL;

    *testbed = (struct testbed){
        .options = options, .host_count = 1, .mentioned_lock = PTHREAD_MUTEX_INITIALIZER};
    testbed->hosts =
        arena_alloc(&testbed->arena, 1 + options->peer_option_count, sizeof(*testbed->hosts));
    for (size_t i = 0; i < options->peer_option_count; i++)
        if (strcmp(options->peer_options[i].option, "peer") == 0)
            add_launcher(testbed, &options->peer_options[i]);
    testbed->job_slots = arena_alloc(&testbed->arena, options->jobs, sizeof(*testbed->job_slots));
    for (unsigned int i = 0; i < options->jobs; i++) {
        testbed->job_slots[i].testbed = testbed;
        if (options->kernel)
            serial_lock_open_private(&testbed->job_slots[i].serial_lock,
                                     i ? &testbed->job_slots[0].serial_lock : NULL);
        else
            serial_lock_open(&testbed->job_slots[i].serial_lock);
    }
    if (options->kernel)
        testbed->hosts[0].guest = open_guest(options, &problem);
    else if (options->guest_setup)
        problem = xstrdup("--vm-setup needs --vm");
    for (size_t i = 1; i < testbed->host_count; i++)
        testbed->hosts[i].guest = testbed->hosts[0].guest;
    return problem;
}

void testbed_add_banner(struct testbed *testbed, const char *line)
{
    if (*line == ' ' || testbed_first_mention(testbed, line))
        ARENA_APPEND(&testbed->arena, testbed->banners.items, testbed->banners.count,
                     arena_strdup(&testbed->arena, line));
}

bool testbed_first_mention(struct testbed *testbed, const char *key)
{
    pthread_mutex_lock(&testbed->mentioned_lock);
    if (!testbed->mentioned)
        testbed->mentioned = json_object_new_object();
    const bool is_first = !json_object_object_get_ex(testbed->mentioned, key, NULL);

    json_object_object_add(testbed->mentioned, key, NULL);
    pthread_mutex_unlock(&testbed->mentioned_lock);
    return is_first;
}

bool testbed_was_mentioned(struct testbed *testbed, const char *key)
{
    pthread_mutex_lock(&testbed->mentioned_lock);
    const bool was = json_object_object_get_ex(testbed->mentioned, key, NULL);

    pthread_mutex_unlock(&testbed->mentioned_lock);
    return was;
}

void testbed_close(struct testbed *testbed)
{
    testbed_end_agents(testbed);
    for (unsigned int i = 0; i < testbed->options->jobs; i++)
        serial_lock_close(&testbed->job_slots[i].serial_lock);
    for (size_t i = 0; i < testbed->host_count; i++)
        host_free(&testbed->hosts[i]);
    json_object_put(testbed->mentioned);
    arena_free(&testbed->arena);
}
