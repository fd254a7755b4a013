#include <jni.h>
#include <stdio.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define METHOD(result, name, ...) \
    JNIEXPORT result JNICALL Java_ReferencesFromC_##name(JNIEnv *env, jclass own, ##__VA_ARGS__)

static jobject large(JNIEnv *env, jclass own, jint value) {
    return (*env)->CallStaticObjectMethod(env, own, (*env)->GetStaticMethodID(env, own, "large", "(I)[I"), value);
}

static jint first_of(JNIEnv *env, jintArray array) {
    jint value;
    (*env)->GetIntArrayRegion(env, array, 0, 1, &value);
    return value;
}

METHOD(jlong, keep, jobject object, jboolean is_weak) {
    return (jlong) (is_weak ? (*env)->NewWeakGlobalRef(env, object) : (*env)->NewGlobalRef(env, object));
}

METHOD(jobject, fetch, jobject reference) {
    jobject local = (*env)->NewLocalRef(env, reference);
    return (*env)->IsSameObject(env, reference, NULL) == !local ? reference : own;
}

METHOD(void, drop, jobject reference) {
    int is_weak = (*env)->GetObjectRefType(env, reference) == JNIWeakGlobalRefType;
    (is_weak ? (*env)->DeleteWeakGlobalRef : (*env)->DeleteGlobalRef)(env, reference);
}

METHOD(jstring, kinds, jobject object) {
    jobject all[] = {NULL, object, (*env)->NewGlobalRef(env, object), (*env)->NewWeakGlobalRef(env, object)};
    char text[32], *end = text;
    for (int i = 0; i < 4; i++) {
        end += sprintf(end, "%d%d ", (*env)->GetObjectRefType(env, all[i]), (*env)->IsSameObject(env, all[i], object));
    }
    sprintf(end, "%d %d", (*env)->EnsureLocalCapacity(env, 100), (*env)->EnsureLocalCapacity(env, -1));
    return (*env)->NewStringUTF(env, text);
}

METHOD(jint, holdMany, jint count) {
    static jintArray held[20000];
    (*env)->EnsureLocalCapacity(env, count);
    for (jint i = 0; i < count; i++) (*env)->SetIntArrayRegion(env, held[i] = (*env)->NewIntArray(env, 1), 0, 1, &i);
    (*env)->CallStaticVoidMethod(env, own, (*env)->GetStaticMethodID(env, own, "churn", "()V"));
    jint intact = 0;
    for (jint i = 0; i < count; i++) intact += first_of(env, held[i]) == i;
    return intact;
}

METHOD(jint, walkAndDelete, jint count) {
    jobject current = large(env, own, 0);
    for (int i = 0; i < count; i++) {
        jobject next = large(env, own, first_of(env, current) + 1);
        (*env)->DeleteLocalRef(env, current);
        current = next;
    }
    return first_of(env, current);
}

METHOD(jint, inFrames, jint count) {
    jint sum = 0;
    for (int i = 0; i < count; i++) {
        (*env)->PushLocalFrame(env, 4);
        jobject outer = large(env, own, 1);
        (*env)->PushLocalFrame(env, 4);
        large(env, own, 2);
        jobject inner = (*env)->PopLocalFrame(env, large(env, own, 3));
        large(env, own, 4);
        sum += first_of(env, outer) + first_of(env, inner);
        (*env)->PopLocalFrame(env, NULL);
    }
    return sum;
}

METHOD(void, keepAndDrop, jint count) {
    for (int i = 0; i < count; i++) {
        jobject local = large(env, own, i);
        (*env)->DeleteGlobalRef(env, (*env)->NewGlobalRef(env, local));
        (*env)->DeleteLocalRef(env, local);
    }
}

METHOD(void, leaveFramePushed, jobject object) {
    (*env)->PushLocalFrame(env, 1);
}

METHOD(void, addOneSlowly, jintArray array) {
    jint length = (*env)->GetArrayLength(env, array), *numbers = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    for (int i = 0; i < length; i++) {
        if (i == length / 2) usleep(1000);
        numbers[i]++;
    }
    (*env)->ReleasePrimitiveArrayCritical(env, array, numbers, 0);
}
