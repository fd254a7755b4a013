#include <jni.h>
#include <pthread.h>
#include <stdio.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define METHOD(result, name, ...) \
    JNIEXPORT result JNICALL Java_ThreadsFromC_##name(JNIEnv *env, jclass own, ##__VA_ARGS__)

static JavaVM *vm;
static pthread_key_t key;

struct job {
    jobject action, lock;
    JavaVMAttachArgs description;
    jboolean is_daemon;
};

static void run(JNIEnv *env, jobject action) {
    jclass type = (*env)->FindClass(env, "java/lang/Runnable");
    (*env)->CallVoidMethod(env, action, (*env)->GetMethodID(env, type, "run", "()V"));
    (*env)->DeleteLocalRef(env, type);
}

static void *work(void *argument) {
    struct job *job = argument;
    JNIEnv *env;
    int before = (*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_6);
    int attached = (job->is_daemon ? (*vm)->AttachCurrentThreadAsDaemon : (*vm)->AttachCurrentThread)(
        vm, (void **) &env, &job->description);
    int finds_own_class = (*env)->FindClass(env, "ThreadsFromC") != NULL;
    if (job->lock) (*env)->MonitorEnter(env, job->lock);
    run(env, job->action);
    int detached = (*vm)->DetachCurrentThread(vm), again = (*vm)->DetachCurrentThread(vm);
    int after = (*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_6);
    printf("%d %d %d %d %d %d\n", before, attached, finds_own_class, detached, again, after);
    fflush(stdout);
    return NULL;
}

METHOD(void, onOwnThread, jobject action, jstring name, jobject group, jboolean is_daemon, jobject lock) {
    char *text = name ? (char *) (*env)->GetStringUTFChars(env, name, NULL) : NULL;
    JavaVMAttachArgs description = {JNI_VERSION_1_6, text, (*env)->NewGlobalRef(env, group)};
    struct job job = {(*env)->NewGlobalRef(env, action), (*env)->NewGlobalRef(env, lock), description, is_daemon};
    pthread_t thread;
    pthread_create(&thread, NULL, work, &job);
    pthread_join(thread, NULL);
}

static void detach(void *env) {
    (*vm)->DetachCurrentThread(vm);
}

/* Attaches twice over, and the second time leaves detaching to the end of the thread. */
static void *repeat(void *action) {
    JNIEnv *env;
    for (int round = 0; round < 2; round++) {
        (*vm)->DetachCurrentThread(vm);
        (*vm)->AttachCurrentThread(vm, (void **) &env, NULL);
        for (int i = 0; i < 500; i++) run(env, action);
    }
    pthread_setspecific(key, env);
    return NULL;
}

METHOD(void, onManyThreads, jobject action) {
    pthread_t threads[4];
    pthread_key_create(&key, detach);
    action = (*env)->NewGlobalRef(env, action);
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, repeat, action);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
}

METHOD(jstring, askVm) {
    JNIEnv *found, *attached, *none;
    char text[64];
    int status = (*env)->GetJavaVM(env, &vm);
    (*vm)->GetEnv(vm, (void **) &found, JNI_VERSION_10);
    (*vm)->AttachCurrentThread(vm, (void **) &attached, NULL);
    snprintf(text, sizeof text, "%d %d %d %d %d", status, found == env, attached == env,
             (*vm)->GetEnv(vm, (void **) &none, 0x7f0000), (*vm)->DetachCurrentThread(vm));
    return (*env)->NewStringUTF(env, text);
}
