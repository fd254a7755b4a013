#include <jni.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

JNIEXPORT jint JNICALL Java_JniCalls_mix(JNIEnv *env, jclass own, jint one, jint other) {
    return (unsigned) one * 31 + other;
}

JNIEXPORT jint JNICALL Java_JniCalls_ends(JNIEnv *env, jclass own, jintArray array) {
    jint length = (*env)->GetArrayLength(env, array), *numbers = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    jint result = numbers[0] ^ numbers[length - 1];
    (*env)->ReleasePrimitiveArrayCritical(env, array, numbers, JNI_ABORT);
    return result;
}

JNIEXPORT void JNICALL Java_JniCalls_callBack(JNIEnv *env, jobject self, jint amount) {
    static jmethodID add;
    if (!add) add = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, self), "add", "(I)V");
    (*env)->CallVoidMethod(env, self, add, amount);
}
