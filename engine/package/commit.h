/* The commit that this program was built from. */
#ifndef RDMASPEC_PACKAGE_COMMIT_H
#define RDMASPEC_PACKAGE_COMMIT_H

/* With "-dirty" if the tree had changes; "unknown" outside a git checkout. */
extern const char source_commit[];

#endif
