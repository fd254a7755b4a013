#include <jni.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

static int *volatile nowhere = (int *) 16;
static volatile int goes_on = 1;

static int recurse(volatile char *outer) {
    volatile char frame[256] = {outer[0]};
    return goes_on ? recurse(frame) + frame[1] : 0;
}

static void *crash(void *unused) {
    *nowhere = 1;
    return NULL;
}

static void *destroy(void *argument) {
    JavaVM *vm = argument;
    (*vm)->DestroyJavaVM(vm);
    return NULL;
}

JNIEXPORT void JNICALL Java_Trouble_act(JNIEnv *env, jclass own, jchar how, jobject text) {
    JavaVM *vm;
    pthread_t thread;
    setrlimit(RLIMIT_CORE, &(struct rlimit) {0, 0});
    (*env)->GetJavaVM(env, &vm);
    switch (how) {
    case 'w': *nowhere = 1; break;
    case 'r': recurse(""); break;
    case 'a': abort();
    case 'f': (*env)->FatalError(env, "it is hopeless"); break;
    case 'n': (*env)->GetObjectClass(env, NULL); break;
    case 'm': (*env)->GetArrayLength(env, text); break;
    case 't':
        pthread_create(&thread, NULL, crash, NULL);
        pthread_join(thread, NULL);
        break;
    case 'd':
        printf("%d\n", (*vm)->DestroyJavaVM(vm));
        fflush(stdout);
        pthread_create(&thread, NULL, destroy, vm);
        usleep(100000);
        break;
    }
}
