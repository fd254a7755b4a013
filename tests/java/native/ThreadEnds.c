#include <jni.h>
#include <pthread.h>
#include <signal.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

static JavaVM *vm;
static pthread_key_t key;
static jint last_given;

static void detach(void *env) {
    (*vm)->DetachCurrentThread(vm);
}

/* Like a worker of a native pool: it blocks every signal, and detaches only as it ends. */
static void *work(void *action) {
    JNIEnv *env;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    (*vm)->AttachCurrentThread(vm, (void **) &env, NULL);
    pthread_setspecific(key, env);
    (*env)->CallVoidMethod(env, action, (*env)->GetMethodID(env, (*env)->GetObjectClass(env, action), "run", "()V"));
    return NULL;
}

JNIEXPORT void JNICALL Java_ThreadEnds_onWorker(JNIEnv *env, jclass own, jobject action) {
    pthread_t thread;
    (*env)->GetJavaVM(env, &vm);
    pthread_key_create(&key, detach);
    pthread_create(&thread, NULL, work, (*env)->NewGlobalRef(env, action));
    pthread_join(thread, NULL);
}

JNIEXPORT jint JNICALL Java_ThreadEnds_give(JNIEnv *env, jclass own, jint value) {
    jint before = last_given;
    last_given = value;
    return before;
}
