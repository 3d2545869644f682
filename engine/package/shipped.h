/* The specs that come with rdmaspec. */
#ifndef RDMASPEC_PACKAGE_SHIPPED_H
#define RDMASPEC_PACKAGE_SHIPPED_H

/* Their folder, whether installed or in the source tree, or NULL. The caller frees it. */
char *shipped_specs_path(void);

#endif
