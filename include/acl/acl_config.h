// What the other headers need to know of the compiler and of the include path.
#ifndef FOOTHILL_ACL_ACL_CONFIG_H
#define FOOTHILL_ACL_ACL_CONFIG_H

// C lets an enum hold any int. C++ needs a fixed base for that, and the library must be able to look at a bad value.
#if defined(__cplusplus) && __cplusplus >= 201103L
#define FOOTHILL_ENUM_BASE : int
#else
#define FOOTHILL_ENUM_BASE
#endif

// torch_npu ships the vendor's headers, and its own need all that those declare. No program can hold two sets, so where
// that copy is on the path, each header here gives way to its namesake there.
#ifdef __has_include
#if __has_include(<third_party/acl/inc/acl/acl_base.h>)
#define FOOTHILL_USES_CLIENT_HEADERS
#endif
#endif

#endif
