#include <jni.h>
#include <stdio.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define METHOD(result, name, ...) JNIEXPORT result JNICALL Java_DataFromC_##name(JNIEnv *env, jclass own, ##__VA_ARGS__)

METHOD(jobjectArray, copyString, jstring text) {
    jobjectArray copies = (*env)->NewObjectArray(env, 3, (*env)->GetObjectClass(env, text), NULL);
    jsize length = (*env)->GetStringLength(env, text);
    jboolean is_copy = JNI_FALSE;
    const char *bytes = (*env)->GetStringUTFChars(env, text, &is_copy);
    printf("%d %d %d", length, (*env)->GetStringUTFLength(env, text), is_copy);
#ifdef JNI_VERSION_24
    if ((*env)->GetVersion(env) >= JNI_VERSION_24) printf(" %ld", (long) (*env)->GetStringUTFLengthAsLong(env, text));
#endif
    for (const char *byte = bytes; *byte; byte++) printf(" %02x", *byte & 0xff);
    fflush(stdout);
    (*env)->SetObjectArrayElement(env, copies, 0, (*env)->NewStringUTF(env, bytes));
    (*env)->ReleaseStringUTFChars(env, text, bytes);

    const jchar *units = (*env)->GetStringChars(env, text, NULL);
    (*env)->SetObjectArrayElement(env, copies, 1, (*env)->NewString(env, units, length));
    (*env)->ReleaseStringChars(env, text, units);

    jchar kept[16];
    units = (*env)->GetStringCritical(env, text, NULL);
    memcpy(kept, units, length * sizeof(jchar));
    (*env)->ReleaseStringCritical(env, text, units);
    (*env)->SetObjectArrayElement(env, copies, 2, (*env)->NewString(env, kept, length));
    return copies;
}

METHOD(jstring, stringRegion, jstring text, jint start, jint length, jboolean as_utf) {
    jchar units[4];
    char bytes[] = "not overwritten";
    if (as_utf) (*env)->GetStringUTFRegion(env, text, start, length, bytes);
    else (*env)->GetStringRegion(env, text, start, length, units);
    if ((*env)->ExceptionCheck(env)) return NULL;
    return as_utf ? (*env)->NewStringUTF(env, bytes) : (*env)->NewString(env, units, length);
}

/* Leaves 0, a, b, a, b in a new array, by way of each kind of access. */
#define FILL(Type, type, a, b) { \
    type##Array array = (*env)->New##Type##Array(env, 5); \
    type values[] = {a, b}, read[2]; \
    (*env)->Set##Type##ArrayRegion(env, array, 1, 2, values); \
    (*env)->Get##Type##ArrayRegion(env, array, 1, 2, read); \
    type *elements = (*env)->Get##Type##ArrayElements(env, array, NULL); \
    elements[3] = read[0], elements[4] = elements[2]; \
    (*env)->Release##Type##ArrayElements(env, array, elements, 0); \
    (*env)->SetObjectArrayElement(env, all, count++, array); \
}

METHOD(jobjectArray, primitiveArrays) {
    jobjectArray all = (*env)->NewObjectArray(env, 8, (*env)->FindClass(env, "java/lang/Object"), NULL);
    int count = 0;
    FILL(Boolean, jboolean, 1, 0) FILL(Byte, jbyte, -1, 2) FILL(Char, jchar, 'a', 0x3a9) FILL(Short, jshort, -300, 4)
    FILL(Int, jint, -70000, 5) FILL(Long, jlong, (jlong) 1 << 40, -6) FILL(Float, jfloat, .5f, -7)
        FILL(Double, jdouble, 1e100, 8)
    return all;
}

METHOD(void, release, jintArray array, jint mode) {
    jint *elements = (*env)->GetIntArrayElements(env, array, NULL), length = (*env)->GetArrayLength(env, array);
    if (length > 0) elements[0] = 10;
    (*env)->ReleaseIntArrayElements(env, array, elements, mode);
    if (mode == JNI_COMMIT) {
        if (length > 0) elements[1] = 20;
        (*env)->ReleaseIntArrayElements(env, array, elements, JNI_ABORT);
    }
}

METHOD(jobject, region, jintArray array, jint start, jint length, jboolean writes) {
    jint values[] = {9, 8, 7, 6};
    if (writes) (*env)->SetIntArrayRegion(env, array, start, length, values);
    else (*env)->GetIntArrayRegion(env, array, start, length, values);
    if (!writes && !(*env)->ExceptionCheck(env)) (*env)->SetIntArrayRegion(env, array, 0, 4, values);
    return array;
}

METHOD(jobjectArray, newArray, jint length, jclass component, jobject element) {
    return (*env)->NewObjectArray(env, length, component, element);
}

METHOD(jobject, swap, jobjectArray array, jint index, jobject element) {
    jobject old = (*env)->GetObjectArrayElement(env, array, index);
    if (!(*env)->ExceptionCheck(env)) (*env)->SetObjectArrayElement(env, array, index, element);
    return old;
}

METHOD(void, reverseInto, jbyteArray from, jbyteArray to) {
    jsize length = (*env)->GetArrayLength(env, from);
    jbyte *source = (*env)->GetPrimitiveArrayCritical(env, from, NULL);
    jbyte *destination = (*env)->GetPrimitiveArrayCritical(env, to, NULL);
    for (int i = 0; i < length; i++) destination[length - 1 - i] = source[i];
    (*env)->ReleasePrimitiveArrayCritical(env, to, destination, 0);
    (*env)->ReleasePrimitiveArrayCritical(env, from, source, JNI_ABORT);
}

METHOD(jobject, wrap) {
    static char memory[16] = "words";
    return (*env)->NewDirectByteBuffer(env, memory, sizeof memory);
}

METHOD(jstring, describe, jobject buffer, jobject origin) {
    char text[64], *address = (*env)->GetDirectBufferAddress(env, buffer);
    long offset = address ? address - (char *) (*env)->GetDirectBufferAddress(env, origin) : -1;
    snprintf(text, sizeof text, "%ld %ld", offset, (long) (*env)->GetDirectBufferCapacity(env, buffer));
    return (*env)->NewStringUTF(env, text);
}
