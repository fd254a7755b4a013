#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

int64_t add(int32_t one, int64_t other) {
    return one + other;
}

#define RELAY(name, members) \
    struct name members; \
    struct name relay_##name(struct name value, struct name (*next)(struct name)) { \
        struct name result = next(value); \
        ((char *) &result)[sizeof result - 1]++; \
        return result; \
    }

RELAY(bytes, { char a; char b; char c; })
RELAY(longs, { int64_t a; int64_t b; })
RELAY(mixed, { double a; int32_t b; float c; })
RELAY(floats, { float a; float b; float c; })
RELAY(doubles, { double a; double b; double c; double d; })
RELAY(large, { int32_t all[9]; })

#define MANY int8_t b, int16_t s, uint16_t c, bool z, int32_t i, int64_t j, int64_t k, int64_t l, int32_t m, \
    int32_t n, \
    float f1, double d1, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5

float relay_many(MANY, float (*next)(MANY)) {
    return 2 * next(b, s, c, z, i, j, k, l, n, m, f1, d1, f2, d2, f3, d3, f4, d5, f5, d4);
}

static void *call_twice(void *function) {
    int (*call)(int) = function;
    return (void *) (intptr_t) (call(3) + call(4));
}

int on_new_thread(int (*function)(int)) {
    pthread_t thread;
    void *result;
    pthread_create(&thread, 0, call_twice, function);
    pthread_join(thread, &result);
    return (intptr_t) result;
}
