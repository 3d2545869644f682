/* Finding programs: the user's, and rdmaspec's own. The caller frees each path. */
#ifndef RDMASPEC_BASE_PROGRAM_H
#define RDMASPEC_BASE_PROGRAM_H

#define RDMASPEC_VERSION "0.1.0"

/* Looks along `search_path`, or $PATH if that is NULL, as a shell would. NULL if not found. */
char *find_program(const char *name, const char *search_path);

/* The absolute path of the running program. */
char *own_path(void);

/* A file of rdmaspec's libexec folder, whether built or installed. NULL if it is not there. */
char *libexec_path(const char *name);

#endif
