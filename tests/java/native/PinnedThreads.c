#include <jni.h>
#include <sys/syscall.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define METHOD(result, name, ...) \
    JNIEXPORT result JNICALL Java_PinnedThreads_##name(JNIEnv *env, jclass own, ##__VA_ARGS__)

METHOD(jboolean, staysOnItsThread, jobject action) {
    long before = syscall(SYS_gettid);
    (*env)->CallVoidMethod(env, action, (*env)->GetMethodID(env, (*env)->GetObjectClass(env, action), "run", "()V"));
    return syscall(SYS_gettid) == before;
}

METHOD(jboolean, isVirtual, jobject thread) {
    return (*env)->IsVirtualThread(env, thread);
}

METHOD(jint, useStack, jint kilobytes) {
    volatile char memory[kilobytes * 1024];
    for (int i = kilobytes - 1; i >= 0; i--) memory[i * 1024] = 1;
    return memory[0];
}
