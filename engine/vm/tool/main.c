/* rdmaspec-guest: one command in the guest of --vm. With --link it is a launcher for --peer. */
#include "engine/base/arena.h"
#include "engine/base/clock.h"
#include "engine/base/lines.h"
#include "engine/vm/host/guest.h"

#include <getopt.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define STATUS_FILE "/dev/rdmaspec-status"

enum {
    EXIT_USAGE = 2,
    EXIT_GUEST_FAILED = 125,
};

static const char usage[] =
    "usage: rdmaspec-guest [--kernel KERNEL] [--siw] [--setup SCRIPT]\n"
    "                      [--link SOCKET --to SOCKET --address IP[,IP...]] COMMAND...\n";

struct options {
    struct guest_settings settings;
    struct guest_link link;
    char **command;
};

static bool parse_options(int argc, char **argv, struct options *options)
{
    static const struct option known[] = {{"kernel", required_argument, NULL, 0},
                                          {"link", required_argument, NULL, 0},
                                          {"to", required_argument, NULL, 0},
                                          {"address", required_argument, NULL, 0},
                                          {"setup", required_argument, NULL, 0},
                                          {"siw", no_argument, NULL, 's'},
                                          {0}};
    struct guest_settings *settings = &options->settings;
    struct guest_link *link = &options->link;
    const char **values[] = {&settings->kernel, &link->own_socket, &link->other_socket,
                             &link->addresses, &settings->setup};
    int index;

    for (int found; (found = getopt_long(argc, argv, "+", known, &index)) != -1;) {
        if (found == 's')
            settings->siw = true;
        else if (found == 0)
            *values[index] = optarg;
        else
            return false;
    }
    settings->link = link->addresses ? link : NULL;
    options->command = argv + optind;
    return optind < argc && !link->own_socket == !link->other_socket &&
           !link->own_socket == !link->addresses;
}

static void copy(int from, int to)
{
    char chunk[32 * 1024];
    ssize_t length;

    while ((length = read(from, chunk, sizeof(chunk))) > 0 && write_all(to, chunk, length))
        continue;
}

static void *send_input(void *stream)
{
    copy(STDIN_FILENO, (int)(intptr_t)stream);
    shutdown((int)(intptr_t)stream, SHUT_WR);
    return NULL;
}

static void converse(int stream)
{
    pthread_t sender;
    const bool sending = pthread_create(&sender, NULL, send_input, (void *)(intptr_t)stream) == 0;

    copy(stream, STDOUT_FILENO);
    if (sending) {
        pthread_cancel(sender);
        pthread_join(sender, NULL);
    }
    close(stream);
}

static const char **recording_status(struct arena *arena, char **command)
{
    const char **argv = NULL;
    size_t count = 0;

    ARENA_APPEND(arena, argv, count, "/bin/sh");
    ARENA_APPEND(arena, argv, count, "-c");
    ARENA_APPEND(arena, argv, count, "(exec \"$@\") 2>&1; echo $? >" STATUS_FILE);
    ARENA_APPEND(arena, argv, count, "rdmaspec-guest");
    for (; *command; command++)
        ARENA_APPEND(arena, argv, count, *command);
    ARENA_APPEND(arena, argv, count, NULL);
    return argv;
}

static int fetch_status(struct guest *guest, char **problem)
{
    const int stream =
        guest_run(guest, (const char *[]){"/bin/cat", STATUS_FILE, NULL}, -1, problem);
    char text[8] = "";

    if (stream < 0)
        return EXIT_GUEST_FAILED;
    const ssize_t length = recv(stream, text, sizeof(text) - 1, MSG_WAITALL);

    close(stream);
    return length > 0 ? (int)strtol(text, NULL, 10) : EXIT_GUEST_FAILED;
}

static int run(struct guest *guest, char **command, char **problem)
{
    struct arena arena = {0};
    const int stream = guest_run(guest, recording_status(&arena, command), -1, problem);

    arena_free(&arena);
    if (stream < 0)
        return EXIT_GUEST_FAILED;
    converse(stream);
    *problem = guest_autopsy(guest);
    return *problem ? EXIT_GUEST_FAILED : fetch_status(guest, problem);
}

int main(int argc, char **argv)
{
    struct options options = {.settings.kernel = ""};
    char *problem = NULL;
    int status = EXIT_GUEST_FAILED;

    if (!parse_options(argc, argv, &options)) {
        fputs(usage, stderr);
        return EXIT_USAGE;
    }
    signal(SIGPIPE, SIG_IGN);
    clock_discount_stalls(10 * NS_PER_MS);
    struct guest *guest = guest_open(&options.settings, &problem);

    if (guest) {
        status = run(guest, options.command, &problem);
        guest_close(guest);
    }
    if (problem)
        fprintf(stderr, "rdmaspec-guest: %s\n", problem);
    free(problem);
    return status;
}
