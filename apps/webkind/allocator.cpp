// A record is many small allocations, which mimalloc makes in half the time. The library leaves
// the allocator to the program that uses it, so it is the command that replaces new and delete.

#include <mimalloc-new-delete.h>
