/* Prints the file from which it gets FUNCTION: by linking, or by dlopen if SONAME is defined. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

#ifdef SONAME
#define QUOTED(name) #name
#define FIND(name) dlsym(dlopen(SONAME, RTLD_NOW), QUOTED(name))
#else
int FUNCTION(void);
#define FIND(name) (void *)name
#endif
#define ADDRESS(name) FIND(name)

int main(void) {
    void *function = ADDRESS(FUNCTION);
    Dl_info origin;
    return !function || !dladdr(function, &origin) || puts(origin.dli_fname) < 0;
}
