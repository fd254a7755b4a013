#define _GNU_SOURCE
#include <dlfcn.h>
#include <jni.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

static jclass seen_on_load;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *given, void *reserved) {
    jint (*created_vms)(JavaVM **, jsize, jsize *) = dlsym(RTLD_DEFAULT, "JNI_GetCreatedJavaVMs");
    JavaVM *vm;
    JNIEnv *env;
    jsize count;
    if (!created_vms || created_vms(&vm, 1, &count) != JNI_OK || count != 1 || vm != given) return JNI_ERR;
    (*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_2);
    jclass system = (*env)->FindClass(env, "java/lang/System");
    jmethodID property =
        (*env)->GetStaticMethodID(env, system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
    jchar mode;
    (*env)->GetStringRegion(env,
        (*env)->CallStaticObjectMethod(env, system, property, (*env)->NewStringUTF(env, "mode")),
                            0, 1, &mode);
    seen_on_load = (*env)->NewGlobalRef(env, (*env)->FindClass(env, "Loading$Plugin"));
    if (mode == 't') (*env)->ThrowNew(env, (*env)->FindClass(env, "java/lang/IllegalStateException"), "unwilling");
    return mode == 'v' ? 0x7f0000 : JNI_VERSION_1_2;
}

JNIEXPORT jclass JNICALL Java_Loading_00024Plugin_findOwnClass(JNIEnv *env, jclass own) {
    jclass found = (*env)->FindClass(env, "Loading$Plugin");
    return (*env)->IsSameObject(env, found, seen_on_load) ? found : NULL;
}
