#include "harness/backend/backend.h"

#include <string.h>
#include <strings.h>

const struct backend *backend_named_by(const char *device, const char **rest)
{
    const char *colon = strchr(device, ':');
    size_t length = colon ? (size_t)(colon - device) : 0;
    *rest = colon ? colon + 1 : device;
    for (const struct backend *const *each = backends; *each; each++)
        if (colon
                ? strlen((*each)->name) == length && strncasecmp((*each)->name, device, length) == 0
                : !(*each)->only_by_name)
            return *each;
    return NULL;
}
