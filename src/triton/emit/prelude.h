// The C that every kernel's source has after host.h. It includes nothing, which keeps compiling quick, and its
// arithmetic has no branches, so that loops over it are vectorised.

typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long i64;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long u64;
typedef float f32;
typedef double f64;

#define INLINE static inline __attribute__((always_inline, unused))
// For what many accesses share, and is compiled once.
#ifdef __clang__
#define SHARED static __attribute__((noinline, unused))
#else
#define SHARED static __attribute__((noipa, unused))
#endif

#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety) interleave_count(1) unroll(disable)")
// If it sees a loop's counter in a comparison, it compares in 64 bits.
#define POSITION(k) ((i32)((u32)(k) + zero))
#define IN_REGISTERS _Pragma("clang loop vectorize(assume_safety) interleave_count(4)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#define POSITION(k) (k)
#define IN_REGISTERS _Pragma("GCC ivdep") _Pragma("GCC unroll 8")
#endif
// In the body of a loop that is not worth the time to vectorise.
#define LANE_BY_LANE __asm__ volatile("")

#ifdef CHECKED
#define IS_CHECKED 1
#define REACH(site, origin, address, bytes) host->reach(host, site, origin, address, bytes)
#else
#define IS_CHECKED 0
#define REACH(site, origin, address, bytes) ((void*)(address))
#endif

#define BITCAST(name, From, To)         \
  INLINE To name(From x) {              \
    To y;                               \
    __builtin_memcpy(&y, &x, sizeof y); \
    return y;                           \
  }
BITCAST(bits_of_f32, f32, u32)
BITCAST(bits_of_f64, f64, u64)
BITCAST(f32_of_bits, u32, f32)
BITCAST(f64_of_bits, u64, f64)

INLINE u32 pick(int first, u32 a, u32 b) { return (a & -(u32)first) | (b & ((u32)first - 1)); }

INLINE f32 from_bf16(u16 x) { return f32_of_bits((u32)x << 16); }

INLINE u16 to_bf16(f32 x) {
  const u32 bits = bits_of_f32(x);
  return pick(x != x, bits | 0x400000, bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}

// Keeps this many bits of the fraction. Ties go away from zero.
INLINE f32 to_hf32(f32 x, int kept) {
  const u32 unit = 1U << (23 - kept);
  return x != x ? x : f32_of_bits((bits_of_f32(x) + unit / 2) & -unit);
}

INLINE f32 from_f16(u16 x) {
  const i32 magnitude = x & 0x7FFF;
  const u32 normal = (magnitude << 13) + pick(magnitude >= 0x7C00, 224 << 23, 112 << 23);
  return f32_of_bits(pick(magnitude < 0x400, bits_of_f32(magnitude * 0x1p-24F), normal) | (u32)(x & 0x8000) << 16);
}

INLINE u16 to_f16(f32 x) {
  const i32 magnitude = bits_of_f32(x) & 0x7FFFFFFF;
  // Beside one half, the last place of an F32 is that of a subnormal F16.
  const u32 small = bits_of_f32(f32_of_bits(magnitude) + 0.5F) - bits_of_f32(0.5F);
  const u32 normal = ((u32)magnitude - (112 << 23) + 0xFFF + (magnitude >> 13 & 1)) >> 13;
  const u32 large = pick(magnitude > 0x7F800000, 0x7E00, 0x7C00);
  return pick(magnitude < 113 << 23, small, pick(magnitude < 143 << 23, normal, large)) |
         (bits_of_f32(x) >> 16 & 0x8000);
}

INLINE f32 from_e2m1(u32 x) {
  return f32_of_bits(bits_of_f32((0xC8643210 >> 4 * (x & 7) & 15) * 0.5F) | (x & 8) << 28);
}
INLINE f32 from_e8m0(u8 x) { return f32_of_bits(x == 0 ? 1 << 22 : x == 255 ? 0x7FC00000 : x << 23); }

#define OF_FLOAT(F)                                                                                               \
  INLINE F choose_##F(int first, F a, F b) { return first ? a : b; }                                              \
  INLINE F maxnum_##F(F a, F b) { return (a < b) | (a != a) ? b : a; }                                            \
  INLINE F minnum_##F(F a, F b) { return (a > b) | (a != a) ? b : a; }                                            \
  INLINE F maximum_##F(F a, F b) { return (a < b) | (b != b) ? b : a; }                                           \
  INLINE F minimum_##F(F a, F b) { return (a > b) | (b != b) ? b : a; }                                           \
  INLINE i32 i32_of_##F(F x) {                                                                                    \
    const i32 inside = (i32)(((x > (F)-0x1p31) & (x < (F)0x1p31)) ? x : 0);                                       \
    return inside | pick(x >= (F)0x1p31, 0x7FFFFFFF, 0) | pick(x <= (F)-0x1p31, 0x80000000, 0);                   \
  }                                                                                                               \
  INLINE i64 i64_of_##F(F x) {                                                                                    \
    return x >= (F)0x1p63 ? 0x7FFFFFFFFFFFFFFF : x <= (F)-0x1p63 ? -0x7FFFFFFFFFFFFFFF - 1 : x == x ? (i64)x : 0; \
  }                                                                                                               \
  INLINE u64 u64_of_##F(F x) { return x >= (F)0x1p64 ? ~0UL : x > 0 ? (u64)x : 0; }
OF_FLOAT(f32)
OF_FLOAT(f64)

// Lanes that a mask will discard divide by zero and shift too far, so neither may trap.
#define OF_INTEGER(T, Unsigned, bits)                                                                     \
  INLINE T choose_##T(int first, T a, T b) { return first ? a : b; }                                      \
  INLINE T max_##T(T a, T b) { return a > b ? a : b; }                                                    \
  INLINE T min_##T(T a, T b) { return a < b ? a : b; }                                                    \
  INLINE T abs_##T(T a) { return a < 0 ? (T) - (Unsigned)a : a; }                                         \
  INLINE T div_##T(T a, T b) { return b == 0 ? 0 : (T)-1 < 0 && b == (T)-1 ? (T) - (Unsigned)a : a / b; } \
  INLINE T rem_##T(T a, T b) { return b == 0 || ((T)-1 < 0 && b == (T)-1) ? 0 : a % b; }                  \
  INLINE T shl_##T(T a, Unsigned b) { return b < bits ? (T)((Unsigned)a << (b & (bits - 1))) : 0; }       \
  INLINE T shr_##T(T a, Unsigned b) { return b < bits ? a >> (b & (bits - 1)) : (T) - (a < 0); }
#define OF_WIDTH(bits) OF_INTEGER(i##bits, u##bits, bits) OF_INTEGER(u##bits, u##bits, bits)
OF_WIDTH(8)
OF_WIDTH(16)
OF_WIDTH(32)
OF_WIDTH(64)

// By zero, a chip gives what a division of floats would.
INLINE i32 quotient_i32(i32 a, i32 b) { return b == 0 ? i32_of_f32(a / 0.0F) : div_i32(a, b); }

INLINE u32 reversed(u32 x) {
  x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
  x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
  return __builtin_bswap32((x & 0x0F0F0F0F) << 4 | (x >> 4 & 0x0F0F0F0F));
}

INLINE u32 permuted(u32 low, u32 high, u32 choices) {
  u32 result = 0;
  for (int byte = 0; byte < 4; ++byte) {
    result |= (u32)(((u64)high << 32 | low) >> 8 * (choices >> 4 * byte & 7) & 0xFF) << 8 * byte;
  }
  return result;
}

// Of `count` numbers from `first` on, how many are below the limit, or at it too.
INLINE int lanes_below(i64 first, i64 limit, int or_at, int count) {
  return first > limit ? 0 : min_u64(min_u64((u64)limit - (u64)first, count) + or_at, count);
}

// Whether the bytes just before these two lie in one page.
INLINE int share_page(const void* a, const void* b) { return (((u64)a - 1) ^ ((u64)b - 1)) < 4096; }

// A load may leave its block where it is. This takes a copy if that is about to be overwritten.
SHARED void* detached(void* block, void* copy, u64 bytes, const void* written, u64 length) {
  const int overlaps = written == 0 || (u64)block - (u64)written < length || (u64)written - (u64)block < bytes;
  return block != copy && overlaps ? __builtin_memcpy(copy, block, bytes) : block;
}

// A row with the lanes from `lo` to `hi` copied, and `other` in the rest.
#define OF_LANE(T)                                                                     \
  SHARED void padded_##T(T* row, int length, T other, const T* from, int lo, int hi) { \
    INDEPENDENT for (int j = 0; j < length; ++j) row[j] = other;                       \
    if (lo < hi) __builtin_memcpy(row + lo, from, (hi - lo) * sizeof(T));              \
  }
OF_LANE(u8)
OF_LANE(u16)
OF_LANE(u32)
OF_LANE(u64)

// A streamed row is computed in pieces, so that its loads and its stores are under way together.
enum { kPieceBytes = 512 };

INLINE int is_streamed(struct FoothillHost* host, unsigned origin, long bytes) {
  return origin < 64 && (host->unread >> origin & 1) && (host->room -= bytes) < 0;
}

// All pieces but the last end with a cache line. The last takes up what is left over, so it may be twice as long.
INLINE int lanes_of_piece(const void* start, int left, int size) {
  return left * size < 2 * kPieceBytes ? left : (kPieceBytes + (-(u64)start & 63)) / size;
}

SHARED void fetch_ahead(const struct FoothillHost* host, const void* start, long bytes) {
  for (long at = 0; at < bytes; at += 64) __builtin_prefetch((const char*)start + host->ahead + at);
}

int fesetround(int mode);
f64 j0(f64), j1(f64), jn(int, f64), y0(f64), y1(f64), yn(int, f64);

// The operation with this letter, in another rounding mode. An integer arrives exactly, in `whole`.
SHARED f32 rounded(int mode, char letter, volatile f32 a, volatile f32 b, volatile f32 c, volatile long double whole) {
  fesetround(mode);
  const volatile f32 result = letter == '+'   ? a + b
                              : letter == '*' ? a * b
                              : letter == '/' ? a / b
                              : letter == 'f' ? __builtin_fmaf(a, b, c)
                              : letter == 's' ? __builtin_sqrtf(a)
                                              : (f32)whole;
  fesetround(0);
  return result;
}
