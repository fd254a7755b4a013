#include <jni.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

static jint calls;

JNIEXPORT jint JNICALL Java_LibraryOfPlugin_00024Plugin_getAsInt(JNIEnv *env, jobject plugin) {
    jfieldID step = (*env)->GetStaticFieldID(env, (*env)->GetObjectClass(env, plugin), "step", "I");
    return calls += (*env)->GetStaticIntField(env, (*env)->GetObjectClass(env, plugin), step);
}

JNIEXPORT void JNICALL JNI_OnUnload(JavaVM *vm, void *reserved) {
    JNIEnv *env;
    (*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_8);
    jclass system = (*env)->FindClass(env, "java/lang/System");
    jmethodID clear = (*env)->GetStaticMethodID(env, system, "clearProperty", "(Ljava/lang/String;)Ljava/lang/String;");
    (*env)->CallStaticObjectMethod(env, system, clear, (*env)->NewStringUTF(env, "loaded"));
    calls = 0;
}
