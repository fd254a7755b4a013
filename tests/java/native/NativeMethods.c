#include <jni.h>
#include <math.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define METHOD(result, name, ...) \
    JNIEXPORT result JNICALL Java_NativeMethods_##name(JNIEnv *env, jobject self, ##__VA_ARGS__)

METHOD(jint, 00024In_1ner_gr_000f6_000dfe_00024) { return 42; }
METHOD(jint, over__I, jint number) { return -number; }
METHOD(jint, over___3Ljava_lang_String_2J, jarray words, jlong n) { return (*env)->GetArrayLength(env, words) + n; }

/* The bits above the declared type are for the VM to ignore. */
METHOD(jint, asBoolean, jint bits) { return bits; }
METHOD(jint, asByte, jint bits) { return bits; }
METHOD(jint, asChar, jint bits) { return bits; }
METHOD(jint, asShort, jint bits) { return bits; }

/* The library is not linked with libm. */
METHOD(jfloat, half, jfloat value) { return fmodf(value, 1e6f) / 2; }

METHOD(jdouble, mix, jbyte b, jchar c, jshort s, jboolean z, jint i, jlong j, jobject first, jfloat f1, jdouble d1,
       jfloat f2, jdouble d2, jfloat f3, jdouble d3, jfloat f4, jdouble d4, jfloat f5, jdouble d5, jobject second,
       jint last) {
    jlong integers = b + 2 * c + 3 * s + 5 * z + 7 * i + j + 11 * last + (*env)->GetArrayLength(env, first) + !second;
    return integers + f1 + 2 * d1 + 3 * f2 + 4 * d2 + 5 * f3 + 6 * d3 + 7 * f4 + 8 * d4 + 9 * f5 + 10 * d5;
}

METHOD(jobject, choose, jobject first, jobject second, jint which) {
    return which == 0 ? second : which == 1 ? first : self;
}

METHOD(jint, addLocked, jint amount) {
    jfieldID field = (*env)->GetFieldID(env, (*env)->GetObjectClass(env, self), "total", "I");
    jint total = (*env)->GetIntField(env, self, field) + amount;
    (*env)->SetIntField(env, self, field, total);
    return total;
}

METHOD(jboolean, holdsOwnClass, jboolean fails) {
    jclass thread = (*env)->FindClass(env, "java/lang/Thread");
    jmethodID holds_lock = (*env)->GetStaticMethodID(env, thread, "holdsLock", "(Ljava/lang/Object;)Z");
    jboolean result = (*env)->CallStaticBooleanMethod(env, thread, holds_lock, self);
    if (fails) (*env)->ThrowNew(env, (*env)->FindClass(env, "java/lang/IllegalStateException"), NULL);
    return result;
}

static jint twice(JNIEnv *env, jclass self, jint number) { return 2 * number; }
static jint thrice(JNIEnv *env, jclass self, jint number) { return 3 * number; }

METHOD(void, register, jclass type, jstring name, jstring descriptor, jint version) {
    JNINativeMethod method = {
        (char *) (*env)->GetStringUTFChars(env, name, NULL),
        (char *) (*env)->GetStringUTFChars(env, descriptor, NULL),
        version == 1 ? twice : thrice,
    };
    version == 0 ? (*env)->UnregisterNatives(env, type) : (*env)->RegisterNatives(env, type, &method, 1);
    (*env)->ReleaseStringUTFChars(env, name, method.name);
    (*env)->ReleaseStringUTFChars(env, descriptor, method.signature);
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    JNIEnv *env;
    if ((*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_8) != JNI_OK) return JNI_ERR;
    JNINativeMethod method = {"registered", "(I)I", thrice};
    jint status = (*env)->RegisterNatives(env, (*env)->FindClass(env, "NativeMethods"), &method, 1);
    return status == JNI_OK ? JNI_VERSION_1_8 : JNI_ERR;
}
