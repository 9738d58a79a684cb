// What a compiled kernel and the library know of each other. This is C, and begins the source of every kernel.
#ifndef FOOTHILL_TRITON_EMIT_HOST_H
#define FOOTHILL_TRITON_EMIT_HOST_H

// One for each thread that runs programs. A site is an index into Program::sites.
struct FoothillHost {
  int id[3];
  int count[3];
  volatile int site;  // the latest access to memory, for the message of a crash
  int flags[2][16];   // how often each was set and not yet awaited, from the cube and from the vector core
  char* scratch;
  unsigned long unread;   // a bit for each of the first arguments that the launch only writes through
  long room;              // how many more bytes this program stores there through the cache; the rest go around it
  long ahead;             // how many bytes ahead the sources of those are prefetched
  const char* arguments;  // eight bytes each
  // Does the site's Service.
  void (*serve)(struct FoothillHost* host, int site, void* out, const void* a, const void* b);
  // Ends the launch with the site's text, and does not return.
  void (*fail)(struct FoothillHost* host, int site);
  // In checking mode: where these bytes really are. `origin` is the argument that the pointer came from, or -1.
  void* (*reach)(struct FoothillHost* host, int site, int origin, unsigned long address, long bytes);
  // Copies around the cache.
  void (*stream)(void* to, const void* from, long bytes);
  // Each turn of a loop that may be waiting for another program.
  void (*pause)(struct FoothillHost* host);
};

#endif
